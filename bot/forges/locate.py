"""From the address of a pull request to its `Forge`."""

import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from github import Auth

from bot.forges.github.api import GitHubApi
from bot.forges.github.pull import GitHubPull
from bot.forges.protocol import Forge
from bot.settings import Settings
from models.errors import NitmendError

if TYPE_CHECKING:
    from bot.forges.gitlab.api import GitLabApi

_GITHUB_PULL = re.compile(
    r"(?:(?P<scheme>https?)://)?(?:www\.)?(?P<host>[\w.:\[\]-]+)"
    r"/(?P<repository>[\w.-]+/[\w.-]+)/pull/(?P<number>\d{1,9})(?:[/?#].*)?",
    re.IGNORECASE | re.ASCII,
)
_MERGE_REQUEST = re.compile(
    r"(?P<project>[^\s?#]+?)(?:/-)?/merge_requests/(?P<number>\d{1,9})(?:[/?#].*)?", re.ASCII
)


def open_forge(url: str, settings: Settings, **patience: Any) -> Forge:
    """`patience` is the API client's `longest_wait` and `sleep`."""
    if match := _MERGE_REQUEST.fullmatch(url.strip()):
        from bot.forges.gitlab.merge_request import GitLabMergeRequest

        project = gitlab_project(match["project"], settings)
        return GitLabMergeRequest(gitlab_api(settings, **patience), project, int(match["number"]))
    if match := _GITHUB_PULL.fullmatch(url.strip()):
        api = github_api(match["scheme"] or "https", match["host"], settings, **patience)
        return GitHubPull(api, match["repository"], int(match["number"]))
    raise NitmendError(
        "That is not the address of a pull request. "
        "Give one such as https://github.com/OWNER/REPO/pull/12 "
        "or https://gitlab.com/GROUP/PROJECT/-/merge_requests/12."
    )


def github_api(scheme: str, host: str, settings: Settings, **patience: Any) -> GitHubApi:
    """GITHUB_API_URL if it is set, or else the API of the site that the user has named."""
    host = host.lower()
    if "github_api_url" in settings.model_fields_set or host == "github.com":
        base_url = settings.github_api_url
    elif host.endswith(".ghe.com"):
        base_url = f"https://api.{host}"
    else:
        base_url = f"{scheme.lower()}://{host}/api/v3"
    token = settings.github_token
    return GitHubApi(base_url, Auth.Token(token.get_secret_value()) if token else None, **patience)


def gitlab_project(url: str, settings: Settings) -> str:
    """The full name of the project at `url`. The token goes only to the configured instance."""
    instance = urlsplit(settings.gitlab_url)
    scheme, _, rest = url.rpartition("://")
    host, _, path = rest.partition("/")
    root = instance.path.strip("/")
    project = path.removeprefix(f"{root}/").strip("/").removesuffix(".git")
    if host.lower() != instance.netloc.lower() or not path.startswith(f"{root}/" if root else ""):
        raise NitmendError(
            f"That address is not on {settings.gitlab_url}, the GitLab that the token is for. "
            f"Set NITMEND_GITLAB_URL to your instance, such as {scheme or 'https'}://{host}."
        )
    if not re.fullmatch(r"\w[\w.+-]*(?:/[\w.+-]+)+", project, re.ASCII):
        raise NitmendError(
            f"That address names no project. Give one such as {settings.gitlab_url}/GROUP/PROJECT."
        )
    return project


def gitlab_api(settings: Settings, **patience: Any) -> "GitLabApi":
    from bot.forges.gitlab.api import GitLabApi

    if settings.gitlab_token is None:
        raise NitmendError(
            "GitLab shows discussions only to a token. "
            "Set NITMEND_GITLAB_TOKEN to one with the `api` scope."
        )
    return GitLabApi(settings.gitlab_url, settings.gitlab_token.get_secret_value(), **patience)
