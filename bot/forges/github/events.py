"""Which pull requests an event is about. It is only a hint: the review reads the rest afresh."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal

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

_PAGE = 100
_SWEEP_SIZE = 20
_SWEEP_WINDOW = timedelta(days=2)


def named_pull(event: str, payload: Json) -> int | None:
    """Raises KeyError, TypeError or ValueError if the payload is not of that event."""
    if event in PULL_REQUEST_EVENTS:
        return int(payload["pull_request"]["number"])
    if event == "issue_comment" and "pull_request" in payload["issue"]:
        return int(payload["issue"]["number"])
    return None


def read_only_because(event: str, payload: Json) -> Literal["fork", "dependabot"] | None:
    """Actions gives no write access to a fork's runs, nor to Dependabot's unless they ask."""
    if event not in PULL_REQUEST_EVENTS or event == "pull_request_target":
        return None
    head, base = (payload["pull_request"][side].get("repo") or {} for side in ("head", "base"))
    if head.get("full_name") != base.get("full_name"):
        return "fork"
    return "dependabot" if (payload.get("sender") or {}).get("login") == "dependabot[bot]" else None


def pulls_of_run(api: GitHubApi, repository: str, run: Json) -> list[int]:
    """A run's own list is empty for forks, or names others that have a branch of that name."""
    here, commit = run["repository"]["id"], run["head_sha"]
    named = [pull for pull in run["pull_requests"] if pull["base"]["repo"]["id"] == here]
    if certain := [pull["number"] for pull in named if pull["head"]["sha"] == commit]:
        return certain
    # The one that we want was active just now, so the search ends with the page that holds it.
    pulls = _open_pulls(api, repository)
    while page := list(islice(pulls, _PAGE)):
        if found := [pull["number"] for pull in page if _started(pull, run, repository)]:
            return found
    return [pull["number"] for pull in named]


def _started(pull: Json, run: Json, repository: str) -> bool:
    head = pull["head"]
    # After a review event, the run calls the base repository its head repository.
    sources = ((head["repo"] or {}).get("full_name"), repository, None)
    return (
        (run.get("head_repository") or {}).get("full_name") in sources
        and run.get("head_branch") in (head["ref"], None)
        # A push may have overtaken the run. Our signal workflow has the number for its title.
        and (head["sha"] == run["head_sha"] or run.get("display_title") == str(pull["number"]))
    )


def recently_active(api: GitHubApi, repository: str) -> list[int]:
    """Not all open pull requests: that would wake dormant ones, and use up the hourly limit."""
    pulls = list(islice(_open_pulls(api, repository), _SWEEP_SIZE))
    updated = {pull["number"]: datetime.fromisoformat(pull["updated_at"]) for pull in pulls}
    return [n for n, time in updated.items() if max(updated.values()) - time <= _SWEEP_WINDOW]


def _open_pulls(api: GitHubApi, repository: str) -> Iterator[Json]:
    return api.pages(f"/repos/{repository}/pulls", state="open", sort="updated", direction="desc")
