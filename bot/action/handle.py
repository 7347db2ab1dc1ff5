"""From the runner's event to a review of each pull request that it names."""

from dataclasses import dataclass, field

from bot.action.runner import Event
from bot.forges.github import events
from bot.forges.github.api import GitHubApi
from bot.forges.github.pull import GitHubPull
from bot.forges.protocol import Forbidden, Unavailable
from bot.review.report import Report
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.errors import NitmendError

_READ_ONLY_NOTICES = {
    "fork": "Nothing was posted: GitHub gives a read-only token to runs for forks. To answer "
    "these too, use the fork workflow, examples/workflows/forks (see docs/github.md).",
    "dependabot": "Nothing was posted: Dependabot's runs get a read-only token unless the job "
    "asks for more. Give it `permissions` with `pull-requests: write`.",
}


@dataclass
class Result:
    reports: list[Report] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def handle(event: Event, settings: Settings) -> Result:
    if event.name not in events.EVENTS:
        known = ", ".join(events.EVENTS)
        return Result(notices=[f"Nothing to do on a {event.name!r} event. Nitmend takes {known}."])
    if settings.github_token is None:
        raise NitmendError("GITHUB_TOKEN is not set. Pass the workflow's token to this step.")
    api = GitHubApi.with_token(settings.github_api_url, settings.github_token.get_secret_value())
    try:
        numbers = _pull_numbers(event, api)
        read_only = events.read_only_because(event.name, event.payload)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise NitmendError(
            f"The event file is not a {event.name} payload. "
            "Check GITHUB_EVENT_NAME and GITHUB_EVENT_PATH."
        ) from None
    result, toolkit = Result(), Toolkit(settings)
    for number in numbers:
        try:
            report = review(GitHubPull(api, event.repository, number), settings, toolkit)
        except NitmendError as error:
            if read_only and isinstance(error, Forbidden):
                result.notices.append(_READ_ONLY_NOTICES[read_only])
            elif str(error) not in result.errors:
                result.errors.append(str(error))
            if isinstance(error, Unavailable):
                break
        else:
            result.reports.append(report)
            result.errors += report.failures
    return result


def _pull_numbers(event: Event, api: GitHubApi) -> list[int]:
    if event.name in events.SWEEP_EVENTS:
        return events.recently_active(api, event.repository)
    if event.name == "workflow_run":
        return events.pulls_of_run(api, event.repository, event.payload["workflow_run"])
    number = events.named_pull(event.name, event.payload)
    return [] if number is None else [number]
