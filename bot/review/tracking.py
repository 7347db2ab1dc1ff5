"""What became of a suggestion after a push. Pure."""

from collections.abc import Sequence

from bot.review.markers import Lines, Offer, State, digest
from bot.review.placement import Change
from models.revise.lines import Span, split_lines

_MAX_MARGIN = 16


def offer_of(change: Change, *, one_click: bool, in_thread: bool) -> Offer:
    source, revised = _comparable(change.source), _comparable(change.revised)
    old = change.span
    new = Span(old.first, old.last + len(revised) - len(source))
    return Offer(
        old=_telling_lines(source, old, revised),
        new=_telling_lines(revised, new, source),
        change=identity_of(change),
        one_click=one_click,
        in_thread=in_thread,
    )


def identity_of(change: Change) -> str:
    return digest(f"{change.path}\0{change.revised}")


def state_in(text: str | None, offer: Offer, *, thread_outdated: bool) -> State:
    """Judge by the file at the new head, so that a change made by hand counts as applied too."""
    if text is None:
        return "outdated"
    lines = _comparable(text)
    if _count(lines, offer.new.hash, offer.new.length) >= offer.new.count:
        return "applied"
    replaced = _count(lines, offer.old.hash, offer.old.length) < offer.old.count
    return "outdated" if replaced or (thread_outdated and offer.one_click) else "offered"


def _comparable(text: str) -> list[str]:
    """The lines between two sentinels, so that a file's ends have neighbours too."""
    return ["\0", *(line.rstrip("\r\n") for line in split_lines(text)), "\0"]


def _telling_lines(lines: list[str], span: Span, other: list[str]) -> Lines:
    """The span's lines, with as many neighbours as it takes to tell this version from the other."""
    margin = 0 if "".join(lines[span.first : span.last + 1]).strip() else 1
    while True:
        window = lines[max(span.first - margin, 0) : span.last + 1 + margin]
        hashed, length = digest("\n".join(window)), len(window)
        count = _count(lines, hashed, length)
        if count > _count(other, hashed, length) or margin > _MAX_MARGIN:
            return Lines(hash=hashed, length=length, count=count)
        margin = 2 * margin or 1


def _count(lines: Sequence[str], hashed: str, length: int) -> int:
    starts = range(len(lines) - length + 1)
    return sum(digest("\n".join(lines[i : i + length])) == hashed for i in starts)
