"""Each forge's deliveries: whether one is really from it, and which job it asks for."""

import base64
import binascii
import hmac
import time
from collections.abc import Mapping
from typing import Any, Protocol

from bot.forges.github import events as github_events
from bot.forges.gitlab import events as gitlab_events
from bot.service.job import ForgeName, Job
from bot.settings import Settings
from models.errors import NitmendError

Headers = Mapping[str, str]
"""By lower-case name, decoded as Latin-1."""

_SIGNING_PREFIX = "whsec_"
_CLOCK_TOLERANCE = 600
# Labels, assignees and the like change nothing that a review reads.
_PULL_ACTIONS = ("opened", "reopened", "synchronize", "ready_for_review", "closed")


class Sender(Protocol):
    name: ForgeName

    def may_be_genuine(self, headers: Headers) -> bool:
        """False where the headers alone refute it, so that the body need not be read."""
        ...

    def is_genuine(self, headers: Headers, body: bytes) -> bool: ...

    def job(self, headers: Headers, payload: dict[str, Any]) -> Job | None:
        """Raises LookupError, TypeError or ValueError if the payload is not of its event."""
        ...


class GitHubSender:
    name: ForgeName = "github"

    def __init__(self, secret: str | None) -> None:
        self._secret = secret

    def may_be_genuine(self, headers: Headers) -> bool:
        return bool(self._secret) and "x-hub-signature-256" in headers

    def is_genuine(self, headers: Headers, body: bytes) -> bool:
        if not self._secret:
            return False
        digest = hmac.digest(self._secret.encode(), body, "sha256")
        return _same(headers.get("x-hub-signature-256", ""), f"sha256={digest.hex()}")

    def job(self, headers: Headers, payload: dict[str, Any]) -> Job | None:
        event, action = headers.get("x-github-event", ""), payload.get("action")
        number = github_events.named_pull(event, payload)
        # Our own edits would call us for ever. Our new comments do call us, to undo a late double.
        by_bot = dict(payload.get("sender") or {}).get("type") == "Bot"
        marked = str(dict(payload.get("comment") or {}).get("body")).startswith("<!-- nitmend:")
        if number is None or (action == "edited" and (by_bot or marked)):
            return None
        if event == "pull_request" and action not in _PULL_ACTIONS:
            return None
        project = payload["repository"]["full_name"]
        _, name = str(project).split("/")
        if not name.strip("."):
            raise ValueError(project)
        installation = dict(payload.get("installation") or {}).get("id")
        return Job(forge="github", project=project, number=number, installation=installation)


class GitLabSender:
    name: ForgeName = "gitlab"

    def __init__(self, secret: str | None, signing_keys: list[bytes]) -> None:
        self._secret, self._signing_keys = secret, signing_keys

    def may_be_genuine(self, headers: Headers) -> bool:
        signed = bool(self._signing_keys) and "webhook-signature" in headers
        return signed or self._has_secret(headers)

    def is_genuine(self, headers: Headers, body: bytes) -> bool:
        return self._has_secret(headers) or self._is_signed(headers, body)

    def job(self, headers: Headers, payload: dict[str, Any]) -> Job | None:
        number = gitlab_events.named_merge_request(payload)
        if number is None:
            return None
        project_id, project = gitlab_events.named_project(payload)
        return Job(forge="gitlab", project=project, project_id=project_id, number=number)

    def _has_secret(self, headers: Headers) -> bool:
        return bool(self._secret) and _same(headers.get("x-gitlab-token", ""), self._secret or "")

    def _is_signed(self, headers: Headers, body: bytes) -> bool:
        sent = headers.get("webhook-timestamp", "")
        is_time = sent.isascii() and sent.isdigit() and len(sent) < 15
        if not is_time or abs(time.time() - int(sent)) > _CLOCK_TOLERANCE:
            return False
        message = f"{headers.get('webhook-id', '')}.{sent}.".encode("latin-1") + body
        digests = (hmac.digest(key, message, "sha256") for key in self._signing_keys)
        expected = [f"v1,{base64.b64encode(digest).decode()}" for digest in digests]
        given = headers.get("webhook-signature", "").split()
        return any(_same(one, other) for one in given for other in expected)


def senders(settings: Settings) -> list[Sender]:
    secret, tokens = (
        value.get_secret_value() if value else ""
        for value in (settings.webhook_secret, settings.gitlab_signing_tokens)
    )
    keys = list(map(_signing_key, tokens.replace(",", " ").split()))
    if not all(keys):
        raise NitmendError(
            "Bad setting NITMEND_GITLAB_SIGNING_TOKENS. Give each token as GitLab shows it, "
            f"from {_SIGNING_PREFIX} on."
        )
    keys += filter(None, [_signing_key(secret)])
    if not (secret or (keys and not settings.github_app_id)):
        raise NitmendError(
            "Without a secret, anyone could send deliveries. Set NITMEND_WEBHOOK_SECRET, "
            "to the output of `openssl rand -hex 32` for example."
        )
    return [GitHubSender(secret), GitLabSender(secret, keys)]


def _signing_key(token: str) -> bytes:
    """Empty if it is no signing token."""
    if not token.startswith(_SIGNING_PREFIX):
        return b""
    try:
        return base64.b64decode(token.removeprefix(_SIGNING_PREFIX), validate=True)
    except binascii.Error:
        return b""


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode("latin-1"), expected.encode())
