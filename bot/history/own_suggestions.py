"""What Nitmend had offered on a merged pull request, read back from its markers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bot.forges.facts import Comment
from bot.forges.protocol import Reactions
from bot.history.facts import PastThread
from bot.review.markers import Marker, Offer


@dataclass(frozen=True)
class _Part:
    comment: Comment
    offer: Offer
    path: str | None


@dataclass(frozen=True)
class OwnSuggestion:
    parts: Sequence[_Part]
    """An edit in several places took a comment for each."""

    def offer_in(self, path: str) -> Offer:
        """All its places in that file, so that one applied part does not pass for the whole."""
        first, *others = [part for part in self.parts if part.path == path] or self.parts
        more = (trace for part in others for trace in part.offer.traces)
        return first.offer.model_copy(update={"further": (*first.offer.further, *more)})

    def was_downvoted(self, pull: object, counts: Callable[[str], bool]) -> bool:
        """A marker holds only what a run saw, and none may have followed the thumbs-down."""
        if any(part.offer.state == "downvoted" for part in self.parts):
            return True
        if not isinstance(pull, Reactions):
            return False
        comments = (part.comment for part in self.parts if part.comment.downvotes != 0)
        return any(counts(account) for each in comments for account in pull.thumbs_down(each))


def own_suggestions(
    threads: Iterable[PastThread], marker_of: Callable[[Comment], Marker | None]
) -> dict[str, OwnSuggestion]:
    """The latest answer to each comment, by that comment's id."""
    editions: dict[tuple[str, int], list[_Part]] = defaultdict(list)
    for thread in threads:
        for comment in thread.comments:
            if (marker := marker_of(comment)) and marker.offer:
                path = thread.place.path if thread.place else None
                editions[marker.to, marker.edition].append(_Part(comment, marker.offer, path))
    return {to: OwnSuggestion(editions[to, edition]) for to, edition in sorted(editions)}
