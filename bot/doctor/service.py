"""The alert webhook, and what only `nitmend serve` needs."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from bot.doctor.findings import Verdict
from bot.settings import Settings

_APP_RIGHTS = {"pull_requests": ("write",), "contents": ("read", "write")}
_APP_EVENTS = (
    "pull_request",
    "pull_request_review",
    "pull_request_review_comment",
    "issue_comment",
)
_SLACK_PATH = re.compile(r"/services/\w+/\w+/\w+")


def check_alert_webhook(settings: Settings) -> Iterator[Verdict]:
    """Only its form: any request to it would show in someone's channel."""
    if settings.alert_webhook is None:
        yield "off", "None, so no alerts on GitHub, and internal notes on GitLab."
        return
    url = urlsplit(settings.alert_webhook.get_secret_value())
    site = ".".join((url.hostname or "").split(".")[-2:])
    if site == "slack.com" and not _SLACK_PATH.fullmatch(url.path):
        yield "failed", "It is not a Slack incoming webhook. Copy the whole /services/... address."
    elif site in ("discord.com", "discordapp.com") and not url.path.endswith("/slack"):
        yield "failed", "Discord takes this format at another address. Add /slack to its end."
    elif url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
        yield "warning", "Alerts would travel unencrypted. Use an https address."
    else:
        yield "ok", "The address is well formed. Nothing was sent to it."


def check_app(settings: Settings) -> Iterator[Verdict]:
    from bot.forges.github.app import GitHubApp

    if (app := GitHubApp.from_settings(settings)) is None:
        return
    about = app.describe()
    yield "ok", f"GitHub knows the App as {about['name']}."
    for right, levels in _APP_RIGHTS.items():
        if about["permissions"].get(right) not in levels:
            yield "failed", f"It lacks `{right}: {levels[0]}`. Add that on its settings page."
    if missing := [event for event in _APP_EVENTS if event not in about["events"]]:
        yield "failed", f"It misses events. Subscribe it to {', '.join(missing)}."


def check_service(settings: Settings) -> Iterator[Verdict]:
    if not _serves(settings):
        yield "off", "Not set up. `nitmend serve` needs NITMEND_WEBHOOK_SECRET."
        return
    from bot.service.forges import Forges
    from bot.service.senders import senders

    senders(settings)
    yield "ok", f"It would take webhooks from {' and '.join(Forges(settings).names)}."


def check_database(settings: Settings) -> Iterator[Verdict]:
    if not (_serves(settings) or "database_url" in settings.model_fields_set):
        yield "off", "Only `nitmend serve` uses one."
        return
    from bot.service.database import check

    yield "ok", f"Using {check(settings.database_url.get_secret_value())}."


def _serves(settings: Settings) -> bool:
    return bool(settings.webhook_secret or settings.gitlab_signing_tokens or settings.github_app_id)
