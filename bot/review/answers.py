"""Posting what was decided, and keeping earlier answers true."""

from collections.abc import Mapping
from contextlib import suppress

from bot.forges.facts import Comment, Position, PullRequest, Thread
from bot.forges.protocol import Forge, Gone, Rejected
from bot.review import render
from bot.review.files import Files
from bot.review.markers import Marker, Offer, with_marker, without_marker
from bot.review.outbox import Outbox
from bot.review.propose import Suggestion
from bot.review.reasons import Reason
from bot.review.tracking import state_in
from bot.review.triage import Skip


class Answers:
    """Our answers on one pull request, by the id of the comment that each answers."""

    def __init__(
        self,
        forge: Forge,
        outbox: Outbox,
        pull: PullRequest,
        posted: Mapping[str, tuple[Comment, Marker]],
    ) -> None:
        self._forge = forge
        self._outbox = outbox
        self._pull = pull
        self._posted = dict(posted)

    @property
    def offers(self) -> dict[str, Offer]:
        return {asked: m.offer for asked, (_, m) in self._posted.items() if m.offer}

    def __contains__(self, comment: Comment) -> bool:
        return comment.id in self._posted

    def suggest(self, suggestion: Suggestion) -> Suggestion:
        """Return the suggestion in the form in which it went out."""
        try:
            self._suggest(suggestion)
        except Rejected:
            diff = suggestion.as_diff()
            if suggestion.in_thread or not render.survives_markdown(diff.body):
                raise
            self._suggest(diff)
            return diff
        return suggestion

    def explain(self, skip: Skip) -> None:
        text = render.explanation(skip.explanation)
        if skip.reason is Reason.REFUSED:
            marker = Marker(kind="refusal")
            self._outbox.answer(skip.thread, marker, with_marker(marker, text))
        else:
            self.say(skip.thread, skip.comment, text)

    def say(self, thread: Thread | None, comment: Comment, text: str) -> None:
        marker = Marker(kind="answer", to=comment.id)
        posted = self._outbox.answer(thread, marker, with_marker(marker, text))
        self._posted[comment.id] = posted, marker

    def withdraw(self, comment: Comment) -> None:
        """Delete our answer, if any, to a request that has since been reworded."""
        if earlier := self._posted.pop(comment.id, None):
            with suppress(Gone):
                self._forge.delete(earlier[0])

    def follow_push(self, files: Files) -> None:
        """Mark each open suggestion that the new head has applied or outdated."""
        anchors = {c.id: thread.anchor for thread in self._pull.threads for c in thread.comments}
        for asked, (comment, marker) in list(self._posted.items()):
            if not marker.offer or marker.offer.state != "offered" or comment.id not in anchors:
                continue
            anchor = anchors[comment.id]
            state = state_in(
                files.text(anchor.path, self._pull.head),
                marker.offer,
                thread_outdated=anchor.position is Position.OUTDATED,
            )
            if state != "offered":
                offer = marker.offer.model_copy(update={"state": state})
                marker = marker.model_copy(update={"offer": offer})
                body = with_marker(marker, render.retired(without_marker(comment.body), state))
                with suppress(Gone, Rejected):
                    self._forge.edit(comment, body)
                self._posted[asked] = comment, marker

    def _suggest(self, suggestion: Suggestion) -> None:
        asked, marker, body = suggestion.comment, suggestion.marker, suggestion.body
        earlier = self.offers.get(asked.id)
        if earlier and earlier.in_thread and suggestion.in_thread:
            posted = self._posted[asked.id][0]
            self._forge.edit(posted, body)
        else:
            self.withdraw(asked)
            if suggestion.block and not suggestion.in_thread:
                path, span = suggestion.change.path, suggestion.block.span
                posted = self._outbox.start_thread(path, span, self._pull.head, marker, body)
            else:
                posted = self._outbox.answer(suggestion.thread, marker, body)
        self._posted[asked.id] = posted, marker
