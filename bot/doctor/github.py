"""What a GitHub token may do, as far as GitHub tells without a write."""

from collections.abc import Iterator
from contextlib import suppress

from bot.doctor.findings import Verdict
from bot.forges.github.api import GitHubApi
from bot.forges.github.pull import GitHubPull
from bot.forges.protocol import Gone
from bot.settings import REPOSITORY_FILE, Settings

_ENOUGH_REQUESTS = 100


def check_github(api: GitHubApi, repository: str, settings: Settings) -> Iterator[Verdict]:
    if api.is_anonymous:
        yield "failed", "There is no token for this repository. Set GITHUB_TOKEN."
        return
    left = None
    with suppress(Gone):  # An Enterprise Server may have no limits.
        left = api.get("/rate_limit")["resources"]["core"]["remaining"]
    if left is not None and left < _ENOUGH_REQUESTS:
        yield "warning", f"The token has {left} requests left. Wait an hour, or use another."
    if account := api.own_account():
        yield "ok", f"The token is {account}'s. Nitmend never answers that account's own comments."
    elif left is not None:
        yield "ok", "The token is a workflow's or an App's."
    elif not repository:
        yield (
            "failed",
            "This is not GitHub's API, or it hides from the token. Check GITHUB_API_URL.",
        )
        return
    scopes = api.classic_scopes
    if scopes is not None and not {"repo", "public_repo"} & set(scopes):
        yield "failed", "The token's scopes allow no comments. Give it `repo` or `public_repo`."
    if repository:
        yield from _check_repository(api, repository, settings, personal=account is not None)
    else:
        yield "off", "Its rights depend on the repository. Run `nitmend doctor OWNER/REPO`."


def _check_repository(
    api: GitHubApi, name: str, settings: Settings, *, personal: bool
) -> Iterator[Verdict]:
    # These are the account's rights. For a workflow's or an App's token they say nothing.
    rights = api.get(f"/repos/{name}").get("permissions")
    api.get(f"/repos/{name}/pulls", per_page=1)
    policy = GitHubPull(api, name, 0).settings_file()
    yield "ok", f"The token can read the code and the pull requests of {name}."
    if personal and rights and not rights.get("push"):
        yield (
            "warning" if settings.dry_run else "failed",
            f"The account has no write access to {name}, so it cannot see who has. "
            "Give it the Write role.",
        )
    elif api.classic_scopes is None:
        yield "off", "GitHub shows only on a write whether it has `pull-requests: write`."
    if policy is not None:
        settings.with_repository_file(policy)
        yield "ok", f"{REPOSITORY_FILE} on the default branch is valid."
