"""One run's account of language-model use."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from models.chat.protocol import Answer, ChatModel, Message, ModelError


@dataclass
class Budget:
    limit: int
    spent_before: int
    spent: int = 0
    failures: list[str] = field(default_factory=list)
    model_down: bool = False
    """Set by a failure that would repeat, so that one run does not wait for it in every thread."""

    @property
    def total(self) -> int:
        return self.spent_before + self.spent

    @property
    def allows_call(self) -> bool:
        return self.total < self.limit and not self.model_down

    def record(self, tokens: int, failure: str | None = None, *, unavailable: bool = False) -> None:
        self.spent += tokens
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

    def complete(self, messages: Sequence[Message], *, max_tokens: int) -> Answer:
        if not self.budget.allows_call:
            raise ModelError("The token budget is spent, or the model is down.", unavailable=True)
        try:
            answer = self.chat.complete(messages, max_tokens=max_tokens)
        except ModelError as error:
            self.budget.record(error.tokens, str(error), unavailable=error.unavailable)
            raise
        self.budget.record(answer.tokens)
        return answer
