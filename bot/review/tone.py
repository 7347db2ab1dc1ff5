"""The tone of the comments that are new since the last run."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.forges.facts import Comment
from bot.review.budget import Budget, MeteredChat
from bot.review.guard import guarded
from bot.review.reasons import Reason
from bot.toolkit import Toolkit
from models.chat.protocol import ModelError
from models.tone.verdict import Tone, ToneClassifier

SECONDS_FOR_OTHERS = 1.5
"""In one run, for comments by people not known to be writers. The rest waits for the next run."""
MAX_CHARACTERS = 6_000
"""Of a longer comment, the start and the end are read."""

_SECONDS_A_BATCH = 60
_COST_OF_A_COMMENT = 60
"""Beside its text, as a number of characters."""


@dataclass(frozen=True)
class ToneReader:
    toolkit: Toolkit
    budget: Budget
    is_known_writer: Callable[[Comment], bool]
    is_writer: Callable[[Comment], bool]
    """This one may cost a request."""

    def read(self, comments: Sequence[Comment]) -> dict[str, Tone | None]:
        """By comment id, for those that there was time for. None where the reading failed."""
        if not comments:
            return {}
        tones = self._prompted(comments)
        asks_model = self.toolkit.tone_asks_model and self.toolkit.chat
        classifier = self.toolkit.shipped_classifier if asks_model else self.toolkit.classifier()
        rest = sorted((c for c in comments if c.id not in tones), key=lambda c: len(c.body))
        for batch in _batches([c for c in rest if self.is_known_writer(c)]):
            tones |= _classified(classifier, batch)
        deadline = None
        for batch in _batches([c for c in rest if c.id not in tones]):
            if deadline and time.monotonic() > deadline:
                break
            tones |= _classified(classifier, batch)
            # From here, since the first batch may have had to load the model.
            deadline = deadline or time.monotonic() + SECONDS_FOR_OTHERS
        return tones

    def _prompted(self, comments: Sequence[Comment]) -> dict[str, Tone | None]:
        """Only writers' comments reach a prompted classifier, and within the budget."""
        tones: dict[str, Tone | None] = {}
        if self.toolkit.tone_asks_model and self.toolkit.chat:
            prompted = self.toolkit.classifier(MeteredChat(self.toolkit.chat, self.budget))
            for comment in comments:
                with suppress(ModelError):  # The budget records it, and the run reports it.
                    if self.budget.allows_call and self.is_writer(comment):
                        tones |= _classified(prompted, [comment], seconds=None)
        return tones


def _classified(
    classifier: ToneClassifier, batch: Sequence[Comment], seconds: float | None = _SECONDS_A_BATCH
) -> dict[str, Tone | None]:
    texts = [_shortened(comment.body) for comment in batch]
    tones = guarded(partial(classifier.classify, texts), batch[0].url, seconds)
    if not isinstance(tones, Reason):
        return {comment.id: tone for comment, tone in zip(batch, tones, strict=True)}
    if len(batch) == 1:
        return {batch[0].id: None}
    return {c.id: _classified(classifier, [c], seconds)[c.id] for c in batch}


def _batches(comments: Sequence[Comment]) -> Iterator[list[Comment]]:
    batch: list[Comment] = []
    size = 0
    for comment in comments:
        cost = len(comment.body) + _COST_OF_A_COMMENT
        if batch and size + cost > MAX_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(comment)
        size += cost
    if batch:
        yield batch


def _shortened(body: str) -> str:
    """The end stays inside the code fence or the quote that it was in."""
    if len(body) <= MAX_CHARACTERS:
        return body
    half = MAX_CHARACTERS // 2
    start, middle, end = body[:half], body[half:-half], body[-half:]
    fence = "```\n" * (middle.count("```") % 2)
    quote = "> " * body[:-half].rpartition("\n")[2].startswith(">")
    return f"{start}\n\n{fence}{quote}{end}"
