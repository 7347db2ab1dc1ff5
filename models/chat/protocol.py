"""What Nitmend needs from a language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from models.errors import NitmendError

Schema = Mapping[str, Any]
"""A JSON Schema."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Answer:
    text: str
    """Without the model's reasoning."""
    tokens: int
    """Prompt and completion together."""
    log_probability: float | None = None
    """Of the whole completion, where the back end gives it."""


class ModelError(NitmendError):
    """The model gave no usable answer. The message holds no secret and no prompt text."""

    def __init__(self, message: str, *, unavailable: bool, tokens: int = 0) -> None:
        super().__init__(message)
        # True when no other prompt would fare better just now: down, slow, refused, no credit.
        self.unavailable = unavailable
        self.tokens = tokens


class Declined(ModelError):
    """The model, or its provider's filter, would not answer this prompt."""

    def __init__(self, message: str, *, tokens: int = 0) -> None:
        super().__init__(message, unavailable=False, tokens=tokens)


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, schema: Schema | None = None
    ) -> Answer:
        """Return a whole answer, or raise `ModelError`. A cut-off answer is an error.

        A back end that can hold the answer to `schema` does. The caller must still check it.
        """
        ...
