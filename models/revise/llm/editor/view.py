"""A request as the editor sees it: one row of pieces, the comment's and then the code's.

Trained editors depend on every detail here. A change needs a new format version.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from models.revise.code.endings import normalised
from models.revise.lines import Span
from models.revise.request import Request

NEWLINE = "\n"
MAX_COMMENT_PIECES = 96
MAX_COMMENTED_PIECES = 200
MAX_PIECES_BEFORE, MAX_PIECES_AFTER = 20, 24
_MAX_LINES_BEFORE, _MAX_LINES_AFTER = 1, 2
_PIECE = re.compile(r"([^\S\n]*)(https?://[^\s)\"'>]+|\w+|\n|(\S)\3{2,}|\S)")


class Part(IntEnum):
    EDGE = 0
    """The first piece, which names the kind of file, and the last."""
    PROSE = 1
    QUOTED = 2
    BEFORE = 3
    COMMENTED = 4
    AFTER = 5


class Piece(NamedTuple):
    """A word, a sign or a line's end."""

    text: str
    lead: str = ""
    """The white space before it on its line."""
    part: Part = Part.EDGE


def pieces_of(text: str, part: Part = Part.EDGE) -> Iterator[Piece]:
    return (Piece(found[2], found[1], part) for found in _PIECE.finditer(text))


@dataclass(frozen=True)
class View:
    text: str
    """The whole source, with plain line feeds."""
    commented: Span
    shown: Span
    pieces: Sequence[Piece]
    code: range
    """Where the code is in `pieces`. One piece follows it."""

    @classmethod
    def of(cls, request: Request) -> Self | None:
        """None if there is no comment, or if even the first commented line is too long."""
        text = normalised(request.source)
        lines = text.split(NEWLINE)[:-1]
        start, stop = request.start_line - 1, request.end_line
        commented = _fitting(lines[start:stop], Part.COMMENTED, MAX_COMMENTED_PIECES)
        comment = list(islice(_comment(request.comment), MAX_COMMENT_PIECES))
        if not (commented and comment):
            return None
        stop = start + len(commented)
        earlier = lines[max(0, start - _MAX_LINES_BEFORE) : start][::-1]
        before = _fitting(earlier, Part.BEFORE, MAX_PIECES_BEFORE)[::-1]
        following = lines[stop : stop + _MAX_LINES_AFTER] if stop >= request.end_line else []
        after = _fitting(following, Part.AFTER, MAX_PIECES_AFTER)
        code = [piece for line in (*before, *commented, *after) for piece in line]
        path = PurePosixPath(request.path)
        pieces = [Piece(path.suffix[1:] or path.name), *comment, *code, Piece("")]
        shown = Span(start + 1 - len(before), stop + len(after))
        return cls(
            text, Span(start + 1, stop), shown, pieces, range(1 + len(comment), len(pieces) - 1)
        )

    @cached_property
    def texts(self) -> list[str]:
        return [piece.text for piece in self.pieces]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split(NEWLINE)[:-1]

    def start_of(self, line: int) -> int:
        """The first piece of a line, or the nearer end of the code if the line is not shown."""
        starts = [self.code.start, *(n + 1 for n in self.code if self.texts[n] == NEWLINE)]
        return starts[min(max(0, line - self.shown.first), len(starts) - 1)]


def _fitting(lines: Sequence[str], part: Part, room: int) -> list[list[Piece]]:
    """The leading lines that fit whole."""
    kept = []
    for line in lines:
        pieces = list(islice(pieces_of(line + NEWLINE, part), room + 1))
        if (room := room - len(pieces)) < 0:
            break
        kept.append(pieces)
    return kept


def _comment(comment: str) -> Iterator[Piece]:
    opener = ""
    for piece in pieces_of(comment.strip().replace("\r\n", NEWLINE)):
        is_mark = piece.text.startswith("`") or piece.text == '"'
        closes = is_mark and piece.text == opener
        yield piece._replace(part=Part.QUOTED if opener and not closes else Part.PROSE)
        opener = "" if closes else opener or piece.text * is_mark
