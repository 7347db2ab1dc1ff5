"""The part of an endpoint's response that we use. The client itself validates nothing."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from models.chat.protocol import Message
from models.chat.reasoning import OPENING


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Part | str] | None = None
    refusal: str | None = None
    reasoning: object = None
    reasoning_content: object = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def finish_reason(self) -> str | None:
        reason = self.choices[0].finish_reason
        return "length" if reason in ("model_length", "max_tokens", "MAX_TOKENS") else reason

    @property
    def _message(self) -> _Message:
        return self.choices[0].message or _Message()

    @property
    def _parts(self) -> list[_Part]:
        content = self._message.content or []
        parts = content if isinstance(content, list) else [content]
        return [_Part(text=part) if isinstance(part, str) else part for part in parts]

    @property
    def text(self) -> str:
        return "".join(p.text or "" for p in self._parts if p.type in ("text", "output_text"))

    @property
    def refused(self) -> bool:
        return bool(self._message.refusal) or any(p.type == "refusal" for p in self._parts)

    @property
    def reasoned(self) -> bool:
        details = self.usage and self.usage.completion_tokens_details
        return bool(
            (details and details.reasoning_tokens)
            or self._message.reasoning
            or self._message.reasoning_content
            or any(part.type in ("thinking", "reasoning") for part in self._parts)
            or OPENING.match(self.text)
        )

    def tokens(self, messages: Sequence[Message]) -> int:
        if self.usage and self.usage.total_tokens and self.usage.total_tokens > 0:
            return self.usage.total_tokens
        # A budget must hold even where the server counts nothing.
        return (sum(len(message.content) for message in messages) + len(self.text)) // 3
