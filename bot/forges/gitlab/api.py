"""Requests to GitLab through python-gitlab, with its failures turned into ours."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests
from gitlab import Gitlab, GitlabError

from bot.forges.pace import Pace
from bot.forges.protocol import Forbidden, ForgeError, Gone, Rejected, Throttled, Unavailable
from bot.forges.retry import LONGEST_WAIT, retrying

Json = dict[str, Any]

_PAGE = 100
_TIMEOUT = 15
_RATE_LIMIT_WAIT = 60
_NOTES_A_MINUTE = {"gitlab.com": 60}
"""Another instance sets its own limit, and makes it known with a 429."""


def project_path(project: str | int) -> str:
    """The API's path for a project, given its id or its full name."""
    return f"/projects/{quote(str(project), safe='')}"


class GitLabApi:
    """Safe to share between threads."""

    def __init__(
        self,
        url: str,
        token: str,
        *,
        longest_wait: float = LONGEST_WAIT,
        timeout: float = _TIMEOUT,
        connections: int = 10,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.url = url
        self._client = Gitlab(url, private_token=token, timeout=timeout, user_agent="nitmend")
        self._client.session.mount(url, requests.adapters.HTTPAdapter(pool_maxsize=connections))
        # python-gitlab's own errors drop the headers, and its own retry repeats a POST.
        self._client.session.hooks["response"].append(self._raise_for_status)
        self._retrying = retrying(longest_wait, sleep)
        limit = _NOTES_A_MINUTE.get(urlsplit(url).hostname or "")
        self._pace = Pace(sleep, gap=0, comments=limit, within=60) if limit else None

    def get(self, path: str, **parameters: str | int) -> Any:
        return self._retrying(self._json, "GET", path, parameters)[1]

    def pages(self, path: str, **parameters: str | int) -> Iterator[Json]:
        """By number: the links that GitLab sends may name another host than ours."""
        page = 1
        while True:
            query = {**parameters, "per_page": _PAGE, "page": page}
            response, items = self._retrying(self._json, "GET", path, query)
            yield from items
            if not (response.headers.get("X-Next-Page") or "next" in response.links):
                return
            page += 1

    def download(self, path: str, limit: int, **parameters: str) -> bytes | None:
        """None if it is over `limit` bytes. The rest is then not read."""
        return self._retrying(self._download, path, limit, parameters)

    def create(self, path: str, body: Json) -> Any:
        """Sent once: after a failure, only the caller can tell whether it was stored."""
        with self._pace.write(comments=1) if self._pace else nullcontext():
            return self._json("POST", path, body=body)[1]

    def change(self, verb: str, path: str, body: Json | None = None) -> None:
        """A write that is safe to repeat."""
        self._retrying(self._json, verb, path, body=body)

    def _json(
        self, verb: str, path: str, query: Json | None = None, body: Json | None = None
    ) -> tuple[requests.Response, Any]:
        with _unanswered_as_unavailable(f"{verb} {path}"):
            response = self._client.http_request(verb, path, query, body)
            return (
                response,
                None if verb == "DELETE" or response.status_code == 204 else response.json(),
            )

    def _download(self, path: str, limit: int, query: Json) -> bytes | None:
        content = b""
        with (
            _unanswered_as_unavailable(f"GET {path}"),
            self._client.http_request("GET", path, query, streamed=True) as response,
        ):
            for chunk in response.iter_content(2**16):
                content += chunk
                if len(content) > limit:
                    return None
        return content

    def _raise_for_status(self, response: requests.Response, **options: object) -> None:
        request = response.request
        if response.status_code < 300:
            return
        # A renamed project redirects within the instance.
        target = urljoin(response.url, response.headers.get("Location", ""))
        if response.is_redirect and request.method == "GET" and target.startswith(f"{self.url}/"):
            return
        _ = response.content  # Read, so that the connection can be used again.
        path = request.path_url.partition("?")[0].partition("/api/v4")[2]
        raise _translate(response.status_code, response.headers, f"{request.method} {path}")


@contextmanager
def _unanswered_as_unavailable(step: str) -> Iterator[None]:
    try:
        yield
    except (requests.RequestException, GitlabError) as error:
        raise Unavailable(
            f"GitLab gave no usable answer to {step} ({type(error).__name__}). "
            "Check NITMEND_GITLAB_URL and the network, and run again."
        ) from None


def _translate(status: int, headers: Mapping[str, str], step: str) -> ForgeError:
    if status < 400:
        return ForgeError(
            f"GitLab redirected {step} ({status}). Set NITMEND_GITLAB_URL to its final address."
        )
    if status == 401:
        return ForgeError(
            "GitLab refused the token (401). Set NITMEND_GITLAB_TOKEN to a valid one."
        )
    if status == 403:
        return Forbidden(
            f"The token may not {step} (403). Give it the `api` scope and the Reporter role."
        )
    if status in (404, 410):
        return Gone(f"GitLab has nothing at {step} ({status}). Check the address and the token.")
    wait = _asked_wait(headers) if status in (429, 503) else None
    if status == 429:
        wait = _RATE_LIMIT_WAIT if wait is None else wait
        message = f"GitLab's rate limit stopped {step}. Run again in {wait:.0f} seconds."
        return Throttled(message, retry_after=wait)
    if status < 500 and status not in (408, 409):
        return Rejected(f"GitLab rejected {step} ({status}). Ask again with /nitmend.")
    message = f"GitLab answered {status} to {step}. Run again when it is back."
    return Unavailable(message, retry_after=wait)


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    if headers.get("Retry-After", "").isdigit():
        return float(headers["Retry-After"])
    if headers.get("RateLimit-Reset", "").isdigit():
        return max(0, float(headers["RateLimit-Reset"]) - time.time()) + 1
    return None
