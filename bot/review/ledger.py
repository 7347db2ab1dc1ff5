"""The memory that a run is making: what it has settled about each comment."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.forges.facts import Comment
from bot.review.memory import LASTING, Memory, Seen
from bot.review.reasons import Reason
from bot.review.verdicts import Skip
from models.tone.verdict import SENTIMENTS, Sentiment

_STILL_TO_DO = (Reason.MODEL_FAILED, Reason.NOT_POSTED, Reason.OUTDATED, Reason.FAULT)
_STANDING = (Reason.ANSWERED, Reason.BACKLOG, Reason.REFUSED)


class Ledger:
    def __init__(self, memory: Memory, comments: Sequence[Comment]) -> None:
        self._earlier = memory
        self.seen = {comment: memory.recall(comment) or self._new(comment) for comment in comments}

    @property
    def unread(self) -> list[Comment]:
        return [comment for comment, seen in self.seen.items() if seen.sentiment is None]

    @property
    def sentiments(self) -> dict[Sentiment, int]:
        found = [seen.sentiment for seen in self.seen.values()]
        return {sentiment: found.count(sentiment) for sentiment in SENTIMENTS}

    def note_tone(self, comment: Comment, sentiment: Sentiment | None) -> None:
        self.seen[comment] = replace(self.seen[comment], sentiment=sentiment)

    def note_alert(self, comment: Comment) -> None:
        self.seen[comment] = replace(self.seen[comment], alerted=True)

    def note_skip(self, skip: Skip) -> None:
        if (seen := self.seen.get(skip.comment)) is None:
            return
        if skip.reason in LASTING:
            self.seen[skip.comment] = replace(seen, outcome=skip.reason)
        elif skip.reason in _STILL_TO_DO and seen.outcome not in _STANDING:
            # An older verdict on this thread must not stand in for the one that is owed.
            self.seen[skip.comment] = replace(seen, outcome=None)

    def memory(self, tokens: int, head: str, answered: Collection[str]) -> Memory:
        seen = (
            (comment, replace(seen, outcome=Reason.ANSWERED) if comment.id in answered else seen)
            for comment, seen in self.seen.items()
        )
        return Memory.of(tokens, head, seen)

    def memory_after_failure(self, tokens: int, finished: Collection[Comment]) -> Memory:
        """The earlier memory, with the tokens spent and the comments that need nothing more."""
        new = Memory.of(tokens, "", ((c, self.seen[c]) for c in finished if c in self.seen))
        entries = {**self._earlier.entries, **new.entries}
        return replace(self._earlier, tokens=tokens, entries=entries)

    def _new(self, comment: Comment) -> Seen:
        earlier = self._earlier.of_any_version(comment)
        return Seen(None, alerted=earlier is not None and earlier.alerted)
