"""What generating and fine-tuning both need from a prompt."""

from collections.abc import Sequence
from typing import Protocol

from models.chat.protocol import Message
from models.revise.history import Example
from models.revise.request import Candidate, Request

TUNED = "tuned"


class Question(Protocol):
    @property
    def messages(self) -> list[Message]: ...

    @property
    def max_tokens(self) -> int: ...

    def read(self, answer: str) -> list[Candidate]: ...

    def answer_for(self, revised: str) -> str | None:
        """The answer that means `revised`, or None if the change lies outside what is shown."""
        ...

    def guess(self, begun: str) -> str:
        """A cheap guess at how an answer goes on. A right one speeds up a local model."""
        ...


class Prompt(Protocol):
    def ask(self, request: Request, examples: Sequence[Example] = ()) -> Question:
        """Raises `ModelError` for a request that is too large to put."""
        ...
