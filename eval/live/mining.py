"""A project's threads, mined once. The cache names each file, and the mirror keeps its text."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.history.gerrit.changes import merged_changes, metas
from bot.history.gerrit.git import Repository
from bot.history.gerrit.patch_sets import PatchSets
from bot.history.gerrit.threads import answering_version, threads_of, turn
from eval.runs.files import write_whole
from models.revise.lines import split_lines
from models.revise.request import Turn

FORMAT_VERSION = 2


class Row(NamedTuple):
    change: int
    uuid: str
    reviewer: int
    written: datetime
    commit: str
    path: str
    start_line: int
    end_line: int
    comment: str
    commented: str
    replies: tuple[Turn, ...]
    later_commit: str


_ROWS = TypeAdapter(list[Row])


def cached_rows(project: str, repository: Repository, cache: Path, until: datetime) -> list[Row]:
    """By change, and then in the order in which the threads were opened."""
    path = cache / f"{project.replace('/', '+')}.{until:%Y-%m-%d}.v{FORMAT_VERSION}.json"
    if not path.exists():
        rows = sorted(_mine(repository, until), key=lambda row: row.change)
        write_whole(path, _ROWS.dump_json(rows))
    return _ROWS.validate_json(path.read_bytes())


def _mine(repository: Repository, until: datetime) -> Iterator[Row]:
    files = PatchSets(repository)
    for change in merged_changes(repository, metas(repository)):
        if change.merged >= until:
            continue
        for thread in threads_of(change):
            first, span = thread.opening, thread.opening.span
            if span is None or turn(first, change).by != "reviewer":
                continue
            commented = span.of(split_lines(files.text(first.commit, first.path) or ""))
            later, path = answering_version(files, change, first.commit, first.path, span)
            # The yardstick leaves out a thread whose file was then removed or renamed.
            if len(commented) == len(span) and path == first.path and files.text(later, path):
                yield Row(
                    *(change.number, first.uuid, first.author, first.written),
                    *(first.commit, first.path, span.first, span.last),
                    first.message,
                    "".join(commented),
                    tuple(turn(reply, change) for reply in thread.replies),
                    later,
                )
