"""The history file, and the journal beside it that makes `learn` incremental."""

import json
import os
from collections import deque
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from models.errors import NitmendError
from models.revise.history import Example, append_history, read_history

FORMAT_VERSION = 1
_OUR_START = '{"format_version"'
_OTHER_FORMATS = (".csv", ".tsv", ".xlsx")


class _Entry(BaseModel):
    format_version: int
    scope: str
    """The repository, and the options that decide which rows a pull request gives."""
    rows: int
    """In the history, after this step."""
    pull: int | None = None
    complete_until: AwareDatetime | None = None


class Store:
    """Both files are only added to: rows first, so that a crash at any point loses nothing."""

    def __init__(self, path: Path, scope: str) -> None:
        self._path, self._scope = path, scope
        self._journal = path.with_name(path.name + ".journal")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._ids, entries = self._recover()
        except OSError as error:
            raise NitmendError(f"Cannot use {error.filename}: {error.strerror}.") from error
        ours = [entry for entry in entries if entry.scope == scope]
        self.done = {entry.pull for entry in ours if entry.pull is not None}
        marks = (entry.complete_until for entry in ours if entry.complete_until)
        self.complete_until = max(marks, default=None)
        """Every merged pull request that was last updated before this is done."""

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, pull: int, examples: Sequence[Example]) -> list[Example]:
        """Return the examples that were new."""
        new = [example for example in examples if example.id not in self._ids]
        append_history(self._path, new)
        self._ids.update(example.id for example in new)
        self._note(pull=pull)
        return new

    def mark_complete(self, until: datetime) -> None:
        if until != self.complete_until:
            self._note(complete_until=until)

    def _note(self, pull: int | None = None, complete_until: datetime | None = None) -> None:
        entry = _Entry(
            format_version=FORMAT_VERSION,
            scope=self._scope,
            rows=len(self),
            pull=pull,
            complete_until=complete_until,
        )
        try:
            with self._journal.open("a", encoding="utf-8") as journal:
                journal.write(entry.model_dump_json(exclude_none=True) + "\n")
        except OSError as error:
            raise NitmendError(f"Cannot write {self._journal}: {error.strerror}.") from error

    def _recover(self) -> tuple[set[str], list[_Entry]]:
        """The rows' ids, and the journal."""
        ids: set[str] = set()
        if self._path.suffix.lower() in _OTHER_FORMATS or not _is_json_lines(self._path):
            raise NitmendError(f"{self._path} is not JSON lines. Give --out a .jsonl file.")
        if self._path.exists():
            _mend_last_line(self._path)
            ids = {example.id for example in read_history(self._path)}
        if not self._journal.exists():
            return ids, []
        _mend_last_line(self._journal)
        entries = [self._entry(line) for line in self._journal.read_bytes().splitlines() if line]
        if not ids and any(entry.rows for entry in entries):
            self._journal.unlink()  # The history was deleted, to start afresh.
            return ids, []
        return ids, entries

    def _entry(self, line: bytes) -> _Entry:
        try:
            if json.loads(line)["format_version"] > FORMAT_VERSION:
                raise NitmendError(f"A newer Nitmend wrote {self._journal}. Upgrade this one.")
            return _Entry.model_validate_json(line)
        except (ValueError, KeyError, TypeError, ValidationError):
            raise NitmendError(
                f"{self._journal} is damaged. Delete it: the history loses nothing."
            ) from None


def _is_json_lines(path: Path) -> bool:
    if not path.exists():
        return True
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        first = next(filter(None, map(str.strip, lines)), "")
    return _could_be_ours(first) or (first.startswith("{") and first.endswith("}"))


def _mend_last_line(path: Path) -> None:
    """A run that is killed, or fills the disk, may leave part of a line."""
    with path.open("rb") as lines:
        last = b"".join(deque(lines, maxlen=1))
    if not last or last.endswith(b"\n") or not _could_be_ours(last.decode(errors="replace")):
        return
    try:
        json.loads(last)
    except ValueError:
        os.truncate(path, path.stat().st_size - len(last))
    else:
        with path.open("ab") as stream:
            stream.write(b"\n")


def _could_be_ours(line: str) -> bool:
    return line != "{" and _OUR_START.startswith(line[: len(_OUR_START)])
