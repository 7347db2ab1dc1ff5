"""One file before and after an edit, as the checks see it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Indel

from models.revise.code.source import Code
from models.revise.lines import changed_span

_WORD = re.compile(r"[^\W\d]\w*")


class Hunk(NamedTuple):
    old: range
    new: range


@dataclass(frozen=True)
class Revision:
    before: Code
    after: Code
    comment: str = ""
    ordered: bool = False
    """The reviewer told the author to remove this, and may well have plans for its uses."""

    @cached_property
    def hunks(self) -> list[Hunk]:
        old, new = self.before.lines, self.after.lines
        span = changed_span(old, new)
        head, tail = span.first - 1, len(old) - span.last
        hunks: list[Hunk] = []
        for tag, i, j, k, m in Indel.opcodes(old[head : span.last], new[head : len(new) - tail]):
            if tag == "equal":
                continue
            i, j, k, m = (head + n for n in (i, j, k, m))
            if hunks and (hunks[-1].old.stop, hunks[-1].new.stop) == (i, k):
                i, k = (lines.start for lines in hunks.pop())
            hunks.append(Hunk(range(i, j), range(k, m)))
        return hunks

    @cached_property
    def added_lines(self) -> list[int]:
        return [line for hunk in self.hunks for line in hunk.new]

    @cached_property
    def removed_lines(self) -> list[int]:
        return [line for hunk in self.hunks for line in hunk.old]

    @cached_property
    def removed_text(self) -> str:
        return "".join(f"{self.before.lines[line]}\n" for line in self.removed_lines)

    @cached_property
    def added_text(self) -> str:
        return "".join(f"{self.after.lines[line]}\n" for line in self.added_lines)

    @cached_property
    def touches_code(self) -> bool:
        """False where only comments and blank lines change, so that no tree is needed."""
        old, new = (
            [text for line in code.skeleton.split("\n") if (text := line.rstrip())]
            for code in (self.before, self.after)
        )
        # A string may hold code or escapes, and a docstring may be a block's whole body.
        return old != new or any(mark in self.removed_text + self.added_text for mark in "\"'`")

    @cached_property
    def _words(self) -> tuple[Counter[str], Counter[str]]:
        return Counter(_WORD.findall(self.removed_text)), Counter(_WORD.findall(self.added_text))

    @cached_property
    def lost(self) -> list[str]:
        """The words that the edit makes fewer."""
        old, new = self._words
        return [word for word in old - new if word not in self.before.language.keywords]

    @cached_property
    def gained(self) -> list[str]:
        old, new = self._words
        return [word for word in new - old if word not in self.before.language.keywords]
