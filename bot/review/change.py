"""An edit of one file, and the separate places at which it differs. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from models.revise.lines import Span, changed_span, split_lines


@dataclass(frozen=True)
class Difference:
    """The source's lines `old` become the revision's lines `new`. Either may be empty."""

    old: Span
    new: Span

    def through(self, later: "Difference") -> "Difference":
        return Difference(
            Span(self.old.first, later.old.last), Span(self.new.first, later.new.last)
        )

    def lines_until(self, later: "Difference") -> int:
        return later.old.first - self.old.last - 1


@dataclass(frozen=True)
class Change:
    path: str
    source: str
    revised: str

    @cached_property
    def old(self) -> list[str]:
        return split_lines(self.source)

    @cached_property
    def new(self) -> list[str]:
        return split_lines(self.revised)

    @cached_property
    def span(self) -> Span:
        return changed_span(self.old, self.new)

    @cached_property
    def differences(self) -> list[Difference]:
        # difflib takes quadratic time on a rename that runs through a large file.
        steps = Levenshtein.opcodes(self.old, self.new, score_hint=1)
        runs = (list(run) for same, run in groupby(steps, lambda s: s.tag == "equal") if not same)
        return [
            Difference(
                Span(run[0].src_start + 1, run[-1].src_end),
                Span(run[0].dest_start + 1, run[-1].dest_end),
            )
            for run in runs
        ]

    def neighbourhoods(self, gap: int) -> list[list[Difference]]:
        """The differences, grouped where at most `gap` unchanged lines lie between them."""
        groups: list[list[Difference]] = []
        for difference in self.differences:
            if not groups or groups[-1][-1].lines_until(difference) > gap:
                groups.append([])
            groups[-1].append(difference)
        return groups

    def only(self, differences: Sequence[Difference]) -> "Change":
        """The change at these consecutive differences alone."""
        kept = differences[0].through(differences[-1])
        lines = (
            *self.old[: kept.old.first - 1],
            *kept.new.of(self.new),
            *self.old[kept.old.last :],
        )
        return Change(self.path, self.source, "".join(lines))
