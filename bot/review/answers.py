"""Posting what a run decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.forges.facts import Comment, Spot, Thread
from bot.forges.protocol import Gone, Rejected
from bot.review import render
from bot.review.markers import Marker, digest
from bot.review.offers import Answer, Posted
from bot.review.outbox import Outbox, Refusal
from bot.review.post import Post
from bot.review.reasons import Reason
from bot.review.report import Decision
from bot.review.standing import Standing
from bot.review.suggestion import Suggestion
from bot.review.verdicts import Help, Skip

Outcome = Suggestion | Skip | Help

_NO_EDIT = frozenset({Reason.NO_CANDIDATE, Reason.LOW_CONFIDENCE, Reason.UNPOSTABLE})
_NO_EDIT_FOR_NEW_WORDS = _NO_EDIT | {Reason.NO_REQUEST, Reason.OVER_BUDGET, Reason.TIMED_OUT}


@dataclass(frozen=True)
class Answers:
    outbox: Outbox
    standing: Standing
    retired: Mapping[str, str]
    """Why the thread has overtaken an answer, by the id of the comment answered."""
    failures: list[str]
    """Gains a message for each way in which a reply could not be posted."""

    def post(self, outcomes: Sequence[Outcome]) -> list[Decision]:
        """New comments first, and then the changes to old ones."""
        due = [(outcome, self._posts_for(outcome)) for outcome in outcomes]
        sent = self.outbox.send_all([post for _, posts in due for post in posts])
        decisions = [
            self._conclude(outcome, posts, [sent[post.marker.key] for post in posts])
            for outcome, posts in due
        ]
        for to, why in self.retired.items():
            if to not in {d.outcome.comment.id for d in decisions if d and d.posted}:
                self.standing.fold(to, "withdrawn", why)
        self.standing.save(self.outbox)
        return list(filter(None, decisions))

    def say(self, thread: Thread | None, comment: Comment, text: str) -> None:
        post = _saying(thread, comment, text)
        try:
            self._record([post], [self.outbox.send(post)])
        except Gone:
            return

    def _posts_for(self, outcome: Outcome) -> list[Post]:
        """The new comments that it takes. An answer that can be mended in place takes none."""
        if isinstance(outcome, Help):
            return [_saying(outcome.thread, outcome.comment, render.HELP)]
        if isinstance(outcome, Suggestion):
            return [] if self._mended_in_place(outcome) else self._new_edition(outcome)
        if not outcome.explain:
            self._take_back(outcome)
            return []
        text = render.explanation(outcome.explanation)
        if outcome.reason is Reason.REFUSED:
            return [Post(Marker(kind="refusal"), text, outcome.thread)]
        return [_saying(outcome.thread, outcome.comment, text)]

    def _new_edition(self, suggestion: Suggestion) -> list[Post]:
        earlier = self.standing.answers.get(suggestion.comment.id)
        update = {"edition": earlier.marker.edition + 1} if earlier else {}
        return [replace(p, marker=p.marker.model_copy(update=update)) for p in suggestion.posts]

    def _mended_in_place(self, suggestion: Suggestion) -> bool:
        to, answers = suggestion.comment.id, self.standing.answers
        offer = self.standing.open_offers().get(to) if to in answers else None
        if offer and offer.change == suggestion.identity:
            if answers[to].marker.asked != (asked := digest(suggestion.comment.body)):
                self.standing.note_asked(to, asked)
            return True
        overtaken = (c.id for c in suggestion.thread.comments if c.id in self.retired)
        for earlier in [to] if to in answers else overtaken:
            if earlier in answers and _can_hold(answers[earlier], suggestion):
                [part], [post] = answers[earlier].parts, self._new_edition(suggestion)
                try:
                    self.outbox.edit(part.comment, post.body)
                except (Gone, Rejected):
                    return False
                self.standing.forget(earlier)
                self._record([post], [replace(part.comment, body=post.body)])
                return True
        return False

    def _take_back(self, skip: Skip) -> None:
        """The request has changed since we answered it, and no edit follows from it now."""
        answer = self.standing.answers.get(skip.comment.id)
        if not (answer and answer.is_open):
            return
        if answer.marker.asked != digest(skip.comment.body):
            if skip.reason in _NO_EDIT_FOR_NEW_WORDS:
                self._delete(skip.comment.id)
        elif skip.reason in _NO_EDIT:
            self.standing.fold(skip.comment.id, "withdrawn", "the thread has moved on")

    def _conclude(
        self, outcome: Outcome, posts: Sequence[Post], results: Sequence[Comment | Refusal]
    ) -> Decision | None:
        comments = [result for result in results if isinstance(result, Comment)]
        refusal = next((result for result in results if not isinstance(result, Comment)), None)
        if refusal is None:
            self._record(posts, comments)
            posted = isinstance(outcome, Suggestion) or bool(posts)
            return None if isinstance(outcome, Help) else Decision(outcome, posted)
        for comment in comments:  # Half an edit is worse than none.
            self.outbox.delete(comment)
        if isinstance(refusal, Rejected) and (diff := _as_diff(outcome, posts)):
            [post] = self._new_edition(diff)
            return self._conclude(diff, [post], list(self.outbox.send_all([post]).values()))
        if isinstance(refusal, Gone):
            reason = Reason.DELETED
        else:
            reason = Reason.REJECTED if isinstance(refusal, Rejected) else Reason.NOT_POSTED
            if str(refusal) not in self.failures:
                self.failures.append(str(refusal))
        return Decision(Skip(outcome.thread, outcome.comment, reason))

    def _record(self, posts: Sequence[Post], comments: Sequence[Comment]) -> None:
        if not posts or posts[0].marker.kind != "answer":
            return
        to = posts[0].marker.to
        if to in self.standing.answers:
            self._delete(to)
        parts = (
            Posted(comment, post.marker, post.target if isinstance(post.target, Thread) else None)
            for post, comment in zip(posts, comments, strict=True)
        )
        self.standing.answers[to] = Answer(tuple(parts))

    def _delete(self, to: str) -> None:
        for part in self.standing.forget(to).parts:
            self.outbox.delete(part.comment)


def _saying(thread: Thread | None, comment: Comment, text: str) -> Post:
    return Post(Marker(kind="answer", to=comment.id), text, thread)


def _can_hold(answer: Answer, suggestion: Suggestion) -> bool:
    """Whether the one comment of an open answer stands just where the new suggestion belongs."""
    thread = answer.parts[0].thread
    if not (answer.is_open and thread and len(answer.parts) == len(suggestion.posts) == 1):
        return False
    target, anchor = suggestion.posts[0].target, thread.anchor
    if isinstance(target, Spot):
        return (anchor.path, anchor.span) == (target.path, target.span)
    return thread.id == suggestion.thread.id


def _as_diff(outcome: Outcome, posts: Sequence[Post]) -> Suggestion | None:
    """The form to fall back on where the forge will not start a thread."""
    if not isinstance(outcome, Suggestion) or not any(isinstance(p.target, Spot) for p in posts):
        return None
    diff = outcome.as_diff()
    return diff if diff.can_be_posted else None
