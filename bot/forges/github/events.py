"""Which pull requests an event is about. It is only a hint: the review reads the rest afresh."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from bot.forges.github.api import GitHubApi, Json

PULL_REQUEST_EVENTS = (
    "pull_request",
    "pull_request_target",
    "pull_request_review",
    "pull_request_review_comment",
    "pull_request_review_thread",
)
SWEEP_EVENTS = ("schedule", "workflow_dispatch")
EVENTS = (*PULL_REQUEST_EVENTS, "issue_comment", "workflow_run", *SWEEP_EVENTS)

_SWEEP_SIZE = 20
_SWEEP_WINDOW = timedelta(days=2)


def named_pull(event: str, payload: Json) -> int | None:
    """Raises KeyError, TypeError or ValueError if the payload is not of that event."""
    if event in PULL_REQUEST_EVENTS:
        return int(payload["pull_request"]["number"])
    if event == "issue_comment" and "pull_request" in payload["issue"]:
        return int(payload["issue"]["number"])
    return None


def has_read_only_token(event: str, payload: Json) -> bool:
    """Actions gives no write access to these events' runs on a fork, or to Dependabot's."""
    if event not in PULL_REQUEST_EVENTS or event == "pull_request_target":
        return False
    head, base = (payload["pull_request"][side].get("repo") or {} for side in ("head", "base"))
    by_dependabot = (payload.get("sender") or {}).get("login") == "dependabot[bot]"
    return by_dependabot or head.get("full_name") != base.get("full_name")


def pulls_of_run(api: GitHubApi, repository: str, run: Json) -> list[int]:
    """A run's own list is empty for forks, and may name other repositories' pull requests."""
    here = run["repository"]["id"]
    if named := [p["number"] for p in run["pull_requests"] if p["base"]["repo"]["id"] == here]:
        return named
    # If a push has overtaken the run, that push's own run covers the pull request.
    source = (run["head_repository"] or {}).get("full_name"), run["head_sha"]
    return [
        pull["number"]
        for pull in _open_pulls(api, repository)
        if ((pull["head"]["repo"] or {}).get("full_name"), pull["head"]["sha"]) == source
    ]


def recently_active(api: GitHubApi, repository: str) -> list[int]:
    """Not all open pull requests: that would wake dormant ones, and use up the hourly limit."""
    pulls = list(islice(_open_pulls(api, repository), _SWEEP_SIZE))
    updated = {pull["number"]: datetime.fromisoformat(pull["updated_at"]) for pull in pulls}
    return [n for n, time in updated.items() if max(updated.values()) - time <= _SWEEP_WINDOW]


def _open_pulls(api: GitHubApi, repository: str) -> Iterator[Json]:
    return api.pages(f"/repos/{repository}/pulls", state="open", sort="updated", direction="desc")
