"""The suggestions for one file, and the file as it is now, made into one text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from bot.apply.renames import Rename, rename_in, renamed
from bot.apply.suggestions import OpenSuggestion, text_of
from bot.apply.versions import Version, merged
from bot.apply.words import Clash, lies_between
from models.revise.checks.parsing import parses_no_worse


@dataclass(frozen=True)
class Combiner:
    path: str
    base: list[str]
    """The file at the pull request's head."""
    local: list[str]
    suggestions: Sequence[OpenSuggestion]
    """Those that change this file."""

    def text(
        self, taken: Sequence[OpenSuggestion], present: Sequence[OpenSuggestion] = ()
    ) -> list[str]:
        """The local file with the taken ones. Renames that are `present` reach their text."""
        earlier = [replace(rename, places={}) for rename in self._renames_of(present)]
        edits = [renamed(self.base, edit, earlier) for edit in self._edits_of(taken)]
        edits = [self._beyond_local(edit) for edit in edits]
        return self._combined([self._local, *edits], self._renames_of(taken))

    def fits(self, suggestion: OpenSuggestion, present: Sequence[OpenSuggestion]) -> bool:
        try:
            self.text([suggestion], present)
        except Clash:
            return False
        return True

    def clashes(self) -> list[tuple[OpenSuggestion, OpenSuggestion]]:
        pairs = list(combinations(self.suggestions, 2))
        found = [pair for pair in pairs if self._overlap(*pair)]
        overlapping = {suggestion for pair in found for suggestion in pair}
        # Two that are apart may still break the code together, as by emptying a block.
        sound = [s for s in self.suggestions if s not in overlapping]
        if len(sound) > 1 and not self._parses(sound):
            sound = [s for s in sound if self._parses([s])]
            broken = [pair for pair in combinations(sound, 2) if not self._parses(pair)]
            found += broken or ([] if self._parses(sound) else self._culprits(sound))
        return found

    def holds(self, suggestion: OpenSuggestion, peers: Sequence[OpenSuggestion]) -> bool:
        """Whether the local file has it already, alone or as combined with its `peers`."""
        if self._local.holds(self._versions[suggestion], self.base):
            return True
        if self.local == self.base:
            return False
        for company in ([], [s for s in peers if s != suggestion]):
            without, whole = self._on_base(company), self._on_base([*company, suggestion])
            on_the_way = without != whole and lies_between(without, whole, self.local)
            if on_the_way and not self._edits_what_it_removes(suggestion, set(whole)):
                return True
        # What it does may be wholly within what a peer does.
        return suggestion in peers and self.local == self._on_base(peers)

    def _edits_what_it_removes(self, suggestion: OpenSuggestion, expected: set[str]) -> bool:
        removed = (i for i, outcome in self._versions[suggestion].lines.items() if outcome == ())
        return any(not expected.issuperset(self._local.lines.get(i) or ()) for i in removed)

    def _beyond_local(self, edit: Version) -> Version:
        """Less the lines that the local file has changed so already."""
        lines = {
            index: outcome
            for index, outcome in edit.lines.items()
            if not self._local.holds(Version({index: outcome}), self.base)
        }
        return replace(edit, lines=lines)

    def _overlap(self, one: OpenSuggestion, other: OpenSuggestion) -> bool:
        # Blocks of one comment for the same lines are alternatives.
        if one.url == other.url and {s.span for s in one.splices} & {s.span for s in other.splices}:
            return one.splices != other.splices
        renames = self._renames_of([one, other])
        if len(renames) == 2 and renames[0].rivals(renames[1]):
            return True
        try:
            renamed(self.base, merged(self.base, self._edits_of([one, other])), renames)
        except Clash:
            return True
        return False

    def _culprits(
        self, suggestions: Sequence[OpenSuggestion]
    ) -> list[tuple[OpenSuggestion, OpenSuggestion]]:
        """Where it takes more than two to break the code: those that it takes, or else all."""
        needed = [s for s in suggestions if self._parses([o for o in suggestions if o != s])]
        return list(combinations(needed if len(needed) > 1 else suggestions, 2))

    def _parses(self, suggestions: Sequence[OpenSuggestion]) -> bool:
        try:
            combined = self._on_base(suggestions, strict=True)
        except Clash:
            return False
        return parses_no_worse(self.path, text_of(self.base), text_of(combined))

    def _on_base(self, suggestions: Sequence[OpenSuggestion], *, strict: bool = False) -> list[str]:
        try:
            return self._combined(self._edits_of(suggestions), self._renames_of(suggestions))
        except Clash:
            if strict:
                raise
            return self.base

    def _combined(self, edits: Sequence[Version], renames: Sequence[Rename]) -> list[str]:
        return renamed(self.base, merged(self.base, edits), renames).text(self.base)

    def _edits_of(self, suggestions: Sequence[OpenSuggestion]) -> list[Version]:
        return [
            self._versions[s] for s in suggestions if s in self._versions and not self._renames[s]
        ]

    def _renames_of(self, suggestions: Sequence[OpenSuggestion]) -> list[Rename]:
        return [rename for s in suggestions if (rename := self._renames.get(s))]

    @cached_property
    def _local(self) -> Version:
        return Version.between(self.base, self.local)

    @cached_property
    def _versions(self) -> dict[OpenSuggestion, Version]:
        return {
            s: Version.of(self.base, (p for p in s.splices if p.path == self.path), s.line)
            for s in self.suggestions
        }

    @cached_property
    def _renames(self) -> dict[OpenSuggestion, Rename | None]:
        return {
            s: rename_in(self.base, version, spans_files=len(s.paths) > 1)
            for s, version in self._versions.items()
        }
