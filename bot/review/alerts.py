"""Telling maintainers of a toxic comment: in private, and in public only if they opt in."""

import html
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import requests

from bot.forges.facts import Comment, PullRequest
from bot.forges.protocol import Forge, ForgeError, Gone, InternalNotes, Unavailable
from bot.review import render
from bot.review.budget import Budget, MeteredChat
from bot.review.ledger import Ledger
from bot.review.markers import Marker, marked, with_marker
from bot.review.outbox import Outbox
from bot.review.post import Post
from bot.review.report import Report
from bot.settings import Settings
from models.chat.protocol import ChatModel, ModelError
from models.errors import NitmendError
from models.tone.verdict import Tone

_MAX_WORDING = 1_500
_WEBHOOK_TIMEOUT = 10
_ADVICE = "Check NITMEND_ALERT_WEBHOOK."


@dataclass(frozen=True)
class Alert:
    comment: Comment
    toxicity: float
    kinder_wording: str | None = None


class AlertError(NitmendError):
    """The alert did not arrive."""


class ChannelDown(AlertError):
    """Nor would the next one."""


@dataclass(frozen=True)
class Alerter:
    forge: Forge
    outbox: Outbox
    pull: PullRequest
    settings: Settings
    ledger: Ledger
    report: Report

    def alert(self, toxic: Mapping[Comment, Tone], reword: Callable[[Comment], str | None]) -> None:
        """A comment counts as unread until all that it calls for is done, so it comes up again."""
        for comment in toxic:
            self.ledger.note_tone(comment, None)
        told = self._tell_in_private(toxic, reword)
        if toxic and self._act_in_public(next(iter(toxic))):
            for comment in told:
                self.ledger.note_tone(comment, toxic[comment].sentiment)

    def kinder_wording(self, comment: Comment, chat: ChatModel, budget: Budget) -> str | None:
        from models.tone.kinder import kinder_wording

        # An account of its own, because a failure here must not show in the public report.
        private = Budget(budget.limit, budget.total)
        try:
            return kinder_wording(MeteredChat(chat, private), comment.body).text
        except ModelError as error:
            self._warn(error)
            return None
        finally:
            budget.spent_before += private.spent

    def _tell_in_private(
        self, toxic: Mapping[Comment, Tone], reword: Callable[[Comment], str | None]
    ) -> list[Comment]:
        """Returns the comments of which nobody remains to be told."""
        told = []
        for comment, tone in toxic.items():
            try:
                if self._is_owed(comment):
                    self._send(Alert(comment, tone.toxicity, reword(comment)))
                told.append(comment)
            except AlertError as error:
                self._warn(error)
                if isinstance(error, ChannelDown):
                    break
        return told

    def _is_owed(self, comment: Comment) -> bool:
        if self.settings.alert_webhook:
            return not self.ledger.seen[comment].alerted
        marker = Marker(kind="alert", to=comment.id)
        return isinstance(self.forge, InternalNotes) and not self._has_posted(marker)

    def _send(self, alert: Alert) -> None:
        """To the webhook if there is one, else as an internal note."""
        if self.settings.alert_webhook:
            _post_to_webhook(self.settings.alert_webhook.get_secret_value(), alert)
            # Only here: without the webhook's secret, this bit could not be hidden.
            self.ledger.note_alert(alert.comment)
        elif isinstance(self.forge, InternalNotes):
            marker = Marker(kind="alert", to=alert.comment.id)
            send = partial(self.forge.internal_note, with_marker(marker, _note_text(alert)))
            try:
                self.outbox.in_conversation(marker, send)
            except ForgeError as error:
                raise ChannelDown(str(error)) from error

    def _act_in_public(self, comment: Comment) -> bool:
        label = self.settings.toxicity_label
        # Once for the pull request: a bot that answers every insult can be made to flood it.
        marker = Marker(kind="reminder")
        try:
            if label and label not in self.pull.labels:
                self.forge.add_label(label)
            if self.settings.toxicity_reply and not self._has_posted(marker):
                thread = next((t for t in self.pull.threads if comment in t.comments), None)
                with suppress(Gone):
                    self.outbox.send(Post(marker, render.REMINDER, thread))
        except Unavailable:
            raise
        except ForgeError as error:
            self.report.failures.append(str(error))
            return False
        return True

    def _warn(self, error: NitmendError) -> None:
        if str(error) not in self.report.private_warnings:
            self.report.private_warnings.append(str(error))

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
        raise ChannelDown(f"The alert webhook {fault}. {_ADVICE}") from None
    if (status := response.status_code) >= 300:
        kind = ChannelDown if status == 429 or status >= 500 else AlertError
        raise kind(f"The alert webhook answered {status}. {_ADVICE}")
