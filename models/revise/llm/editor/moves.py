"""The editor's one kind of answer, and the source that comes of it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from models.revise.llm.editor.view import NEWLINE, Piece, View


class Move(NamedTuple):
    """The pieces from `start` up to `stop` give way to a copy of those from `first` up to `end`."""

    start: int
    stop: int
    first: int = 0
    end: int = 0
    """A deletion has `first` and `end` at zero."""


def revised_by(view: View, move: Move) -> str:
    """The whole source, with plain line feeds."""
    pieces, code = view.pieces, view.code
    before, after = pieces[code.start : move.start], list(pieces[move.stop : code.stop])
    copy = _indented(view, move)
    if copy:
        copy[0] = copy[0]._replace(lead=_lead_of_copy(view, move))
    if after:
        after[0] = after[0]._replace(lead=_lead_of_rest(view, move))
    shown = "".join(
        (piece.lead or " " * (_is_word(previous) and _is_word(piece))) + piece.text
        for previous, piece in pairwise([Piece(NEWLINE), *before, *copy, *after])
    )
    head, tail = view.lines[: view.shown.first - 1], view.lines[view.shown.last :]
    middle = [shown.removesuffix(NEWLINE)] if shown else []
    return "".join(line + NEWLINE for line in (*head, *middle, *tail))


def _opens_line(view: View, place: int) -> bool:
    return place in (1, view.code.start) or view.texts[place - 1] == NEWLINE


def _indent_at(view: View, place: int) -> str:
    """Of the line that holds the piece. A blank line, and the code's end, take an earlier one's."""
    lowest = view.code.start if place >= view.code.start else 1
    opening = (n for n in range(place, lowest - 1, -1) if _opens_line(view, n))
    return next((view.pieces[n].lead for n in opening if view.texts[n].strip()), "")


def _indented(view: View, move: Move) -> list[Piece]:
    """The copy, whose later lines keep their depth below its first."""
    theirs, ours = _indent_at(view, move.first), _indent_at(view, move.start)
    copy = []
    for place in range(move.first, move.end):
        piece = view.pieces[place]
        if piece.text == NEWLINE:
            piece = piece._replace(lead="")
        elif _opens_line(view, place):
            piece = piece._replace(lead=ours + piece.lead.removeprefix(theirs))
        copy.append(piece)
    return copy


def _lead_of_copy(view: View, move: Move) -> str:
    previous, piece = view.pieces[move.start - 1], view.pieces[move.first]
    if piece.text == NEWLINE:
        return ""
    if _opens_line(view, move.start):
        return _indent_at(view, move.start)
    if view.texts[move.first - 1] == previous.text and not _opens_line(view, move.first):
        return piece.lead
    replaced = view.pieces[move.start]
    if move.start < move.stop and _is_word(replaced) == _is_word(piece):
        return replaced.lead
    return _usual_space(view, previous, piece)


def _lead_of_rest(view: View, move: Move) -> str:
    piece = view.pieces[move.stop]
    last = move.end - 1 if move.end else move.start - 1
    previous = view.pieces[last]
    if piece.text == NEWLINE:
        return ""
    if previous.text == NEWLINE or (not move.end and move.start == view.code.start):
        return piece.lead if _opens_line(view, move.stop) else _indent_at(view, move.start)
    if not move.end:
        lead = view.pieces[move.start].lead
        return lead if _is_word(piece) and not _is_word(previous) else min(lead, piece.lead)
    if view.texts[move.end] == piece.text and not _opens_line(view, move.end):
        return view.pieces[move.end].lead
    if move.start < move.stop and _is_word(view.pieces[move.stop - 1]) == _is_word(previous):
        return piece.lead
    return _usual_space(view, previous, piece)


def _is_word(piece: Piece) -> bool:
    return piece.text[:1].isalnum() or piece.text.startswith("_")


def _usual_space(view: View, left: Piece, right: Piece) -> str:
    """As the file has it elsewhere between such pieces."""
    if _is_word(left) and _is_word(right):
        return " "
    one, other = (r"\w" if _is_word(each) else re.escape(each.text) for each in (left, right))
    spaced, tight = (len(re.findall(one + gap + other, view.text)) for gap in (" ", ""))
    clings = left.text in "([.!@$/-`" or right.text in "()[].,;:?/`"
    return " " if spaced > tight or (spaced == tight and not clings) else ""


def moves_between(view: View, new: Sequence[str]) -> list[Move]:
    """Every smallest move that turns the shown pieces into `new`. Several may give one result."""
    old, offset = view.texts[view.code.start : view.code.stop], view.code.start
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest) if old[-1 - n] != new[-1 - n]), shortest)
    moves = []
    # Where the alike head and tail overlap, the change can slide.
    for kept in range(min(head, shortest - tail), head + 1):
        rest = min(tail, shortest - kept)
        start, stop, copy = offset + kept, offset + len(old) - rest, new[kept : len(new) - rest]
        if not copy:
            moves.append(Move(start, stop))
            continue
        firsts = (*range(1, offset - len(copy) + 1), *range(offset, view.code.stop - len(copy) + 1))
        found = (n for n in firsts if view.texts[n] == copy[0])
        moves += [
            Move(start, stop, n, n + len(copy))
            for n in found
            if view.texts[n : n + len(copy)] == copy
        ]
    return moves
