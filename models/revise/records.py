"""A request as a batch or a history writes it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from models.revise.lines import Span
from models.revise.request import Precedent, Request, Role, Turn
from models.tables import Field, Record, read_records

T = TypeVar("T")

FORMAT_VERSION = 2

REQUEST_FIELDS = (
    Field("id", required=False),
    Field("path", fallbacks=("file", "filename")),
    Field("source", fallbacks=("code",)),
    Field("start_line", fallbacks=("line",)),
    Field("end_line", required=False),
    Field("comment", fallbacks=("body", "text"), required=False),
    *(Field(name, required=False) for name in ("thread", "files", "precedents", "changed")),
    Field("format_version", ("version",), required=False),
)


class _Said(BaseModel):
    by: str | None = None
    body: str


_TURNS = TypeAdapter(list[str | _Said]), "a list of texts, or of objects with `by` and `body`"
_FILES = TypeAdapter(dict[str, str]), "an object that gives each path's text"
_PRECEDENTS = TypeAdapter(list[Precedent]), "a list of objects with `path`, `line` and `comment`"
_CHANGED = TypeAdapter(list[tuple[int, int]]), "a list of pairs, each a first and a last line"
_ROLES: dict[str, Role] = {"author": "author", "outsider": "outsider", "bot": "bot"}


def read_requests(path: Path | str) -> Iterator[tuple[object, Request]]:
    """Each request with its id as the file typed it, or else the number of its record."""
    for number, record in enumerate(read_records(path, REQUEST_FIELDS), 1):
        key = record.get("id")
        typed = key if isinstance(key, int | float) else record.text("id")
        yield number if key is None else typed, request_in(record)


def request_in(record: Record) -> Request:
    if record.get("format_version") is not None:
        version = record.integer("format_version")
        if version > FORMAT_VERSION:
            raise record.error(
                f"format version {version} is newer than {FORMAT_VERSION}. Upgrade Nitmend."
            )
    if "comment" not in record.values and "thread" not in record.values:
        raise record.error("there is no `comment` field. Add or rename one, or give a `thread`.")
    path, source = record.text("path"), record.text("source")
    start = record.integer("start_line")
    end = start if record.get("end_line") is None else record.integer("end_line")
    length = source.count("\n") + (not source.endswith("\n"))
    # Editors show an empty line after the last line feed, so a range may end there.
    if not 1 <= start <= min(end, length) or end > source.count("\n") + 1:
        raise record.error(f"lines {start} to {end} are not within the source's 1 to {length}.")
    files, changed = _nested(record, "files", *_FILES) or {}, _nested(record, "changed", *_CHANGED)
    return Request(
        path,
        source,
        start,
        min(end, length),
        record.text("comment"),
        thread=turns_in(record, "thread"),
        files={name: text for name, text in files.items() if name != path},
        precedents=tuple(_nested(record, "precedents", *_PRECEDENTS) or ()),
        changed=None if changed is None else tuple(Span(*pair) for pair in changed),
    )


def turns_in(record: Record, field: str) -> tuple[Turn, ...]:
    value = record.get(field)
    if isinstance(value, str) and not value.startswith(("[]", '["', "[{")):
        return (Turn("reviewer", record.text(field)),)
    said = (
        _Said(body=s) if isinstance(s, str) else s for s in _nested(record, field, *_TURNS) or ()
    )
    return tuple(Turn(_role(each.by or ""), each.body) for each in said)


def _role(by: str) -> Role:
    """Any other name is a reviewer's."""
    name = by.strip().lower()
    return "bot" if name.endswith("[bot]") else _ROLES.get(name, "reviewer")


def _nested(record: Record, field: str, shape: TypeAdapter[T], expected: str) -> T | None:
    """A table's cell holds it as JSON."""
    value = record.get(field)
    if value is None or value == []:
        return None
    try:
        return (
            shape.validate_json(value) if isinstance(value, str) else shape.validate_python(value)
        )
    except ValidationError:
        raise record.error(f"`{field}` must be {expected}.") from None
