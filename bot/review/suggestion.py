"""From a proposed edit to the comments that offer it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bot.forges.facts import Comment, Spot, Thread
from bot.review import render
from bot.review.change import Change
from bot.review.files import PullFiles
from bot.review.markers import Marker, Offer, Trace, digest
from bot.review.placement import Ground, Place, places_for
from bot.review.post import Post
from bot.review.reasons import Reason
from bot.review.tracking import identity_of, trace_of, traces_of
from bot.review.verdicts import Attempt, Skip
from models.revise.request import Proposal, Request


@dataclass(frozen=True)
class Suggestion:
    thread: Thread
    comment: Comment
    changes: tuple[Change, ...]
    """One for each file, the thread's own first."""
    confidence: float
    description: str
    caveat: str
    places: tuple[Place, ...]
    """Empty where the edit can only be shown as a diff."""
    reach: int
    head: str

    @property
    def change(self) -> Change:
        return self.changes[0]

    @property
    def identity(self) -> str:
        return identity_of(*self.changes)

    @property
    def is_one_reply(self) -> bool:
        """One click in its own thread makes the whole edit."""
        return [place.in_thread for place in self.places] == [True]

    @cached_property
    def posts(self) -> tuple[Post, ...]:
        if not self.places:
            traces = traces_of(self.changes, self.thread.anchor.path)
            return (Post(self._marker(0, *traces), self._texts[0], self.thread),)
        return tuple(
            Post(self._marker(part, trace_of(place.change)), text, self._target(place))
            for part, (place, text) in enumerate(zip(self.places, self._texts, strict=True))
        )

    @property
    def can_be_posted(self) -> bool:
        # The text alone is much cheaper than its marker, and rules out a huge edit.
        fits = render.survives_markdown
        return all(map(fits, self._texts)) and all(fits(post.body) for post in self.posts)

    def as_diff(self) -> "Suggestion":
        return replace(self, places=())

    @cached_property
    def _texts(self) -> list[str]:
        texts = list(map(self._text, self.places))
        return [
            render.signed(text, self.description, self.confidence, self.caveat)
            for text in texts or [render.collapsed_diff(self.changes, self.thread.anchor.path)]
        ]

    def _text(self, place: Place) -> str:
        commented = self.thread.anchor.span
        if place.in_thread and commented:
            text = render.suggestion(place.block, commented, self.reach)
        else:
            text = render.linked_suggestion(place.block, self.comment.url)
        others = [other for other in self.places if other is not place]
        return render.one_of_several(text, others) if others else text

    def _target(self, place: Place) -> Thread | Spot:
        return self.thread if place.in_thread else Spot(place.change.path, place.block.span)

    def _marker(self, part: int, trace: Trace, *further: Trace) -> Marker:
        span = self.places[part].block.span if self.places else None
        offer = Offer(
            **dict(trace),
            further=further,
            change=self.identity,
            one_click=bool(self.places),
            in_thread=not self.places or self.places[part].in_thread,
            made_on=self.head,
            span=None if span is None else (span.first, span.last),
        )
        asked, parts = digest(self.comment.body), len(self._texts)
        return Marker(
            kind="answer", to=self.comment.id, asked=asked, offer=offer, part=part, parts=parts
        )


def suggestion_for(
    attempt: Attempt,
    request: Request,
    proposal: Proposal,
    files: PullFiles,
    head: str,
    asking: Collection[Thread],
) -> Suggestion | Skip:
    """`asking` are the threads with an open request, whose lines a suggestion keeps clear of.

    `request.files` must hold each other file that the proposal changes.
    """
    if not all(path in request.files for path in proposal.files):
        return attempt.skip(Reason.UNPOSTABLE)
    revised = request.source if proposal.revised is None else proposal.revised
    others = (Change(path, request.files[path], text) for path, text in proposal.files.items())
    changes = (Change(request.path, request.source, revised), *sorted(others, key=lambda c: c.path))
    changes = tuple(change for change in changes if change.source != change.revised)
    if not changes:
        return attempt.skip(Reason.NO_CANDIDATE)
    anchor = attempt.thread.anchor

    def ground(path: str) -> Ground:
        commented = anchor.span if path == anchor.path else None
        anchors = (t.anchor for t in asking if t is not attempt.thread and t.anchor.path == path)
        contested = {n for a in anchors if a.span for n in range(a.span.first, a.span.last + 1)}
        return Ground(files.reach, partial(files.patch, path), commented, contested)

    suggestion = Suggestion(
        thread=attempt.thread,
        comment=attempt.comment,
        changes=changes,
        confidence=proposal.confidence,
        description=proposal.reason,
        caveat=proposal.caveat,
        places=places_for([(c, ground(c.path)) for c in changes]) if anchor.span else (),
        reach=files.reach,
        head=head,
    )
    forms = (suggestion, suggestion.as_diff())
    return next((form for form in forms if form.can_be_posted), attempt.skip(Reason.UNPOSTABLE))
