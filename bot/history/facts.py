"""Merged pull requests as mining sees them, on any forge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bot.forges.facts import Comment
from models.revise.lines import Span


@dataclass(frozen=True)
class Closed:
    number: int
    head: str
    updated: datetime
    merged: datetime | None
    """None if it was closed without merging."""
    author: str | None


@dataclass(frozen=True)
class Place:
    """The lines that a thread was started on."""

    path: str
    span: Span
    commit: str
    """The commit in which `span` counts lines."""
    reviewed_commit: str
    """The commit that the reviewer saw. GitLab moves a thread to later ones."""
    added: bool
    """The pull request had added or changed the last of these lines."""
    last_line: str | None = None
    """Its text, where the forge recorded it."""
    later: tuple[str, str] | None = None
    """The path and commit of the version that answers the thread. Unset: the merged one."""
    changed: tuple[Span, ...] | None = None
    """The lines of the reviewed file that the pull request had added or changed, if known."""


@dataclass(frozen=True)
class PastThread:
    place: Place | None
    """None for removed lines, and for a whole file."""
    comments: tuple[Comment, ...]


@dataclass(frozen=True)
class ChangedFile:
    path: str
    old_path: str
    patch: str
    """Empty where the forge gives none."""


class MergedPull(Protocol):
    def past_threads(self) -> Sequence[PastThread]: ...

    def changed_files(self) -> Sequence[ChangedFile]:
        """The diff that was merged."""
        ...

    def file(self, path: str, commit: str) -> bytes | None: ...

    def can_write(self, account: str) -> bool: ...


class Archive(Protocol):
    """One repository's past."""

    @property
    def name(self) -> str: ...

    def closed(self) -> Iterator[Closed]:
        """Most recently updated first."""
        ...

    def open(self, number: int) -> MergedPull: ...
