"""Requests to GitHub through PyGithub, with its failures turned into ours."""

import json
import time
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin

import requests
from github import Auth, Github

from bot.forges.pace import Pace
from bot.forges.protocol import (
    Blocked,
    Forbidden,
    ForgeError,
    Gone,
    Rejected,
    Throttled,
    Unavailable,
)
from bot.forges.retry import LONGEST_WAIT, retrying

Json = dict[str, Any]

_PAGE = 100
_SECONDARY_LIMIT_WAIT = 60
_THROTTLE_WORDS = ("too quickly", "abuse", "rate limit", "rate_limit")


def github_pace(sleep: Callable[[float], None] = time.sleep) -> Pace:
    """GitHub allows 80 comments a minute, and throttles a burst from about 40 on."""
    return Pace(sleep, gap=1, comments=40, within=30)


class GitHubApi:
    """Not safe to share between threads: PyGithub's connection is not."""

    def __init__(
        self,
        base_url: str,
        auth: Auth.Auth | None,
        *,
        longest_wait: float = LONGEST_WAIT,
        sleep: Callable[[float], None] = time.sleep,
        pace: Pace | None = None,
    ) -> None:
        """Clients that write as one account at the same time must share a `pace`."""
        # PyGithub's own retry repeats a POST, and its pacing sleeps between all requests.
        self._requester = Github(
            auth=auth,
            base_url=base_url,
            retry=None,
            user_agent="nitmend",
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self._auth, self._origin = auth, urljoin(base_url, "/")
        self._pace = pace or github_pace(sleep)
        self._retrying = retrying(longest_wait, sleep)

    @classmethod
    def with_token(cls, base_url: str, token: str | None) -> "GitHubApi":
        return cls(base_url, Auth.Token(token) if token else None)

    @property
    def is_anonymous(self) -> bool:
        return self._auth is None

    @property
    def classic_scopes(self) -> list[str] | None:
        """Known after the first request. None for the kinds of token that have no scopes."""
        return self._requester.oauth_scopes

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

    def mutate(
        self, text: str, comments: int = 0, /, **variables: object
    ) -> tuple[Json, list[Json]]:
        """A GraphQL mutation that adds so many comments: its data and its errors. Sent once."""
        body = {"query": text, "variables": variables}
        answer = self._write("POST", self._requester.graphql_url, body, comments)
        return answer.get("data") or {}, answer.get("errors") or []

    def create(self, path: str, body: Json) -> Any:
        """Sent once: after a failure, only the caller can tell whether it was stored."""
        return self._write("POST", path, body, comments=1)

    def change(self, verb: str, path: str, body: Json | None = None) -> None:
        """A write that is safe to repeat."""
        self._retrying(self._write, verb, path, body)

    def _write(self, verb: str, path: str, body: Json | None, comments: int = 0) -> Any:
        with self._pace.write(comments):
            return self._request(verb, path, body=body)[1]

    def _request(
        self, verb: str, path: str, parameters: Json | None = None, body: Json | None = None
    ) -> tuple[Json, Any]:
        step = f"{verb} {path}"
        send = self._requester.requestJson
        try:
            status, headers, text = send(verb, path, parameters, input=body)
            # A renamed repository. PyGithub follows only the 301 that a read gets.
            moved = urljoin(self._origin, headers.get("location", ""))
            if status in (307, 308) and moved.startswith(self._origin):
                status, headers, text = send(verb, moved, input=body)
            if status < 300:
                return headers, None if verb == "DELETE" else json.loads(text)
        except RuntimeError:  # PyGithub's word for a redirect that leaves the server.
            status, headers, text = 301, {}, ""
        except (requests.RequestException, ValueError) as error:
            raise Unavailable(
                f"GitHub gave no usable answer to {step} ({type(error).__name__}). "
                "Check GITHUB_API_URL and the network, and run again."
            ) from None
        raise _translate(status, headers, text.lower(), step)


def tells_of_throttling(said: str) -> bool:
    return any(word in said.lower() for word in _THROTTLE_WORDS)


def _translate(status: int, headers: Json, said: str, step: str) -> ForgeError:
    if status < 400:
        return ForgeError(
            f"GitHub redirected {step} ({status}). "
            "Use the repository's present address, and check GITHUB_API_URL."
        )
    if status == 401:
        return ForgeError("GitHub refused the token (401). Set GITHUB_TOKEN to a valid one.")
    limited = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (limited or tells_of_throttling(said))):
        wait = _rate_limit_wait(headers)
        message = f"GitHub's rate limit stopped {step}. Run again in {wait:.0f} seconds."
        return Throttled(message, retry_after=wait)
    if status == 403 and "too_large" in said:
        return Gone(f"GitHub has only a file too large to send at {step}.")
    if status == 403:
        return Forbidden(
            f"The token may not {step} (403). "
            "Give it the permissions `contents: read` and `pull-requests: write`."
        )
    if status in (404, 410):
        return Gone(f"GitHub has nothing at {step} ({status}). Check the address and the token.")
    if status == 422 and tells_of_throttling(said):
        return Throttled(f"GitHub throttled {step}. Run again in a minute.")
    if status == 422 and "pending review" in said:
        return Blocked(
            "GitHub takes no reply while the account that Nitmend runs as has a pending review "
            "here. Submit or delete that review, and run again."
        )
    if status < 500 and status != 408:
        return Rejected(f"GitHub rejected {step} ({status}). Ask again with /nitmend.")
    return Unavailable(f"GitHub answered {status} to {step}. Run again when it is back.")


def _rate_limit_wait(headers: Json) -> float:
    if str(headers.get("retry-after", "")).isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(0, float(headers["x-ratelimit-reset"]) - time.time()) + 1
    return _SECONDARY_LIMIT_WAIT
