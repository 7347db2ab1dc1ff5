"""One run's account of language-model use."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from models.chat.protocol import Answer, ChatModel, Message, ModelError, Schema

_USUAL_COST = 4000
"""What a turn is expected to cost at most, in tokens, until a dearer one is seen."""


@dataclass
class Budget:
    """Safe to share between threads."""

    limit: int
    spent_before: int
    spent: int = 0
    failures: list[str] = field(default_factory=list)
    model_down: bool = False
    """Set by a failure that would repeat, so that one run does not wait for it in every thread."""
    _turns: int = field(default=0, init=False, repr=False)
    _dearest: int = field(default=_USUAL_COST, init=False, repr=False)
    _changed: threading.Condition = field(
        default_factory=threading.Condition, init=False, repr=False, compare=False
    )

    @property
    def total(self) -> int:
        return self.spent_before + self.spent

    @property
    def allows_call(self) -> bool:
        return self.total < self.limit and not self.model_down

    @contextmanager
    def turn(self) -> Iterator[int]:
        """The tokens that one caller may spend: 0 if it must not call. `record` them inside.

        It waits while the turns under way could use the budget up, so that concurrent callers
        overshoot it no more than callers in a row would.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._unclaimed > 0 or not self.allows_call)
            tokens = self._unclaimed if self.allows_call else 0
            self._turns += 1
        try:
            yield tokens
        finally:
            with self._changed:
                self._turns -= 1
                self._changed.notify_all()

    @property
    def _unclaimed(self) -> int:
        return self.limit - self.total - self._turns * self._dearest

    def record(self, tokens: int, failure: str | None = None, *, unavailable: bool = False) -> None:
        with self._changed:
            self.spent += tokens
            self._dearest = max(self._dearest, tokens)
            self.model_down |= unavailable
            if failure and failure not in self.failures:
                self.failures.append(failure)


@dataclass(frozen=True)
class MeteredChat:
    chat: ChatModel
    budget: Budget

    @property
    def name(self) -> str:
        return self.chat.name

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, schema: Schema | None = None
    ) -> Answer:
        with self.budget.turn() as tokens_left:
            if not tokens_left:
                raise ModelError(
                    "The token budget is spent, or the model is down.", unavailable=True
                )
            try:
                answer = self.chat.complete(messages, max_tokens=max_tokens, schema=schema)
            except ModelError as error:
                self.budget.record(error.tokens, str(error), unavailable=error.unavailable)
                raise
            self.budget.record(answer.tokens)
            return answer
