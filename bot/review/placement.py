"""Where an edit can be offered with one click, and as which lines. Pure."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, pairwise

from bot.forges.diff import hunk_spans, lines_after_removals
from bot.review.change import Change, Difference
from models.revise.lines import Span, replacement_for, without_ending

MAX_NEW_THREAD_LINES = 100
"""Past this, a suggestion buries its few changed lines, and a diff reads better."""
MAX_PLACES = 20
_NEARBY = 20
"""Changes with more lines than this between them get a suggestion each."""

_QUICK_ACTION = re.compile(r"/\w+(?:\s|$)")


@dataclass(frozen=True)
class Block:
    """A one-click suggestion: `lines`, without endings, replace `span`."""

    span: Span
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Place:
    change: Change
    """What a click on the block does."""
    block: Block
    in_thread: bool


@dataclass(frozen=True)
class Ground:
    """What the forge allows in one file."""

    reach: int
    patch: Callable[[], str]
    """Called only where the answer depends on it, since it costs a request."""
    commented: Span | None = None
    """The thread's lines, if it is in this file."""
    contested: Collection[int] = ()
    """The lines that other requests are about. A click on either would outdate the other."""

    def in_thread(self, change: Change) -> Block | None:
        """A reply replaces the commented lines, or, within `reach`, others around the last."""
        commented = self.commented
        if commented is None:
            return None
        if not self.reach:
            block = _block(change, commented)
            return block if block and self._is_unbroken(commented) else None
        last_line = Span(commented.last, commented.last)
        within = Span(commented.last - self.reach, commented.last + self.reach)
        spans = (commented, _hull(commented, change.span), _hull(last_line, change.span))
        return next(filter(None, (_block(change, s) for s in spans if within.covers(s))), None)

    def in_new_thread(self, change: Change) -> Block | None:
        spans = filter(self.takes_thread, _covering_spans(change.span))
        return next(filter(None, (_block(change, span) for span in spans)), None)

    def takes_thread(self, span: Span) -> bool:
        """A new thread must lie within one hunk of the diff."""
        in_diff = len(span) <= MAX_NEW_THREAD_LINES and any(h.covers(span) for h in self._hunks)
        return in_diff and self._is_unbroken(span)

    def can_bridge(self, one: Difference, later: Difference) -> bool:
        """Whether one suggestion may take in the unchanged lines between the two."""
        return not any(one.old.last < line < later.old.first for line in self.contested)

    def pieces_of(self, difference: Difference) -> list[Difference]:
        """Line by line, where the lines pair up and no one suggestion may span them."""
        old, new = difference.old, difference.new
        if len(old) != len(new) or self._is_unbroken(old):
            return [difference]
        pairs = enumerate(range(old.first, old.last + 1), new.first)
        return [Difference(Span(line, line), Span(to, to)) for to, line in pairs]

    def _is_unbroken(self, span: Span) -> bool:
        """GitHub, where a suggestion replaces its thread's range, commits none over a removal."""
        inner = range(span.first + 1, span.last + 1)
        return bool(self.reach) or not inner or self._after_removals.isdisjoint(inner)

    @cached_property
    def _hunks(self) -> list[Span]:
        return hunk_spans(self.patch())

    @cached_property
    def _after_removals(self) -> set[int]:
        return lines_after_removals(self.patch())


def places_for(changes: Sequence[tuple[Change, Ground]]) -> tuple[Place, ...]:
    """Clicks that together make the whole edit, the reply first. None at all if a part has none."""
    places: list[Place] = []
    for change, ground in changes:
        if not (found := _places_in_file(change, ground)):
            return ()
        places += found
    return tuple(sorted(places, key=lambda p: not p.in_thread)) if len(places) <= MAX_PLACES else ()


def _places_in_file(change: Change, ground: Ground) -> list[Place]:
    block = ground.in_thread(change)
    reply = [Place(change, block, in_thread=True)] if block else []
    if block and (
        block.span == ground.commented
        or all(ground.can_bridge(*pair) for pair in pairwise(change.differences))
    ):
        return reply
    groups = _groups(change, ground)
    if len(groups) > MAX_PLACES:
        return reply
    pieces = [change.only(group) for group in groups]
    return (
        _apart(pieces, ground, reply=True)
        or reply
        or _apart(pieces, ground, reply=False)
        or _apart([change], ground, reply=False)
    )


def _groups(change: Change, ground: Ground) -> list[list[Difference]]:
    """The differences that can share one suggestion."""
    groups: list[list[Difference]] = []
    for difference in chain.from_iterable(map(ground.pieces_of, change.differences)):
        near = groups and groups[-1][-1].lines_until(difference) <= _NEARBY
        near = near and ground.can_bridge(groups[-1][-1], difference)
        if not (near and ground.takes_thread(groups[-1][0].through(difference).old)):
            groups.append([])
        groups[-1].append(difference)
    return groups


def _apart(pieces: Sequence[Change], ground: Ground, *, reply: bool) -> list[Place]:
    """A place for each piece, if no two share a line. With `reply`, one may be in the thread."""
    places = []
    for piece in pieces:
        if reply and (block := ground.in_thread(piece)):
            places.append(Place(piece, block, in_thread=True))
            reply = False
        elif block := ground.in_new_thread(piece):
            places.append(Place(piece, block, in_thread=False))
        else:
            return []
    spans = combinations((place.block.span for place in places), 2)
    return [] if any(a.first <= b.last and b.first <= a.last for a, b in spans) else places


def _covering_spans(changed: Span) -> Iterator[Span]:
    if len(changed):
        yield changed
    # An insertion needs a line to hang on.
    yield Span(changed.first - 1, changed.last)
    yield Span(changed.first, changed.last + 1)


def _block(change: Change, span: Span) -> Block | None:
    if not Span(1, len(change.old)).covers(span):
        return None
    replacement = replacement_for(span, change.old, change.new)
    if replacement is None:
        return None
    lines = tuple(map(without_ending, replacement))
    if _as_applied(lines, change.old, span) != "".join(replacement) or not _is_safe(lines):
        return None
    return Block(span, lines)


def _hull(one: Span, other: Span) -> Span:
    return Span(min(one.first, other.first), max(one.last, other.last))


def _as_applied(lines: Sequence[str], source: list[str], span: Span) -> str:
    """A block carries no line endings: the forge takes them from the lines that it replaces."""
    if not lines:
        return ""
    last = source[span.last - 1]
    sample = last if last.endswith("\n") else source[0]
    inner = "\r\n" if sample.endswith("\r\n") else "\n"
    return inner.join(lines) + last[len(without_ending(last)) :]


def _is_safe(lines: Sequence[str]) -> bool:
    # Older GitLab does not see a fence of four backticks, and would run `/close` from inside it.
    needs_long_fence = any("```" in line for line in lines)
    return not (needs_long_fence and any(map(_QUICK_ACTION.match, lines)))
