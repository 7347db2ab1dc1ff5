"""What a GitLab token may do."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from bot.doctor.findings import Verdict
from bot.forges.gitlab.api import GitLabApi, project_path
from bot.forges.gitlab.merge_request import GitLabMergeRequest
from bot.forges.protocol import Forbidden, Gone, Rejected
from bot.settings import REPOSITORY_FILE, Settings

_REPORTER = 20
_SOON = timedelta(days=14)


def check_gitlab(api: GitLabApi, project: str, settings: Settings) -> Iterator[Verdict]:
    user = api.get("/user")
    yield (
        "ok",
        f"The token is {user['username']}'s. Nitmend never answers that account's own notes.",
    )
    yield from _check_token(api, settings)
    if not project:
        yield "off", "Its role depends on the project. Run `nitmend doctor GROUP/PROJECT`."
        return
    api.get(f"{project_path(project)}/merge_requests", per_page=1)
    policy = GitLabMergeRequest(api, project, 0).settings_file()
    yield "ok", f"The token can read the code and the merge requests of {project}."
    if _role(api, project, user["id"]) < _REPORTER and not user.get("is_admin"):
        yield "failed", f"The account cannot write internal notes in {project}. Make it a Reporter."
    if policy is not None:
        settings.with_repository_file(policy)
        yield "ok", f"{REPOSITORY_FILE} on the default branch is valid."


def _check_token(api: GitLabApi, settings: Settings) -> Iterator[Verdict]:
    try:
        token = api.get("/personal_access_tokens/self")
    except (Forbidden, Gone, Rejected):
        yield "off", "GitLab would not show the token's scopes. It needs `api`."
        return
    if "api" not in token["scopes"]:
        yield (
            "warning" if settings.dry_run else "failed",
            "The token cannot post notes. Make one with the `api` scope.",
        )
    expiry = token.get("expires_at")
    if expiry and date.fromisoformat(expiry[:10]) - datetime.now(UTC).date() < _SOON:
        yield "warning", f"The token expires on {expiry[:10]}. Rotate it before then."


def _role(api: GitLabApi, project: str, user_id: int) -> int:
    try:
        return int(api.get(f"{project_path(project)}/members/all/{user_id}")["access_level"])
    except Gone:
        return 0
