"""What became of a suggestion after a push. Pure."""

from collections.abc import Sequence

from bot.review.markers import Lines, Offer, State, digest
from bot.review.placement import Change
from models.revise.lines import Span, split_lines


def offer_of(change: Change, *, one_click: bool, in_thread: bool) -> Offer:
    source, revised = _comparable(change.source), _comparable(change.revised)
    old = change.span
    new = Span(old.first, old.last + len(revised) - len(source))
    return Offer(
        old=_telling_lines(source, old),
        new=_telling_lines(revised, new),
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


def _telling_lines(lines: list[str], span: Span) -> Lines:
    """The span's lines or, where they are blank or none, those with their two neighbours."""
    window = lines[span.first : span.last + 1]
    if not "".join(window).strip():
        window = lines[span.first - 1 : span.last + 2]
    hashed = digest("\n".join(window))
    return Lines(hash=hashed, length=len(window), count=_count(lines, hashed, len(window)))


def _count(lines: Sequence[str], hashed: str, length: int) -> int:
    starts = range(len(lines) - length + 1)
    return sum(digest("\n".join(lines[i : i + length])) == hashed for i in starts)
