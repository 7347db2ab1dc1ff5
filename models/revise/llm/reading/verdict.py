"""Reading the JSON object that a model answers with."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ValidationError

from models.chat.protocol import Schema

MAX_ANSWER_CHARACTERS = 200_000
_MAX_OPENINGS = 300
_MAX_SUMMARY_CHARACTERS = 120
_OPENING = re.compile(r'\{\s*"')
_NOT_PLAIN = re.compile(
    r"://|www\.|[<>]|\]\(|\bGH-\d|(?<!\w)[#!]\d|^/|::[\w-]+( |::)", re.IGNORECASE
)
_DECODER = json.JSONDecoder(strict=False)


def _closed(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_TEXT = {"type": "string"}
# A model writes the fields in this order, so it judges an edit that it has already written.
SCHEMA = _closed(
    summary=_TEXT,
    verdict={"type": "string", "enum": ["edit", "no_change", "needs_author"]},
    edits={
        "type": "array",
        "items": _closed(path=_TEXT, line={"type": "integer"}, old=_TEXT, new=_TEXT),
    },
    confidence={"type": "number"},
)


def _word(value: Any) -> Any:
    return re.sub(r"[ -]", "_", value.strip().lower()) if isinstance(value, str) else value


def _chance(value: Any) -> float | None:
    """None for anything that is not a share or a percentage."""
    try:
        number = float(str(value).removesuffix("%"))
    except ValueError:
        return None
    return number if 0 <= number <= 1 else number / 100 if 10 < number <= 100 else None


def _phrase(value: Any) -> str:
    """The summary goes into a reply. One that is more than a few plain words is dropped."""
    text = " ".join(value.replace("`", "").split()).rstrip(".") if isinstance(value, str) else ""
    plain = len(text) <= _MAX_SUMMARY_CHARACTERS and text.isprintable() and "@" not in text
    if not plain or _NOT_PLAIN.search(text):
        return ""
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+s ", text) else text


class Replacement(BaseModel, frozen=True):
    path: str | None = None
    line: int | None = None
    old: str
    new: Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class Verdict(BaseModel, frozen=True):
    verdict: Annotated[Literal["edit", "no_change", "needs_author"], BeforeValidator(_word)]
    summary: Annotated[str, BeforeValidator(_phrase)] = ""
    confidence: Annotated[float | None, BeforeValidator(_chance)] = None
    edits: Annotated[list[Replacement], BeforeValidator(lambda value: value or [])] = []


def read_verdict(answer: str) -> Verdict | None:
    """The object may be fenced, or stand among prose. Of several, the last one counts."""
    found = None
    for fields in _objects(answer) if len(answer) <= MAX_ANSWER_CHARACTERS else ():
        if "verdict" in fields:
            found = None
            declined = _word(fields["verdict"]) != "edit"
            with suppress(ValidationError):
                found = Verdict.model_validate(fields | {"edits": []} if declined else fields)
    return found


def attempts_verdict(answer: str) -> bool:
    """Whether the answer is the object, or the remains of one."""
    return (
        re.search(r"""verdict["']?\s*:\s*["']?(edit|no_change|needs_author)""", answer) is not None
    )


def _objects(text: str) -> Iterator[dict[str, Any]]:
    end = 0
    for opening in islice(_OPENING.finditer(text), _MAX_OPENINGS):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                fields, end = _DECODER.raw_decode(text, opening.start())
                yield fields
