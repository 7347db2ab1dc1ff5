"""Telling maintainers of a toxic comment: in private, and in public only if they opt in."""

import html
from dataclasses import dataclass
from functools import partial

import requests

from bot.forges.facts import Comment, PullRequest
from bot.forges.protocol import Forge, ForgeError, InternalNotes
from bot.review import render
from bot.review.markers import Marker, marked, with_marker
from bot.review.outbox import Outbox
from bot.settings import Settings
from models.errors import NitmendError

_MAX_WORDING = 1_500
_WEBHOOK_TIMEOUT = 10


@dataclass(frozen=True)
class Alert:
    comment: Comment
    toxicity: float
    kinder_wording: str | None = None


class AlertError(NitmendError):
    """The alert did not arrive."""


@dataclass(frozen=True)
class Alerter:
    forge: Forge
    outbox: Outbox
    pull: PullRequest
    settings: Settings

    @property
    def has_private_channel(self) -> bool:
        return self.settings.alert_webhook is not None or isinstance(self.forge, InternalNotes)

    @property
    def is_active(self) -> bool:
        settings = self.settings
        return self.has_private_channel or settings.toxicity_reply or bool(settings.toxicity_label)

    def send(self, alert: Alert) -> None:
        """To the webhook if there is one, else as an internal note if the forge has them."""
        if self.settings.alert_webhook:
            _post_to_webhook(self.settings.alert_webhook.get_secret_value(), alert)
        elif isinstance(self.forge, InternalNotes):
            marker = Marker(kind="alert", to=alert.comment.id)
            if not self._has_posted(marker):
                body = with_marker(marker, _note_text(alert))
                try:
                    self.outbox.in_conversation(marker, partial(self.forge.internal_note, body))
                except ForgeError as error:
                    raise AlertError(str(error)) from error

    def act_in_public(self, comment: Comment) -> None:
        label = self.settings.toxicity_label
        if label and label not in self.pull.labels:
            self.forge.add_label(label)
        # Once for the pull request: a bot that answers every insult can be made to flood it.
        marker = Marker(kind="reminder")
        if self.settings.toxicity_reply and not self._has_posted(marker):
            thread = next((t for t in self.pull.threads if comment in t.comments), None)
            self.outbox.answer(thread, marker, with_marker(marker, render.REMINDER))

    def _has_posted(self, marker: Marker) -> bool:
        return any(found.key == marker.key for _, found in marked(self.pull.comments))


def _headline(alert: Alert) -> str:
    return f"A comment may be hostile (toxicity {alert.toxicity:.2f})"


def _note_text(alert: Alert) -> str:
    text = f"{_headline(alert)}: [read it]({alert.comment.url})."
    if alert.kinder_wording:
        text += f"\n\nA kinder wording: {render.plain(alert.kinder_wording[:_MAX_WORDING])}"
    return text


def _post_to_webhook(url: str, alert: Alert) -> None:
    text = f"{_headline(alert)}: {alert.comment.url}"
    if alert.kinder_wording:
        # Slack mentions and links are written <...>; Mattermost and Discord use a bare @.
        wording = html.escape(" ".join(alert.kinder_wording[:_MAX_WORDING].split()), quote=False)
        text += "\nA kinder wording: " + wording.replace("@", "@\u200b").replace("](", "] (")
    try:
        response = requests.post(
            url,
            json={"text": text, "unfurl_links": False},
            timeout=_WEBHOOK_TIMEOUT,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        fault = f"could not be reached ({type(error).__name__})"  # Its text holds the address.
    else:
        if response.status_code < 300:
            return
        fault = f"answered {response.status_code}"
    raise AlertError(f"The alert webhook {fault}. Check NITMEND_ALERT_WEBHOOK.")
