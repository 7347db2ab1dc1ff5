"""A mirror's merged changes, from the log and the notes of each `meta` ref."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.history.gerrit.git import Repository
from bot.history.gerrit.notes import Comment, comments_in

_CHANGES_PER_LOG = 200
_TRAILER = re.compile(r"^(Commit|Status): (\w+)$", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Meta:
    """Where a change's record stands."""

    number: int
    commit: str
    updated: datetime


@dataclass(frozen=True)
class Change:
    number: int
    owner: str
    merged: datetime
    patch_sets: tuple[str, ...]
    """Their commits, oldest first. The last one was merged."""
    comments: tuple[Comment, ...]
    """In the order of writing. A review's comments share a time, and go by file and line."""
    unreadable_notes: int = 0


@dataclass(frozen=True)
class _Update:
    parent: str
    account: str
    date: datetime
    trailers: Mapping[str, str]


def metas(repository: Repository) -> list[Meta]:
    """Of every change, merged or not, most recently updated first."""
    layout = "--format=%(refname) %(objectname) %(committerdate:unix)"
    found = []
    for line in repository.run("for-each-ref", layout, "refs/changes/*/*/meta").splitlines():
        name, commit, seconds = line.split(" ")
        if (number := name.split("/")[-2]).isdigit() and seconds:
            found.append(Meta(int(number), commit, datetime.fromtimestamp(int(seconds), UTC)))
    return sorted(found, key=lambda meta: (meta.updated, meta.number), reverse=True)


def merged_changes(repository: Repository, wanted: Sequence[Meta]) -> Iterator[Change]:
    for start in range(0, len(wanted), _CHANGES_PER_LOG):
        batch = wanted[start : start + _CHANGES_PER_LOG]
        log = _log(repository, batch)
        for meta in batch:
            if change := _change(repository, meta, log):
                yield change


def _log(repository: Repository, batch: Sequence[Meta]) -> dict[str, _Update]:
    heads = "".join(f"{meta.commit}\n" for meta in batch)
    text = repository.run("log", "--stdin", "-z", "--format=%H%n%P%n%ae%n%at%n%B", given=heads)
    log = {}
    for entry in filter(None, text.split("\0")):
        commit, parent, email, seconds, message = entry.split("\n", 4)
        # People's own words stand above the last paragraph, and may look like trailers.
        footer = message.rstrip().rpartition("\n\n")[2]
        trailers = {key.lower(): value.lower() for key, value in _TRAILER.findall(footer)}
        date = datetime.fromtimestamp(int(seconds), UTC)
        log[commit] = _Update(parent, email.partition("@")[0], date, trailers)
    return log


def _change(repository: Repository, meta: Meta, log: Mapping[str, _Update]) -> Change | None:
    updates = [log[meta.commit]]
    while updates[-1].parent in log:
        updates.append(log[updates[-1].parent])
    status = next((update for update in updates if "status" in update.trailers), None)
    if status is None or status.trailers["status"] != "merged":
        return None
    commits = [each.trailers["commit"] for each in reversed(updates) if "commit" in each.trailers]
    if not commits:
        return None
    notes = [comments_in(note) for note in repository.files_under(f"{meta.commit}^{{tree}}")]
    comments = [comment for note in notes for comment in note or ()]
    return Change(
        meta.number,
        updates[-1].account,
        status.date,
        tuple(dict.fromkeys(commits)),
        tuple(sorted(comments, key=lambda each: (each.written, each.path, each.line))),
        notes.count(None),
    )
