"""From the way that a user names a repository to its forge."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from bot.forges.github.api import GitHubApi
from bot.forges.github.merged import GitHubArchive
from bot.forges.locate import github_api, gitlab_api, gitlab_project
from bot.history.facts import Archive
from bot.settings import Settings
from models.errors import NitmendError

if TYPE_CHECKING:
    from bot.forges.gitlab.api import GitLabApi

_CLONE_ADDRESS = re.compile(r"(?:ssh://)?git@([\w.-]+)(?::\d+/|[:/])", re.ASCII)
_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?:www\.)?(?P<host>[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+)"
    r"/(?P<path>[^\s?#]+/[^\s?#]+)(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)
_NAME = re.compile(r"\w[\w.+-]*(?:/(?!\.\.?(?:/|$))[\w.+-]+)+", re.ASCII)


@dataclass(frozen=True)
class Repository:
    name: str
    api: "GitHubApi | GitLabApi"

    def archive(self) -> Archive:
        if isinstance(self.api, GitHubApi):
            return GitHubArchive(self.api, self.name)
        from bot.forges.gitlab.merged import GitLabArchive

        return GitLabArchive(self.api, self.name)


def open_repository(written: str, settings: Settings, **patience: Any) -> Repository:
    """A web or clone address, or a bare name. That is on GitHub unless only GitLab is set up."""
    written = _CLONE_ADDRESS.sub(r"https://\1/", written.strip()).rstrip("/")
    if address := _ADDRESS.fullmatch(written):
        scheme, host, path = address["scheme"] or "https", address["host"].lower(), address["path"]
        if _is_gitlab(host, settings):
            name = gitlab_project(f"{scheme}://{host}/{path.partition('/-/')[0]}", settings)
            return Repository(name, gitlab_api(settings, **patience))
        name = _checked("/".join(path.split("/")[:2]))
        return Repository(name, github_api(scheme, host, settings, **patience))
    name = _checked(written)
    if name.count("/") > 1 or (settings.gitlab_token and not settings.github_token):
        return Repository(name, gitlab_api(settings, **patience))
    return Repository(name, github_api("https", "github.com", settings, **patience))


def _is_gitlab(host: str, settings: Settings) -> bool:
    if host == urlsplit(settings.gitlab_url).netloc.lower() or "gitlab" in host:
        return True
    # An unknown host is more likely the GitLab that the only token is for.
    return host != "github.com" and bool(settings.gitlab_token) and not settings.github_token


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name := name.removesuffix(".git")):
        raise NitmendError(
            "That names no repository. Give OWNER/REPO, or an address such as "
            "https://github.com/OWNER/REPO or https://gitlab.com/GROUP/PROJECT."
        )
    return name
