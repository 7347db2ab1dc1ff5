"""One version of a file, told as what became of each of the head's lines, so that several merge."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations, islice, product

from rapidfuzz import fuzz

from bot.apply.suggestions import Splice
from bot.apply.words import Clash, differences, lies_between, merged_words, words_of

Lines = tuple[str, ...]

_ALIKE = 60
"""The similarity, out of 100, from which a new line counts as an edit of an old one."""
_MAX_PAIRS = 2_500
_IMPORT = re.compile(r"\s*(?:$|(?:import|from|using|use|require|#\s*include)\b|\"[\w./-]+\"$)")


@dataclass
class Version:
    lines: dict[int, Lines | None] = field(default_factory=dict)
    """By the head's line, from 0. None for one that is rewritten along with the line before."""
    gaps: dict[int, Lines] = field(default_factory=dict)
    """New lines, by the head's line that they stand before."""
    rank: int = 0
    """Where two versions fill one gap, the lower comes first."""

    @classmethod
    def between(cls, base: Sequence[str], lines: Sequence[str]) -> "Version":
        version = cls(rank=-1)
        version._compare(base, lines, 0)
        return version

    @classmethod
    def of(cls, base: list[str], splices: Iterable[Splice], rank: int) -> "Version":
        version = cls(rank=rank)
        for splice in splices:
            version._compare(splice.span.of(base), splice.lines, splice.span.first - 1)
        return version

    def text(self, base: Sequence[str]) -> list[str]:
        result: list[str] = []
        done = 0
        for index in sorted(self.lines.keys() | self.gaps.keys()):
            result += (*base[done:index], *self.gaps.get(index, ()))
            result += self.lines.get(index) or ()
            done = index + (index in self.lines)
        return [*result, *base[done:]]

    def holds(self, other: "Version", base: Sequence[str]) -> bool:
        """Whether every change of the other is here too, perhaps among further ones."""
        return all(
            index in self.lines and _includes(base[index], self.lines[index], outcome)
            for index, outcome in other.lines.items()
        ) and all(_contains(self.gaps.get(i, ()), new) for i, new in other.gaps.items())

    def _compare(self, old: Sequence[str], new: Sequence[str], offset: int) -> None:
        for start, stop, lines in differences(old, new):
            done, taken = start, 0
            for i, j in (*_alike(old[start:stop], lines), (stop - start, len(lines))):
                self._replace(offset + done, offset + start + i, lines[taken:j])
                self._replace(
                    offset + start + i, offset + min(start + i + 1, stop), lines[j : j + 1]
                )
                done, taken = start + i + 1, j + 1

    def _replace(self, start: int, stop: int, lines: Lines) -> None:
        if start == stop:
            if lines:
                self.gaps[start] = self.gaps.get(start, ()) + lines
        elif not lines:
            self.lines |= dict.fromkeys(range(start, stop), ())
        elif len(lines) == stop - start:
            self.lines |= {index: (line,) for index, line in enumerate(lines, start)}
        else:
            self.lines |= {start: lines} | dict.fromkeys(range(start + 1, stop))


def merged(base: Sequence[str], versions: Sequence[Version]) -> Version:
    """The same in any order. Raises `Clash` unless every version's changes can be kept."""
    result = Version()
    for index in {index for version in versions for index in version.lines}:
        outcomes = {version.lines[index] for version in versions if index in version.lines}
        result.lines[index] = _merged_line(base[index], outcomes)
    for index in {index for version in versions for index in version.gaps}:
        filling = [version for version in versions if index in version.gaps]
        if any(_spans_gap(other, index) for other in versions if index not in other.gaps):
            raise Clash
        result.gaps[index] = _merged_gap(sorted((v.rank, v.gaps[index]) for v in filling))
    return result


def _alike(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The old lines that new ones are edits of, the most alike first paired, in order."""
    if len(old) * len(new) > _MAX_PAIRS:
        before, after = ([line.strip() for line in side] for side in (old, new))
        blocks = SequenceMatcher(None, before, after).get_matching_blocks()
        return [(i + n, j + n) for i, j, size in blocks for n in range(size)]
    pairs = product(range(len(old)), range(len(new)))
    scored = ((fuzz.ratio(old[i].strip(), new[j].strip()), -abs(i - j), i, j) for i, j in pairs)
    chosen: list[tuple[int, int]] = []
    for score, _, i, j in sorted(scored, reverse=True):
        if score >= _ALIKE and all((i - a) * (j - b) > 0 for a, b in chosen):
            chosen.append((i, j))
    return sorted(chosen)


def _merged_line(line: str, outcomes: set[Lines | None]) -> Lines | None:
    if len(outcomes) == 1:
        return next(iter(outcomes))
    if not all(outcomes):
        raise Clash
    return tuple(merged_words(line, ("\n".join(o) for o in outcomes if o)).split("\n"))


def _merged_gap(fillings: Sequence[tuple[int, Lines]]) -> Lines:
    blocks = list(dict.fromkeys(lines for _, lines in fillings))
    kept = [b for b in blocks if not any(o != b and _contains(o, b) for o in blocks)]
    if all(_IMPORT.match(line) for block in kept for line in block) and len(kept) > 1:
        return _merged_imports(kept)
    # Two suggestions for one place, or two tries at the same lines, are not both wanted.
    for (rank, one), (other_rank, other) in combinations(fillings, 2):
        rivals = rank == other_rank or _are_alike(one, other)
        if rivals and not (_contains(one, other) or _contains(other, one)):
            raise Clash
    return tuple(line for block in kept for line in block)


def _are_alike(one: Lines, other: Lines) -> bool:
    pairs = product(filter(None, map(str.strip, one)), filter(None, map(str.strip, other)))
    return any(len(a) > 3 and fuzz.ratio(a, b) >= _ALIKE for a, b in islice(pairs, _MAX_PAIRS))


def _merged_imports(blocks: Sequence[Lines]) -> Lines:
    """In order, each once, between the blank lines that the roomiest block has around it."""
    imports = sorted({line for block in blocks for line in block if line.strip()})
    filled = [[bool(line.strip()) for line in block] for block in blocks]
    before = max(marks.index(True) if any(marks) else 0 for marks in filled)
    after = max(marks[::-1].index(True) if any(marks) else len(marks) for marks in filled)
    return ("",) * before + tuple(imports) + ("",) * after


def _spans_gap(version: Version, index: int) -> bool:
    """Whether it removes or rewrites the lines on both sides."""
    below = version.lines.get(index, ("kept",))
    return below is None or (below == () and version.lines.get(index - 1, ("kept",)) == ())


def _includes(line: str, ours: Lines | None, theirs: Lines | None) -> bool:
    if not (ours and theirs):
        return ours == theirs
    return lies_between(words_of(line), words_of("\n".join(theirs)), words_of("\n".join(ours)))


def _contains(block: Lines, lines: Lines) -> bool:
    rest = iter(block)
    return all(line in rest for line in lines)
