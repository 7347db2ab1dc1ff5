"""Which tokens to check, and against which repository."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bot.doctor.findings import Finding, run_check
from bot.doctor.github import check_github
from bot.forges.github.api import GitHubApi
from bot.forges.locate import github_api, gitlab_api
from bot.forges.repository import open_repository
from bot.settings import Settings
from models.errors import NitmendError

if TYPE_CHECKING:
    from bot.forges.gitlab.api import GitLabApi

_NO_TOKEN = "No token is set. To reach a forge, set GITHUB_TOKEN or NITMEND_GITLAB_TOKEN."


def check_forges(settings: Settings, written: str | None) -> Iterator[Finding]:
    apis: list[GitHubApi | GitLabApi] = []
    if settings.github_token:
        apis.append(github_api("https", "github.com", settings, longest_wait=0))
    if settings.gitlab_token:
        apis.append(gitlab_api(settings, longest_wait=0))
    targets = {type(api): (api, "") for api in apis}
    if written:
        try:
            named = open_repository(written, settings, longest_wait=0)
            targets[type(named.api)] = named.api, named.name
        except NitmendError as error:
            yield Finding("repository", "failed", str(error))
    for api, name in targets.values():
        if isinstance(api, GitHubApi):
            yield from run_check("GitHub", partial(check_github, api, name, settings))
        else:
            from bot.doctor.gitlab import check_gitlab

            yield from run_check("GitLab", partial(check_gitlab, api, name, settings))
    if not (targets or settings.github_app_id):
        yield Finding("forge", "warning", _NO_TOKEN)
