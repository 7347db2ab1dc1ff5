"""The files of a mirror's patch sets, as text."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from bot.history.gerrit.git import Repository
from models.errors import NitmendError
from models.revise.line_edits import Edit, edits_between
from models.revise.lines import Span, split_lines

_KEPT = 256


class PatchSets:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.text = lru_cache(_KEPT)(self._text)
        self.changed_paths = lru_cache(_KEPT)(self._changed_paths)
        self.changed_lines = lru_cache(_KEPT)(self._changed_lines)
        self._renames = lru_cache(_KEPT)(self._find_renames)

    def new_name(self, commit: str, later: str, path: str) -> str | None:
        return self._renames(commit, later).get(path)

    def patch(self, commit: str, path: str) -> str:
        """Only the lines that the patch set removes and adds."""
        sides = (side for e in self._undoing(commit, path) for side in (("-", e.new), ("+", e.old)))
        return "\n".join(sign + line.rstrip("\n") for sign, lines in sides for line in lines)

    def _changed_lines(self, commit: str, path: str) -> tuple[Span, ...]:
        """Those that the patch set adds or changes."""
        return tuple(edit.span for edit in self._undoing(commit, path) if edit.old)

    def _undoing(self, commit: str, path: str) -> list[Edit]:
        """The edits from the patch set's file back to its parent's."""
        base = self.text(f"{commit}^", path)
        if base is None:
            base = self.text(f"{commit}^", self.changed_paths(commit).get(path, path)) or ""
        return edits_between(split_lines(self.text(commit, path) or ""), split_lines(base))

    def _text(self, commit: str, path: str) -> str | None:
        """None unless it is UTF-8 text."""
        stored = self._repository.read(f"{commit}:{path}")
        try:
            return None if stored is None or b"\0" in stored.content else stored.content.decode()
        except UnicodeDecodeError:
            return None

    def _changed_paths(self, commit: str) -> dict[str, str]:
        """Each file that the patch set adds or changes, with its name before."""
        return {new: old for old, new in self._compare(f"{commit}^", commit, "AMR")}

    def _find_renames(self, commit: str, later: str) -> dict[str, str]:
        return dict(self._compare(commit, later, "R"))

    def _compare(self, old: str, new: str, kinds: str) -> Iterator[tuple[str, str]]:
        options = "-r", "-z", "-M", "--name-status", f"--diff-filter={kinds}"
        try:
            fields = iter(self._repository.run("diff-tree", *options, old, new).split("\0")[:-1])
        except NitmendError:  # A first commit has no parent, and a mirror may lack a patch set.
            return
        for status in fields:
            before = next(fields)
            yield before, next(fields) if status.startswith("R") else before


class OtherFiles(Mapping[str, str]):
    """A patch set's changed text files but one. Nothing is read until it is asked for."""

    def __init__(self, files: PatchSets, commit: str, but: str) -> None:
        self._files, self._commit, self._but = files, commit, but

    @cached_property
    def _paths(self) -> list[str]:
        paths = (path for path in self._files.changed_paths(self._commit) if path != self._but)
        return [path for path in paths if self._files.text(self._commit, path) is not None]

    def __getitem__(self, path: str) -> str:
        listed = path != self._but and path in self._files.changed_paths(self._commit)
        text = self._files.text(self._commit, path) if listed else None
        if text is None:
            raise KeyError(path)
        return text

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
