"""Telling that a suggestion was taken along with other edits of the same or neighbouring lines."""

from bot.apply.combining import Combiner
from bot.apply.reading import blocks_in, hunks_in, located
from bot.apply.suggestions import OpenSuggestion, Splice, bare_lines
from bot.review.files import Files
from bot.review.offers import Posted
from models.revise.lines import Span


def is_absorbed(part: Posted, text: str, files: Files, head: str) -> bool:
    """Whether the head has every change that `text` offered, as `nitmend apply` would judge."""
    offer, thread = part.marker.offer, part.thread
    if not (offer and offer.made_on and thread):
        return False

    def lines(path: str, commit: str) -> list[str]:
        return bare_lines(files.text(path, commit) or "")

    home = thread.anchor.path
    if offer.span:
        found: list[Splice | None] = [
            Splice(home, Span(*offer.span), block.lines) for block in blocks_in(text)[:1]
        ]
    else:
        found = [located(hunk, lines(hunk.path, offer.made_on)) for hunk in hunks_in(text, home)]
    splices = tuple(filter(None, found))
    if not splices or len(splices) < len(found):
        return False
    whole = OpenSuggestion("", home, 0, "", "", part.comment.created, splices)
    return all(
        (now := lines(path, head))
        and Combiner(path, lines(path, offer.made_on), now, [whole]).holds(whole, ())
        for path in whole.paths
    )
