"""Review history: each comment, with the code before it and what the author made of that."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path

from models.errors import NitmendError
from models.revise.adoption import Fate, fate
from models.revise.records import FORMAT_VERSION, REQUEST_FIELDS, request_in, turns_in
from models.revise.request import Request, Turn
from models.tables import Field, Record, read_records
from models.tables.records import quoted

_HISTORY_FIELDS = (
    *REQUEST_FIELDS,
    Field("revised"),
    *(Field(name, required=False) for name in ("date", "merged", "suggestion")),
    *(Field(name, required=False) for name in ("later", "conversation", "unattributed")),
)


@dataclass(frozen=True)
class Example:
    id: str
    request: Request
    revised: str
    """The source with the author's edit for this comment. Equal to it where none is known."""
    date: datetime | None = None
    merged: datetime | None = None
    """When `revised` became known."""
    suggestion: str = ""
    """What became of Nitmend's own suggestion, if any: `applied`, `ignored` or `downvoted`."""
    later: str | None = None
    """The author's later version of the source, with all their edits. Empty if they removed it."""
    conversation: tuple[Turn, ...] = ()
    """The whole thread. It shows what came of the comment, so it is never input."""
    unattributed: str = ""
    """Why `revised` holds no edit, though the code changed."""

    @property
    def outcome(self) -> str:
        """What adoption is judged against."""
        return self.revised if self.later is None else self.later

    def fate(self, revised: str) -> Fate:
        """After a thumbs-down, only the author's very edit counts: that was not the one refused."""
        found = fate(self.request.source, revised, self.outcome)
        return Fate.OTHER if found is Fate.FURTHER and self.suggestion == "downvoted" else found


def read_history(path: Path | str) -> Iterator[Example]:
    for number, record in enumerate(read_records(path, _HISTORY_FIELDS), 1):
        request = request_in(record)
        if record.values.get("revised") is None:
            raise record.error("`revised` has no value. Where nothing changed, repeat the source.")
        # A table cannot tell a removed file from an empty cell, so the reason does.
        has_later = record.get("later") is not None or record.get("unattributed") is not None
        yield Example(
            id=record.text("id") or str(number),
            request=request,
            revised=record.text("revised"),
            date=_date(record, "date"),
            merged=_date(record, "merged"),
            suggestion=record.text("suggestion"),
            later=record.text("later") if has_later else None,
            conversation=turns_in(record, "conversation"),
            unattributed=record.text("unattributed"),
        )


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
        "thread": list(map(asdict, request.thread)),
        "conversation": list(map(asdict, example.conversation)),
        "precedents": list(map(asdict, request.precedents)),
        "changed": request.changed and list(map(astuple, request.changed)),
        "unattributed": example.unattributed or None,
        "source": request.source,
        "revised": example.revised,
        "later": example.later,
    }
    return json.dumps(record).encode() + b"\n"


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
