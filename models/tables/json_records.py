"""JSON lines, and JSON documents that hold a list of records."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from models.tables import limits
from models.tables.records import Field, Record, TableError, find_columns, missing_fields, quoted

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


def json_records(lines: Iterator[str], name: str, fields: Sequence[Field]) -> Iterator[Record]:
    columns: dict[str, int] = {}
    known_keys = None
    for line, value in _values(lines, name):
        for place, item in _items(value, f"{name}, line {line}", fields):
            if not isinstance(item, dict):
                raise TableError(f"{place}: a record must be an object, not {quoted(item)}.")
            if (keys := list(item)) != known_keys:
                known_keys, columns = keys, find_columns(keys, fields, place)
            yield Record(place, line, {field: item[keys[at]] for field, at in columns.items()})


def _items(value: Any, place: str, fields: Sequence[Field]) -> list[tuple[str, Any]]:
    """An export often wraps its records, as in {"total": 2, "items": [...]}."""
    if isinstance(value, dict):
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) == 1 and missing_fields(list(value), fields):
            return [(f"{place}, item {index}", item) for index, item in enumerate(lists[0], 1)]
    return [(place, value)]


def _values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    """Stream while each line is an object. If the first is not, the file is one document."""
    streaming = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if streaming or (line.lstrip().startswith("{") and line.rstrip().endswith("}")):
            streaming = True
            yield from _Document(line.rstrip(), name, number).values()
        else:
            yield from _Document(_joined(chain([line], lines), name), name, number).values()


def _joined(lines: Iterable[str], name: str) -> str:
    parts, size, limit = [], 0, limits.JSON_DOCUMENT_CHARACTERS
    for line in lines:
        size += len(line)
        if size > limit:
            raise TableError(f"{name} is over the limit of {limit:,} characters. Use JSON lines.")
        parts.append(line)
    return "".join(parts)


class _Document:
    """Decodes an array an element at a time, to know the line of each."""

    def __init__(self, text: str, name: str, first_line: int) -> None:
        self._text, self._name = text, name
        self._at, self._line = 0, first_line

    def values(self) -> Iterator[tuple[int, Any]]:
        # `gh api --paginate` writes one array after another, and `jq` one object after another.
        while self._next_character():
            if not self._accept("["):
                yield self._value()
            elif not self._accept("]"):
                yield self._value()
                while self._accept(","):
                    yield self._value()
                if not self._accept("]"):
                    raise self._invalid("Expecting ',' or ']'")

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._at, position)
        self._at = position

    def _next_character(self) -> str:
        space = _SPACE.match(self._text, self._at)
        self._move_to(space.end() if space else self._at)
        return self._text[self._at : self._at + 1]

    def _accept(self, character: str) -> bool:
        found = self._next_character() == character
        self._at += found
        return found

    def _value(self) -> tuple[int, Any]:
        self._next_character()
        line = self._line
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            self._move_to(error.pos)
            raise self._invalid(error.msg.removesuffix(" at")) from error
        except (RecursionError, ValueError) as error:
            raise self._invalid("Too deep a nesting, or too long a number") from error
        self._move_to(end)
        return line, value

    def _invalid(self, why: str) -> TableError:
        return TableError(f"{self._name}, line {self._line}: not valid JSON. {why}.")
