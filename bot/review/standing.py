"""Keeping earlier answers true: what can be clicked follows the code and the conversation."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.forges.facts import Comment, Position, PullRequest
from bot.forges.protocol import Gone, Reactions, Rejected
from bot.review import render
from bot.review.absorbed import is_absorbed
from bot.review.files import Files
from bot.review.guard import guarded
from bot.review.markers import Offer, State, with_marker, without_marker
from bot.review.memory import Memory
from bot.review.offers import Answer, Posted, answers_in, editions_in
from bot.review.outbox import Outbox
from bot.review.reasons import Reason
from bot.review.tracking import combined, state_of

MAX_REACTION_LOOKUPS = 50
"""In one run. GitLab takes a request for each suggestion."""

_SECONDS_TO_TRACK = 10


class Standing:
    """Our answers as they should stand. Nothing is written until `save`."""

    def __init__(self, pull: PullRequest, memory: Memory) -> None:
        self._pull = pull
        self.answers = answers_in(pull)
        """By the id of the comment that each answers."""
        self._edited: dict[str, Comment] = {}
        self.leftovers: list[Comment] = []
        """What a run left when it died: half an answer, or one that it had just replaced."""
        self._sort_out(memory)

    @property
    def pull(self) -> PullRequest:
        """As it will be once the changes so far are written."""
        dropped = {comment.id for comment in self.leftovers}

        def amended(comments: tuple[Comment, ...]) -> tuple[Comment, ...]:
            return tuple(self._edited.get(c.id, c) for c in comments if c.id not in dropped)

        threads = (replace(t, comments=amended(t.comments)) for t in self._pull.threads)
        return replace(
            self._pull,
            threads=tuple(thread for thread in threads if thread.comments),
            conversation=amended(self._pull.conversation),
        )

    def open_offers(self, *, without: Collection[str] = ()) -> dict[str, Offer]:
        return {
            to: answer.marker.offer.model_copy(update={"state": "offered"})
            for to, answer in self.answers.items()
            if answer.marker.offer and answer.is_open and to not in without
        }

    def fold(self, to: str, state: State, why: str = "") -> None:
        """Fold away what is still on offer for that comment."""
        if answer := self.answers.get(to):
            self._restate(to, [state if p.state == "offered" else None for p in answer.parts], why)

    def note_asked(self, to: str, asked: str) -> None:
        """The request reads differently now, and the answer is still the right one."""
        parts = []
        for part in self.answers[to].parts:
            marker = part.marker.model_copy(update={"asked": asked})
            parts.append(self._rewritten(replace(part, marker=marker), None))
        self.answers[to] = Answer(tuple(parts))

    def forget(self, to: str) -> Answer:
        """The caller deletes or rewrites its comments."""
        answer = self.answers.pop(to)
        for part in answer.parts:
            self._edited.pop(part.comment.id, None)
        return answer

    def follow_push(self, files: Files, head: str) -> None:
        """Mark what the head has applied or outdated, and offer again what it has taken back."""
        for to, answer in list(self.answers.items()):
            states = [_state_at(head, part, files) for part in answer.parts]
            if "outdated" in states or not answer.is_whole:  # The rest would be half an edit.
                states = ["outdated" if state == "offered" else state for state in states]
            self._restate(to, states)

    def follow_thumbs(self, forge: Reactions, counts: Callable[[str], bool]) -> None:
        """`counts` tells whose thumbs-down folds a suggestion."""
        parts = [p for a in self.answers.values() for p in a.parts if p.state == "offered"]
        parts = [
            p for p in parts if p.comment.downvotes != 0 and p.thread and not p.thread.resolved
        ]
        parts.sort(key=lambda part: part.comment.created, reverse=True)
        for part in parts[:MAX_REACTION_LOOKUPS]:
            if any(map(counts, forge.thumbs_down(part.comment))):
                self.fold(part.marker.to, "downvoted")

    def save(self, outbox: Outbox) -> None:
        for comment in list(self._edited.values()):
            with suppress(Gone, Rejected):
                outbox.edit(comment, comment.body)
            del self._edited[comment.id]

    def _sort_out(self, memory: Memory) -> None:
        comments = {comment.id: comment for comment in self._pull.comments}
        for to, editions in editions_in(self._pull).items():
            answer = self.answers[to]
            for other in editions:
                self.leftovers += _comments(other) if other != answer else ()
            seen = memory.of_any_version(comments[to]) if to in comments else None
            if to not in comments:
                self.fold(to, "withdrawn", "the request was deleted")
            elif not answer.is_whole and seen and seen.outcome is Reason.ANSWERED:
                self.fold(to, "withdrawn", "another part of this edit was deleted")
            elif not answer.is_whole and answer.state == "offered":
                self.leftovers += _comments(self.forget(to))

    def _restate(self, to: str, states: list[State | None], why: str = "") -> None:
        parts = list(self.answers[to].parts)
        for index, (part, state) in enumerate(zip(parts, states, strict=True)):
            if part.marker.offer and state and state != part.state:
                text = _offered_text(part)
                offer = part.marker.offer.model_copy(update={"state": state})
                parts[index] = self._rewritten(
                    replace(part, marker=part.marker.model_copy(update={"offer": offer})),
                    text if state == "offered" else render.folded(text, state, why),
                )
        self.answers[to] = Answer(tuple(parts))

    def _rewritten(self, part: Posted, text: str | None) -> Posted:
        body = with_marker(part.marker, text or without_marker(part.comment.body))
        comment = self._edited[part.comment.id] = replace(part.comment, body=body)
        return replace(part, comment=comment)


def _comments(answer: Answer) -> Iterator[Comment]:
    return (part.comment for part in answer.parts)


def _offered_text(part: Posted) -> str:
    text = without_marker(part.comment.body)
    return text if part.state == "offered" else render.unfolded(text)


def _state_at(head: str, part: Posted, files: Files) -> State | None:
    """None where it stays as it is."""
    offer, thread = part.marker.offer, part.thread
    if offer is None or thread is None:
        return None
    texts = [files.text(trace.path or thread.anchor.path, head) for trace in offer.traces]
    judge = partial(combined, map(state_of, offer.traces, texts))
    found = guarded(judge, part.comment.url, _SECONDS_TO_TRACK, of_cpu=True)
    if found == "applied":
        return "applied"
    if isinstance(found, Reason) or offer.state in ("withdrawn", "downvoted"):
        return None
    if found == "outdated":
        # Lines that were taken and then worked on further were still taken.
        if offer.state != "offered":
            return None
        judge_again = partial(is_absorbed, part, _offered_text(part), files, head)
        taken = guarded(judge_again, part.comment.url, _SECONDS_TO_TRACK, of_cpu=True) is True
        return "applied" if taken else "outdated"
    current = thread.anchor.position is not Position.OUTDATED
    clickable = current and render.is_clickable(_offered_text(part))
    return "offered" if clickable or not offer.one_click else "outdated"
