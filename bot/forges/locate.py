"""From the address of a pull request to its `Forge`."""

import re

from bot.forges.github.api import GitHubApi
from bot.forges.github.pull import GitHubPull
from bot.forges.protocol import Forge
from bot.settings import Settings
from models.errors import NitmendError

_GITHUB_PULL = re.compile(
    r"(?:(?P<scheme>https?)://)?(?:www\.)?(?P<host>[\w.:\[\]-]+)"
    r"/(?P<repository>[\w.-]+/[\w.-]+)/pull/(?P<number>\d{1,9})(?:[/?#].*)?",
    re.IGNORECASE | re.ASCII,
)


def open_forge(url: str, settings: Settings) -> Forge:
    if match := _GITHUB_PULL.fullmatch(url.strip()):
        api = github_api(match["scheme"] or "https", match["host"], settings)
        return GitHubPull(api, match["repository"], int(match["number"]))
    raise NitmendError(
        "That is not the address of a pull request. "
        "Give one such as https://github.com/OWNER/REPO/pull/12."
    )


def github_api(scheme: str, host: str, settings: Settings) -> GitHubApi:
    """GITHUB_API_URL if it is set, or else the API of the site that the user has named."""
    host = host.lower()
    if "github_api_url" in settings.model_fields_set or host == "github.com":
        base_url = settings.github_api_url
    elif host.endswith(".ghe.com"):
        base_url = f"https://api.{host}"
    else:
        base_url = f"{scheme.lower()}://{host}/api/v3"
    token = settings.github_token
    return GitHubApi.with_token(base_url, token.get_secret_value() if token else None)
