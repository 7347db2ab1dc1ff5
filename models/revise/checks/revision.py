"""One file before and after an edit, as the checks see it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Indel

from models.revise.code.source import Code
from models.revise.code.splices import difference
from models.revise.code.zones import Zone

_WORD = re.compile(r"[^\W\d]\w*")
_STRING = re.compile('"+')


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
        text = self.before.text
        start, end, _ = difference(text, self.after.text)
        head, tail = text.count("\n", 0, start), max(0, text.count("\n", end) - 1)
        hunks: list[Hunk] = []
        for each in Indel.opcodes(old[head : len(old) - tail], new[head : len(new) - tail]):
            if each.tag == "equal":
                continue
            i, k = head + each.src_start, head + each.dest_start
            if hunks and (hunks[-1].old.stop, hunks[-1].new.stop) == (i, k):
                i, k = (lines.start for lines in hunks.pop())
            hunks.append(Hunk(range(i, head + each.src_end), range(k, head + each.dest_end)))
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
        # A docstring may be a block's whole body, and a string may hold code or escapes.
        changed, quotes = self.removed_text + self.added_text, self.before.language.quotes
        if any(quote.documents and quote.open in changed for quote in quotes):
            return True
        if self._strings(self.before) != self._strings(self.after):
            return True
        old, new = self.before.skeleton, self.after.skeleton
        start, old_end, new_end = difference(old, new)
        start = old.rfind("\n", 0, start) + 1
        rest = old[old_end : old.find("\n", old_end) + 1]
        return _written(old[start:old_end] + rest) != _written(new[start:new_end] + rest)

    def spans(self, code: Code) -> list[tuple[int, int]]:
        """The characters of the changed lines, in `before` or in `after`."""
        sides = (hunk.old if code is self.before else hunk.new for hunk in self.hunks)
        return [(code.offsets[lines.start], code.offsets[lines.stop]) for lines in sides if lines]

    def _strings(self, code: Code) -> list[str]:
        runs = (run for span in self.spans(code) for run in _STRING.finditer(code.skeleton, *span))
        return [code.text[run.start() : run.end()] for run in runs]

    def _words_of(self, code: Code) -> Counter[str]:
        return Counter(
            word[0]
            for span in self.spans(code)
            for word in _WORD.finditer(code.text, *span)
            if word[0] not in code.language.keywords
            and code.region_at(word.start()).zone != Zone.COMMENT
        )

    @cached_property
    def _words(self) -> tuple[Counter[str], Counter[str]]:
        return self._words_of(self.before), self._words_of(self.after)

    @cached_property
    def lost(self) -> list[str]:
        """The words outside comments that the edit makes fewer."""
        return list(self._words[0] - self._words[1])

    @cached_property
    def gained(self) -> list[str]:
        return list(self._words[1] - self._words[0])


def _written(skeleton: str) -> list[str]:
    return [text for line in skeleton.split("\n") if (text := line.rstrip())]
