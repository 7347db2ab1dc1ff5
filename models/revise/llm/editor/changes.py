"""A revision in the editor's terms. An author's is a lesson, and a candidate's is scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

from rapidfuzz.distance import Indel

from models.revise.code.endings import normalised
from models.revise.line_edits import Edit, edits_between
from models.revise.llm.editor.moves import Move, moves_between
from models.revise.llm.editor.view import NEWLINE, View, pieces_of
from models.revise.operators.words import subwords

_MAX_PIECES = 1000
_MAX_MOVES = 12
GONE, OPENED, WRITTEN = MARKS = range(3)
"""A piece of code is deleted; text is put in before it; a piece of the comment is that text."""


class Outcome(IntEnum):
    UNTOUCHED = 0
    RESPACED = 1
    CUT = 2
    """Lines are deleted, in several places or beyond those shown."""
    REWRITTEN = 3
    MOVED = 4
    """One `Move` makes the change."""


@dataclass(frozen=True)
class Change:
    outcome: Outcome
    moves: Sequence[Move] = ()
    marks: frozenset[tuple[int, int]] = frozenset()
    """Each is a piece's place, and one of `MARKS`."""


def change_of(view: View, revised: str) -> Change:
    """Only the edits nearest to the comment count: an author's others answer something else."""
    edits = _nearest(view, edits_between(view.lines, normalised(revised).split(NEWLINE)[:-1]))
    if not edits:
        return Change(Outcome.UNTOUCHED)
    first = min(view.shown.first, edits[0].span.first)
    last = max(view.shown.last, edits[-1].span.last)
    lines = view.lines[first - 1 : last]
    for edit in reversed(edits):
        lines[edit.span.first - first : edit.span.last + 1 - first] = edit.new
    above = len(_texts(view.lines[first - 1 : view.shown.first - 1]))
    old, new = _texts(view.lines[first - 1 : last]), _texts(lines)
    marks = _marks(view, old, new, view.code.start - above)
    in_view = (first, last) == (view.shown.first, view.shown.last)
    if in_view and old != new and (moves := moves_between(view, new)):
        return Change(Outcome.MOVED, moves[:_MAX_MOVES], marks)
    if [text for text in old if text != NEWLINE] == [text for text in new if text != NEWLINE]:
        return Change(Outcome.RESPACED)
    return Change(Outcome.REWRITTEN if any(e.new for e in edits) else Outcome.CUT, (), marks)


def _nearest(view: View, edits: Sequence[Edit]) -> list[Edit]:
    close = [each for edit in edits if not edit.distance(view.shown) for each in edit.by_line()]
    gaps = [(each.distance(view.commented), each) for each in close if each.old != each.new]
    # An insertion that only touches the commented lines gives way to a change of them.
    inside = [each for gap, each in gaps if not gap and each.old]
    least = min((gap for gap, _ in gaps), default=0)
    return inside or [each for gap, each in gaps if gap == least and not each.distance(view.shown)]


def _texts(lines: Sequence[str]) -> list[str]:
    pieces = pieces_of("".join(line + NEWLINE for line in lines))
    return [piece.text for piece in islice(pieces, _MAX_PIECES)]


def _marks(view: View, old: list[str], new: list[str], offset: int) -> frozenset[tuple[int, int]]:
    """`offset` is where `old` would start among the view's pieces."""
    marks, added, removed = set(), set[str](), set[str]()
    # Hashing makes the alignment far quicker than comparing strings would be.
    for step in Indel.opcodes(list(map(hash, old)), list(map(hash, new))):
        if step.tag == "delete":
            marks |= {(offset + n, GONE) for n in range(step.src_start, step.src_end)}
            removed.update(old[step.src_start : step.src_end])
        elif step.tag == "insert":
            marks.add((offset + step.src_start, OPENED))
            added.update(new[step.dest_start : step.dest_end])
    fresh = {word for text in added for word in subwords(text)}
    fresh -= {word for text in removed for word in subwords(text)}
    comment = range(1, view.code.start)
    written = (n for n in comment if view.texts[n] in added or view.texts[n].lower() in fresh)
    in_view = {mark for mark in marks if view.code.start <= mark[0] <= view.code.stop}
    return frozenset(in_view | {(n, WRITTEN) for n in written})
