"""The pull request's files as text, each fetched once. Safe to share between threads."""

import threading
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from bot.forges.diff import added_spans
from bot.forges.facts import Anchor
from bot.forges.protocol import ChangedFiles, FileSource
from bot.review.guard import untimed
from models.revise.lines import Span, split_lines

MAX_OTHER_FILES = 50
"""Each costs a request when an edit looks into it."""


class Files:
    def __init__(self, forge: FileSource) -> None:
        self._forge = forge
        self._texts: dict[tuple[str, str], str | None] = {}
        self._turn = threading.Lock()

    def text(self, path: str, commit: str) -> str | None:
        """None unless it is UTF-8 text: a suggestion in any other file would damage it."""
        with untimed(), self._turn:
            if (path, commit) not in self._texts:
                self._texts[path, commit] = _as_text(self._forge.file(path, commit))
        return self._texts[path, commit]

    def holds(self, anchor: Anchor, commit: str) -> bool:
        """Whether the commented lines stand, unchanged and unmoved, in that commit."""
        then, now = self.text(anchor.path, anchor.commit), self.text(anchor.path, commit)
        if anchor.span is None or then is None or now is None:
            return False
        lines = anchor.span.of(split_lines(now))
        return len(lines) == len(anchor.span) and lines == anchor.span.of(split_lines(then))


class PullFiles(Files):
    """The files, and what the pull request does to them."""

    def __init__(self, forge: ChangedFiles) -> None:
        super().__init__(forge)
        self._changes = forge
        self.reach = forge.reach

    def patch(self, path: str) -> str:
        with untimed(), self._turn:
            return self._changes.patch(path)

    def changed_paths(self) -> list[str]:
        with untimed(), self._turn:
            return list(self._changes.changed_paths())

    def changed_lines(self, path: str) -> tuple[Span, ...] | None:
        """None where the forge shows no diff of the file."""
        patch = self.patch(path)
        return tuple(added_spans(patch)) if patch else None

    def others(self, path: str, commit: str) -> Mapping[str, str]:
        return _OtherFiles(self, path, commit)


class _OtherFiles(Mapping[str, str]):
    """Nothing is fetched until it is asked for. A file that is not text reads as empty."""

    def __init__(self, files: PullFiles, path: str, commit: str) -> None:
        self._files, self._path, self._commit = files, path, commit

    def __getitem__(self, path: str) -> str:
        if path not in self:
            raise KeyError(path)
        return self._files.text(path, self._commit) or ""

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    @cached_property
    def _paths(self) -> list[str]:
        others = (path for path in self._files.changed_paths() if path != self._path)
        return sorted(others, key=self._distance)[:MAX_OTHER_FILES]

    def _distance(self, other: str) -> tuple[bool, int]:
        """Files of the same kind come first, and then the nearest in the tree."""
        ours, theirs = PurePosixPath(self._path), PurePosixPath(other)
        return ours.suffix != theirs.suffix, -len({*ours.parents} & {*theirs.parents})


def _as_text(content: bytes | None) -> str | None:
    try:
        return None if content is None or b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None
