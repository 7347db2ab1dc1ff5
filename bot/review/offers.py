"""Our answers on a pull request, read back from their markers. Pure."""

from collections import defaultdict
from dataclasses import dataclass

from bot.forges.facts import Comment, PullRequest, Thread
from bot.review.markers import Marker, State, marked
from bot.review.tracking import combined


@dataclass(frozen=True)
class Posted:
    comment: Comment
    marker: Marker
    thread: Thread | None
    """None in the conversation, and for a thread that this run has just started."""

    @property
    def state(self) -> State | None:
        return self.marker.offer.state if self.marker.offer else None


@dataclass(frozen=True)
class Answer:
    """What we said to one comment. An edit in several places has a part in each."""

    parts: tuple[Posted, ...]
    """In order, and never empty."""

    @property
    def marker(self) -> Marker:
        return self.parts[0].marker

    @property
    def is_whole(self) -> bool:
        return len(self.parts) == self.marker.parts

    @property
    def state(self) -> State | None:
        """None for an answer that suggests nothing."""
        states = [part.state for part in self.parts if part.state]
        return combined(states) if states else None

    @property
    def is_open(self) -> bool:
        """It is on offer. Some of its parts may be applied already."""
        return self.is_whole and self.state == "offered"


def answers_in(pull: PullRequest) -> dict[str, Answer]:
    """By the id of the comment that each answers: the latest edition that was posted whole."""
    return {
        to: max(editions, key=lambda answer: (answer.is_whole, answer.marker.edition))
        for to, editions in editions_in(pull).items()
    }


def editions_in(pull: PullRequest) -> dict[str, list[Answer]]:
    """A comment has more than one only where a run died while it replaced an answer."""
    threads = {comment.id: thread for thread in pull.threads for comment in thread.comments}
    found: dict[tuple[str, int], dict[int, Posted]] = defaultdict(dict)
    for comment, marker in marked(sorted(pull.comments, key=lambda c: c.created)):
        if marker.kind == "answer":
            posted = Posted(comment, marker, threads.get(comment.id))
            found[marker.to, marker.edition].setdefault(marker.part, posted)
    editions = defaultdict(list)
    for (to, _), parts in found.items():
        editions[to].append(Answer(tuple(parts[number] for number in sorted(parts))))
    return dict(editions)
