"""What became of a suggestion after a push. Pure."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from bot.review.change import Change
from bot.review.markers import Lines, Offer, State, Trace, digest
from models.revise.lines import Span, split_lines

_MAX_MARGIN = 16
_MAX_TRACES = 8
_SAME_PLACE = 4
_BASE, _PRIME = 0x5DEECE66D, 2**48 - 59


class _Text:
    """A file's lines between two sentinels, so that its ends have neighbours too."""

    def __init__(self, text: str) -> None:
        self.lines = ["\0", *(line.rstrip("\r\n") for line in split_lines(text)), "\0"]
        hashes = (zlib.crc32(line.encode(errors="replace")) + 1 for line in self.lines)
        self._prefixes = list(accumulate(hashes, lambda a, b: (a * _BASE + b) % _PRIME, initial=0))

    def window(self, start: int, end: int) -> Lines:
        length = end - start
        hashes = self._hashes(length)
        found = hashes[start]
        return Lines(hash=f"{found:x}", length=length, count=hashes.count(found), rolling=True)

    def count(self, window: Lines) -> int:
        if window.rolling:
            return sum(f"{found:x}" == window.hash for found in self._hashes(window.length))
        starts = range(len(self.lines) - window.length + 1)
        texts = ("\n".join(self.lines[i : i + window.length]) for i in starts)
        return sum(digest(text) == window.hash for text in texts)

    def _hashes(self, length: int) -> list[int]:
        """Of each run of `length` lines, in time that does not grow with `length`."""
        shift = pow(_BASE, length, _PRIME)
        pairs = zip(self._prefixes, self._prefixes[length:], strict=False)
        return [(end - start * shift) % _PRIME for start, end in pairs]


_text = lru_cache(maxsize=4)(_Text)
"""Many suggestions are usually in one file."""


def trace_of(change: Change, path: str = "") -> Trace:
    source, revised = _text(change.source), _text(change.revised)
    old = change.span
    new = Span(old.first, old.last + len(change.new) - len(change.old))
    return Trace(
        old=_telling_lines(source, old, revised),
        new=_telling_lines(revised, new, source),
        path=path,
    )


def traces_of(changes: Iterable[Change], home: str) -> list[Trace]:
    """One for each place, so that a push between two places outdates neither."""
    traces = []
    for change in changes:
        places = change.neighbourhoods(_SAME_PLACE)
        pieces = map(change.only, places) if len(places) <= _MAX_TRACES else [change]
        traces += [trace_of(piece, "" if change.path == home else change.path) for piece in pieces]
    return traces


def identity_of(*changes: Change) -> str:
    return digest("\0".join(f"{change.path}\0{change.revised}" for change in changes))


def state_in(text: str | None, offer: Offer, *, thread_outdated: bool) -> State:
    """Judge by the file at the new head, so that a change made by hand counts as applied too.

    Only the offer's places in its own file count.
    """
    state = combined(state_of(trace, text) for trace in offer.traces if not trace.path)
    return "outdated" if state == "offered" and thread_outdated and offer.one_click else state


def state_of(trace: Trace, text: str | None) -> State:
    if text is None:
        return "outdated"
    now = _text(text)
    if now.count(trace.new) >= trace.new.count:
        return "applied"
    return "offered" if now.count(trace.old) >= trace.old.count else "outdated"


def combined(states: Iterable[State]) -> State:
    """An edit in several places is applied once all are, and outdated as soon as one is."""
    found = set(states)
    worst: Sequence[State] = ("downvoted", "withdrawn", "outdated", "offered", "applied")
    return next((state for state in worst if state in found), "outdated")


def _telling_lines(text: _Text, span: Span, other: _Text) -> Lines:
    """The span's lines, with as many neighbours as it takes to tell this version from the other."""
    margin = 0 if "".join(text.lines[span.first : span.last + 1]).strip() else 1
    while True:
        end = min(span.last + 1 + margin, len(text.lines))
        window = text.window(max(span.first - margin, 0), end)
        if window.count > other.count(window) or margin > _MAX_MARGIN:
            return window
        margin = 2 * margin or 1
