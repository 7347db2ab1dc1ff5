"""Posting what was decided, and keeping earlier answers true."""

from collections.abc import Mapping
from contextlib import suppress

from bot.forges.facts import Comment, Position, PullRequest, Spot, Thread
from bot.forges.protocol import Forge, Gone, Rejected
from bot.review import render
from bot.review.files import Files
from bot.review.markers import Marker, Offer, with_marker, without_marker
from bot.review.outbox import Outbox
from bot.review.reasons import Reason
from bot.review.suggestion import Suggestion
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
            if not suggestion.places or not diff.can_be_posted:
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
                body = with_marker(marker, render.folded(without_marker(comment.body), state))
                with suppress(Gone, Rejected):
                    self._forge.edit(comment, body)
                self._posted[asked] = comment, marker

    def _suggest(self, suggestion: Suggestion) -> None:
        asked, first = suggestion.comment, suggestion.posts[0]
        earlier = self.offers.get(asked.id)
        if (
            earlier
            and earlier.in_thread
            and [suggestion.thread] == [p.target for p in suggestion.posts]
        ):
            self._forge.edit(self._posted[asked.id][0], first.body)
            self._posted[asked.id] = self._posted[asked.id][0], first.marker
            return
        self.withdraw(asked)
        for post in suggestion.posts:
            if isinstance(to := post.target, Spot):
                head = self._pull.head
                posted = self._outbox.start_thread(to.path, to.span, head, post.marker, post.body)
            else:
                posted = self._outbox.answer(to, post.marker, post.body)
            self._posted.setdefault(asked.id, (posted, post.marker))
