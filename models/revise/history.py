"""Review history: each comment, with the code before it and what the author made of that."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from models.errors import NitmendError
from models.revise.request import Request, Turn
from models.tables import Field, Record, read_records
from models.tables.records import quoted

FORMAT_VERSION = 1

_REQUEST_FIELDS = (
    Field("id", required=False),
    Field("path", fallbacks=("file", "filename")),
    Field("source", fallbacks=("code",)),
    Field("start_line", fallbacks=("line",)),
    Field("end_line", required=False),
    Field("comment", fallbacks=("body", "text")),
    Field("thread", required=False),
    Field("format_version", ("version",), required=False),
)
_HISTORY_FIELDS = (
    *_REQUEST_FIELDS,
    Field("revised"),
    *(Field(name, required=False) for name in ("date", "merged", "suggestion")),
)


@dataclass(frozen=True)
class Example:
    id: str
    request: Request
    revised: str
    """The whole source as the author left it. Equal to the source where nothing changed."""
    date: datetime | None = None
    merged: datetime | None = None
    """When `revised` became known."""
    suggestion: str = ""
    """What became of Nitmend's own suggestion, if it made one: `applied` or `ignored`."""


def read_requests(path: Path | str) -> Iterator[tuple[object, Request]]:
    """Each request with its id as the file typed it, or else the number of its record."""
    for number, record in enumerate(read_records(path, _REQUEST_FIELDS), 1):
        key = record.get("id")
        typed = key if isinstance(key, int | float) else record.text("id")
        yield number if key is None else typed, _request(record)


def read_history(path: Path | str) -> Iterator[Example]:
    for number, record in enumerate(read_records(path, _HISTORY_FIELDS), 1):
        request = _request(record)
        if record.values.get("revised") is None:
            raise record.error("`revised` has no value. Where nothing changed, repeat the source.")
        key = record.text("id") or str(number)
        dates = _date(record, "date"), _date(record, "merged")
        yield Example(key, request, record.text("revised"), *dates, record.text("suggestion"))


def in_date_order(examples: Iterable[Example]) -> list[Example]:
    """Oldest first. An example with no date stays behind the one before it in the file."""
    dated, date = [], datetime.min.replace(tzinfo=UTC)
    for example in examples:
        date = example.date or date
        dated.append((date, example))
    return [example for _, example in sorted(dated, key=lambda pair: pair[0])]


def append_history(path: Path, examples: Iterable[Example]) -> None:
    try:
        with path.open("a+b") as stream:
            if stream.tell():
                stream.seek(-1, 2)
                if stream.read(1) != b"\n":  # An editor dropped it.
                    stream.write(b"\n")
            stream.writelines(_line(example) for example in examples)
    except OSError as error:
        raise NitmendError(f"Cannot write {path}: {error.strerror}.") from error


def _line(example: Example) -> bytes:
    request = example.request
    record = {
        "format_version": FORMAT_VERSION,
        "id": example.id,
        "date": example.date and example.date.isoformat(),
        "merged": example.merged and example.merged.isoformat(),
        "suggestion": example.suggestion or None,
        "path": request.path,
        "start_line": request.start_line,
        "end_line": request.end_line,
        "comment": request.comment,
        "thread": [turn.body for turn in request.thread],
        "source": request.source,
        "revised": example.revised,
    }
    return json.dumps(record).encode() + b"\n"


def _request(record: Record) -> Request:
    if record.get("format_version") is not None:
        version = record.integer("format_version")
        if version > FORMAT_VERSION:
            raise record.error(
                f"format version {version} is newer than {FORMAT_VERSION}. Upgrade Nitmend."
            )
    source = record.text("source")
    start = record.integer("start_line")
    end = start if record.get("end_line") is None else record.integer("end_line")
    length = source.count("\n") + (not source.endswith("\n"))
    # Editors show an empty line after the last line feed, so a range may end there.
    if not 1 <= start <= min(end, length) or end > source.count("\n") + 1:
        raise record.error(f"lines {start} to {end} are not within the source's 1 to {length}.")
    comment = record.text("comment")
    return Request(record.text("path"), source, start, min(end, length), comment, _thread(record))


def _thread(record: Record) -> tuple[Turn, ...]:
    thread = record.get("thread") or []
    if not isinstance(thread, list):
        return (Turn("reviewer", record.text("thread")),)
    if not all(isinstance(comment, str) for comment in thread):
        raise record.error("`thread` must be a list of texts.")
    return tuple(Turn("reviewer", body) for body in thread)


def _date(record: Record, field: str) -> datetime | None:
    written = record.text(field).strip()
    if not written:
        return None
    try:
        date = datetime.fromisoformat(written)
    except ValueError as error:
        problem = f"cannot read the date {quoted(written)}. Write it as 2024-01-31T09:30:00Z."
        raise record.error(problem) from error
    return date if date.tzinfo else date.replace(tzinfo=UTC)
