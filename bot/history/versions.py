"""A merged pull request's files at each commit, and how they differ."""

from functools import cached_property

from bot.history.facts import ChangedFile, MergedPull, Place
from bot.review.files import Files
from models.revise.line_edits import Edit, edits_between, followed
from models.revise.lines import Span, split_lines

Version = tuple[str, str]
"""A path and a commit."""


class Versions:
    """Comparing contents, not walking commits, is what survives a force-push."""

    def __init__(self, pull: MergedPull, head: str) -> None:
        self._pull, self._head = pull, head
        self._files = Files(pull)
        self._lines: dict[Version, list[str]] = {}
        self._edits: dict[tuple[Version, Version], list[Edit]] = {}
        self._merged_lines: dict[str, set[str]] = {}

    def text(self, version: Version) -> str | None:
        return self._files.text(*version)

    def lines(self, version: Version) -> list[str]:
        if version not in self._lines:
            self._lines[version] = split_lines(self.text(version) or "")
        return self._lines[version]

    def edits(self, old: Version, new: Version) -> list[Edit]:
        if (old, new) not in self._edits:
            self._edits[old, new] = edits_between(self.lines(old), self.lines(new))
        return self._edits[old, new]

    def follow(self, span: Span, old: Version, new: Version) -> Span | None:
        return span if old == new else followed(span, self.edits(old, new))

    def reviewed_span(self, place: Place) -> Span | None:
        """The commented lines as the reviewer saw them, if they are where the forge says."""
        version = place.path, place.commit
        lines = place.span.of(self.lines(version))
        if place.span.first < 1 or len(lines) != len(place.span):
            return None
        if place.last_line is not None and lines[-1].strip() != place.last_line.strip():
            return None
        # GitLab follows only the last line, and the others may have changed meanwhile.
        last_line = Span(place.span.last, place.span.last)
        seen = self.follow(last_line, version, (place.path, place.reviewed_commit))
        return seen and Span(max(1, seen.last - len(place.span) + 1), seen.last)

    def merged(self, version: Version) -> Version | None:
        """The same file at the merge, under whatever name it then had."""
        path = version[0]
        if self.text((path, self._head)) is None:
            path = self._new_name(version)
        return (path, self._head) if path and self.text((path, self._head)) is not None else None

    def came_from_base(self, edit: Edit, path: str) -> bool:
        """Whether the edit brings in lines of which the merged diff shows no trace."""
        new, old = _distinct(edit.new), _distinct(edit.old)
        if not new - old:
            return False
        touched = self._touched(path)
        return bool(touched) and touched.isdisjoint(new | old)

    @cached_property
    def _changed(self) -> dict[str, ChangedFile]:
        return {changed.path: changed for changed in self._pull.changed_files()}

    def _touched(self, path: str) -> set[str]:
        """The lines that the merged diff adds to a file or removes from it."""
        if path not in self._merged_lines:
            patch = self._changed[path].patch.split("\n") if path in self._changed else []
            marked = [line[1:] for line in patch if line.startswith(("+", "-"))]
            self._merged_lines[path] = _distinct(marked)
        return self._merged_lines[path]

    def _new_name(self, version: Version) -> str:
        others = [changed for changed in self._changed.values() if changed.path != version[0]]
        if renamed := [changed.path for changed in others if changed.old_path == version[0]]:
            return renamed[0]
        # A file that the pull request added, and then renamed, shows only as added.
        lines = _distinct(self.lines(version))
        shared = {changed.path: len(lines & self._touched(changed.path)) for changed in others}
        likeliest = max(shared, key=shared.__getitem__, default="")
        return likeliest if shared.get(likeliest, 0) > len(lines) / 2 else ""


def _distinct(lines: tuple[str, ...] | list[str]) -> set[str]:
    """Braces and blank lines are everywhere, and so tell nothing."""
    return {line.strip() for line in lines if any(map(str.isalnum, line))}
