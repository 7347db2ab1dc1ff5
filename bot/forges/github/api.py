"""Requests to GitHub through PyGithub, with its failures turned into ours."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import requests
from github import Auth, Github, GithubException

from bot.forges.protocol import Blocked, Forbidden, ForgeError, Gone, Rejected, Unavailable
from bot.forges.retry import retrying

Json = dict[str, Any]

_PAGE = 100
_SECONDARY_LIMIT_WAIT = 60


class GitHubApi:
    """Not safe to share between threads: PyGithub's connection is not."""

    def __init__(
        self,
        base_url: str,
        auth: Auth.Auth | None,
        *,
        longest_wait: float = 65,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        # PyGithub's own retry repeats a POST, and its pacing sleeps between all requests.
        self._requester = Github(
            auth=auth,
            base_url=base_url,
            retry=None,
            user_agent="nitmend",
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self._auth = auth
        self._retrying = retrying(longest_wait, sleep)

    @classmethod
    def with_token(cls, base_url: str, token: str | None) -> "GitHubApi":
        return cls(base_url, Auth.Token(token) if token else None)

    @property
    def is_anonymous(self) -> bool:
        return self._auth is None

    def own_account(self) -> str | None:
        """None for an App or the Actions token: those post as bots, and may not ask."""
        auth = self._auth
        if not isinstance(auth, Auth.Token) or auth.token.startswith("ghs_"):
            return None
        try:
            return str(self.get("/user")["login"])
        except (Forbidden, Gone):
            return None

    def get(self, path: str, **parameters: str | int) -> Any:
        return self._retrying(self._request, "GET", path, parameters)[1]

    def pages(self, path: str, **parameters: str | int) -> Iterator[Json]:
        page = 1
        while True:
            query = {**parameters, "per_page": _PAGE, "page": page}
            headers, items = self._retrying(self._request, "GET", path, query)
            yield from items
            if 'rel="next"' not in headers.get("link", ""):
                return
            page += 1

    def query(self, text: str, **variables: object) -> Any:
        """A GraphQL query. Its `data` is null where GitHub reports errors."""
        body = {"query": text, "variables": variables}
        url = self._requester.graphql_url
        return self._retrying(self._request, "POST", url, body=body)[1].get("data")

    def create(self, path: str, body: Json) -> Any:
        """Sent once: after a failure, only the caller can tell whether it was stored."""
        return self._request("POST", path, body=body)[1]

    def change(self, verb: str, path: str, body: Json | None = None) -> None:
        """A write that is safe to repeat."""
        self._retrying(self._request, verb, path, body=body)

    def _request(
        self, verb: str, path: str, parameters: Json | None = None, body: Json | None = None
    ) -> tuple[Json, Any]:
        step = f"{verb} {path}"
        try:
            return self._requester.requestJsonAndCheck(verb, path, parameters, input=body)
        except GithubException as error:
            raise _translate(error, step) from None
        except (requests.RequestException, ValueError) as error:
            raise Unavailable(
                f"GitHub gave no usable answer to {step} ({type(error).__name__}). "
                "Check GITHUB_API_URL and the network, and run again."
            ) from None


def _translate(error: GithubException, step: str) -> ForgeError:
    status, headers = error.status, error.headers or {}
    said = str(error.data).lower()
    if status == 401:
        return ForgeError("GitHub refused the token (401). Set GITHUB_TOKEN to a valid one.")
    limited = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (limited or "rate limit" in said)):
        wait = _rate_limit_wait(headers)
        message = f"GitHub's rate limit stopped {step}. Run again in {wait:.0f} seconds."
        return Unavailable(message, retry_after=wait)
    if status == 403:
        return Forbidden(
            f"The token may not {step} (403). "
            "Give it the permissions `contents: read` and `pull-requests: write`."
        )
    if status in (404, 410):
        return Gone(f"GitHub has nothing at {step} ({status}). Check the address and the token.")
    if status == 422 and "too quickly" in said:
        return Unavailable(f"GitHub throttled {step}. Run again shortly.", retry_after=5)
    if status == 422 and "pending review" in said:
        return Blocked(
            "GitHub takes no reply while the account that Nitmend runs as has a pending review "
            "here. Submit or delete that review, and run again."
        )
    if status < 500:
        return Rejected(f"GitHub rejected {step} ({status}). Ask again with /nitmend.")
    return Unavailable(f"GitHub answered {status} to {step}. Run again when it is back.")


def _rate_limit_wait(headers: Json) -> float:
    if str(headers.get("retry-after", "")).isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(0, float(headers["x-ratelimit-reset"]) - time.time()) + 1
    return _SECONDARY_LIMIT_WAIT
