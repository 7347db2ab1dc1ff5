"""A GitHub App, and the tokens with which it acts in each installation."""

import threading
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from github import Auth
from jwt import PyJWTError

from bot.forges.github.api import GitHubApi
from bot.forges.protocol import Forbidden, ForgeError, Gone, Unavailable
from bot.settings import Settings
from models.errors import NitmendError

_RENEW_BEFORE = timedelta(minutes=5)
_REFUSED = (
    "GitHub refused the App's credentials. Check NITMEND_GITHUB_APP_ID, "
    "NITMEND_GITHUB_APP_PRIVATE_KEY and this machine's clock."
)


class GitHubApp:
    """Safe to share between threads."""

    def __init__(self, base_url: str, app_id: str, private_key: str) -> None:
        self._base_url = base_url
        self._auth = Auth.AppAuth(app_id, private_key)
        self._tokens: dict[int, tuple[str, datetime]] = {}
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)
        try:
            self._auth.create_jwt()
        except (PyJWTError, ValueError, TypeError, AttributeError):
            raise NitmendError(
                "NITMEND_GITHUB_APP_PRIVATE_KEY is not an RSA private key. "
                "Give the .pem file from the App's settings page, or its text."
            ) from None

    @classmethod
    def from_settings(cls, settings: Settings) -> "GitHubApp | None":
        app_id, key = settings.github_app_id, settings.github_app_private_key
        if app_id is None and key is None:
            return None
        if app_id is None or key is None:
            raise NitmendError(
                "A GitHub App needs both NITMEND_GITHUB_APP_ID and "
                "NITMEND_GITHUB_APP_PRIVATE_KEY. Set the other."
            )
        return cls(settings.github_api_url, app_id.strip(), _pem(key.get_secret_value()))

    def describe(self) -> Any:
        """The App's name, permissions and events, as GitHub has them."""
        return self._as_app("/app")

    def api(self, installation: int, **patience: Any) -> GitHubApi:
        return GitHubApi(self._base_url, _InstallationAuth(self, installation), **patience)

    def token(self, installation: int) -> str:
        with self._locks[installation]:
            known = self._tokens.get(installation)
            if known is None or known[1] - datetime.now(UTC) < _RENEW_BEFORE:
                issued = self._as_app(f"/app/installations/{installation}/access_tokens", {})
                known = issued["token"], datetime.fromisoformat(issued["expires_at"])
                self._tokens[installation] = known
            return known[0]

    def forget_token(self, installation: int) -> None:
        self._tokens.pop(installation, None)

    def _as_app(self, path: str, body: dict[str, Any] | None = None) -> Any:
        api = GitHubApi(self._base_url, self._auth)
        try:
            return api.get(path) if body is None else api.create(path, body)
        except (Unavailable, Gone):
            raise
        except Forbidden:
            raise Forbidden("The App's installation is suspended. Unsuspend it.") from None
        except ForgeError:
            raise NitmendError(_REFUSED) from None


class _InstallationAuth(Auth.Auth):
    """Asked before each request, so a token is renewed in the middle of a long run too."""

    def __init__(self, app: GitHubApp, installation: int) -> None:
        self._app, self._installation = app, installation

    @property
    def token_type(self) -> str:
        return "token"

    @property
    def token(self) -> str:
        return self._app.token(self._installation)


def _pem(value: str) -> str:
    if "-----BEGIN" in value:
        # Env files and secret stores often hold it on one line.
        return value.replace("\\n", "\n")
    try:
        return Path(value.strip()).read_text(encoding="ascii", errors="replace")
    except OSError as error:
        raise NitmendError(
            f"NITMEND_GITHUB_APP_PRIVATE_KEY is neither PEM text nor a readable file "
            f"({error.strerror}). Give the .pem file from the App's settings page."
        ) from None
