"""What one server accepts. "OpenAI-compatible" leaves much open, so it is learned by asking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from models.chat.protocol import Message, Schema

# Ollama and llama-cpp-python ignore the newer name in silence. A server that wants it says so.
_LIMITS = ("max_tokens", "max_completion_tokens")
_FORMATS = ("json_schema", "json_object")


@dataclass(frozen=True)
class Dialect:
    refused: frozenset[str] = frozenset()

    @classmethod
    def first_try(cls, base_url: str | None) -> Self:
        return cls() if base_url else cls(frozenset({"max_tokens"}))

    def merged(self, other: "Dialect") -> "Dialect":
        return Dialect(self.refused | other.refused)

    def fields(
        self, messages: Sequence[Message], limit: int, schema: Schema | None
    ) -> dict[str, Any]:
        """Those of a request, but for the model's name."""
        fields: dict[str, Any] = {"messages": self._turns(messages)}
        if "temperature" not in self.refused:
            fields["temperature"] = 0
        if name := self._first_of(_LIMITS):
            fields[name] = limit
        if schema and (form := self._first_of(_FORMATS)):
            described = {form: {"name": "answer", "strict": True, "schema": schema}}
            fields["response_format"] = {"type": form} | (described if form == _FORMATS[0] else {})
        return fields

    def after(self, complaint: str, sent: Mapping[str, Any]) -> "Dialect | None":
        """The next thing to try when the server has refused `sent`, if anything is left."""
        named = {name for name in ("temperature", *_LIMITS) if name in sent and name in complaint}
        if "system" in complaint and sent["messages"][0]["role"] == "system":
            named.add("system")
        if "response_format" in sent and ("response_format" in complaint or not named):
            # Some servers name no parameter, and some echo them all. This is the likeliest.
            named = {sent["response_format"]["type"]}
        return Dialect(self.refused | named) if named - self.refused else None

    def _first_of(self, names: Sequence[str]) -> str | None:
        return next((name for name in names if name not in self.refused), None)

    def _turns(self, messages: Sequence[Message]) -> list[dict[str, str]]:
        if "system" in self.refused and len(messages) > 1 and messages[0].role == "system":
            opening = Message("user", f"{messages[0].content}\n\n{messages[1].content}")
            messages = [opening, *messages[2:]]
        # A lone surrogate, which JSON input can carry, cannot be sent.
        return [
            {"role": message.role, "content": message.content.encode(errors="replace").decode()}
            for message in messages
        ]
