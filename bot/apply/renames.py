"""Telling that a suggestion is a rename, and carrying it into the text of other edits.

A suggestion block says nothing of its purpose, and may be in any language, so this goes by the
shape of the edit: one name becomes another, and the old one is gone from the block around it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from bot.apply.versions import Lines, Version
from bot.apply.words import Clash, differences, words_of

_NAME = re.compile(r"(?!\d)[\w$]+")
_LITERAL = re.compile(r"\"(?:\\.|[^\"\\\n])*\"|(?<![\w]{2})'(?:\\.|[^'\\\n])*'|(?:^|\s)(?:#|//) .*")
_HEADER = re.compile(r"\b(?:def|fn|func|fun|function|lambda)\b")
_BEFORE_DECLARED = re.compile(
    r"\b(?!(?:return|new|throw|throws|raise|await|yield|import|in|is|not|and|or|if|elif|else|case"
    r"|while|assert|with|except|extends|implements|from|goto|del|print)\b)\w+[>\]*& ]* [*&]*$"
)
_AFTER_DECLARED = re.compile(r"\s*(?:[=;,():{\[]|$|(?:in|of)\b)")
_ASSIGNED = re.compile(r"\s*(?::?=(?!=)|: *[\w\[\]]+ *=)")


class _Use(Enum):
    PLAIN = auto()
    MEMBER = auto()
    KEYWORD = auto()
    PROSE = auto()


@dataclass(frozen=True)
class Rename:
    old: str
    new: str
    places: Mapping[int, frozenset[int]]
    """By the head's line, the words that it changes."""
    scope: range
    uses: frozenset[_Use]
    """The kinds of use that are this name's, and not a namesake's."""

    def rivals(self, other: "Rename") -> bool:
        """Whether it gives one name to two things, or two names to one."""
        overlap = self.scope.start < other.scope.stop and other.scope.start < self.scope.stop
        return overlap and (self.old == other.old) != (self.new == other.new)


def rename_in(base: Sequence[str], version: Version, *, spans_files: bool) -> Rename | None:
    names, places = set(), {}
    for index, outcome in version.lines.items():
        old, new = words_of(base[index]), words_of("\n".join(outcome or ()))
        if len(old) != len(new):
            return None
        places[index] = frozenset(i for i, word in enumerate(old) if word != new[i])
        names |= {(old[i], new[i]) for i in places[index]}
    if version.gaps or len(names) != 1 or not all(map(_NAME.fullmatch, pair := names.pop())):
        return None
    found = [
        context
        for index, changed in places.items()
        for position, context in _occurrences(words_of(base[index]), pair[0])
        if position in changed
    ]
    if not (spans_files or len(places) > 1 or any(context.declares for context in found)):
        return None
    uses = {context.use for context in found}
    if any(context.declares and context.after.startswith("(") for context in found):
        uses.add(_Use.MEMBER)
    rename = Rename(*pair, places, _scope(base, places, pair[0]), frozenset(uses))
    return None if _leaves_a_use(base, rename) else rename


def renamed(base: Sequence[str], version: Version, renames: Sequence[Rename]) -> Version:
    """Raises `Clash` where the version gives the same word another name."""
    result = Version(dict(version.lines), dict(version.gaps), version.rank)
    for index in {*version.lines, *(i for rename in renames for i in rename.places)}:
        near = [rename for rename in renames if index in rename.scope]
        if near and (outcome := version.lines.get(index, (base[index],))):
            result.lines[index] = _carried(base[index], index, outcome, near)
    for index, lines in version.gaps.items():
        near = [rename for rename in renames if rename.scope.start <= index <= rename.scope.stop]
        result.gaps[index] = _carried("", -1, lines, near)
    return result


def _carried(line: str, index: int, outcome: Lines, renames: Sequence[Rename]) -> Lines:
    old, words = words_of(line), words_of("\n".join(outcome))
    origins: list[int | None] = list(range(len(old)))
    for start, stop, new in reversed(differences(old, words)):
        origins[start:stop] = [None] * len(new)
        swapped = stop - start == len(new) == 1 and _NAME.fullmatch(new[0])
        if swapped and any(start in r.places.get(index, ()) and r.new != new[0] for r in renames):
            raise Clash
    result = list(words)
    for rename in renames:
        for position, context in _occurrences(words, rename.old):
            origin = origins[position]
            changed = rename.places.get(index, ())
            if context.use in rename.uses if origin is None else origin in changed:
                result[position] = rename.new
    return tuple("".join(result).split("\n"))


@dataclass(frozen=True)
class _Context:
    before: str
    after: str
    """The rest of its line, on each side of a name."""
    in_literal: bool

    @property
    def use(self) -> _Use:
        if self.in_literal and self.before.rfind("{") <= self.before.rfind("}"):
            return _Use.PROSE
        if self.before.endswith((".", "->")) and not self.before.endswith("..."):
            return _Use.MEMBER
        argument = self.before.rstrip().endswith(("(", ",")) and "(" in self.before
        if argument and re.match(r"=(?!=)", self.after) and not _HEADER.search(self.before):
            return _Use.KEYWORD
        return _Use.PLAIN

    @property
    def declares(self) -> bool:
        if self.use in (_Use.PROSE, _Use.KEYWORD):
            return False
        typed = _BEFORE_DECLARED.search(self.before) and _AFTER_DECLARED.match(self.after)
        return bool(typed or _ASSIGNED.match(self.after) or self.is_parameter)

    @property
    def is_parameter(self) -> bool:
        opened = self.before.count("(") > self.before.count(")")
        header = _HEADER.search(self.before) or self.after.rstrip().endswith("{")
        return opened and bool(header) and not re.search(r"\b(?:if|while|for)\b", self.before)


def _occurrences(words: Sequence[str], name: str) -> Iterator[tuple[int, _Context]]:
    if name not in words:
        return
    text = "".join(words)
    literals = [range(*match.span()) for match in _LITERAL.finditer(text)]
    for position, end in enumerate(accumulate(map(len, words))):
        if words[position] == name:
            start = end - len(name)
            before = text[max(0, start - 200) : start].rpartition("\n")[2]
            after = text[end : end + 200].partition("\n")[0]
            yield position, _Context(before, after, any(start in each for each in literals))


def _scope(base: Sequence[str], places: Mapping[int, frozenset[int]], name: str) -> range:
    """The indented block that holds every changed line. For a parameter, its function."""
    first, last = min(places), max(places)
    depth = min(_depth(base[index]) for index in places)
    if any(context.is_parameter for _, context in _occurrences(words_of(base[first]), name)):
        depth = _depth(base[first]) + 1
    else:
        while first and _depth(base[first - 1]) >= depth:
            first -= 1
    while last + 1 < len(base) and _depth(base[last + 1]) >= depth:
        last += 1
    return range(first, last + 1)


def _depth(line: str) -> float:
    """A blank line ends no block."""
    return len(line) - len(line.lstrip()) if line.strip() else float("inf")


def _leaves_a_use(base: Sequence[str], rename: Rename) -> bool:
    return any(
        position not in rename.places.get(index, ()) and context.use in rename.uses - {_Use.PROSE}
        for index in rename.scope
        if rename.old in base[index]
        for position, context in _occurrences(words_of(base[index]), rename.old)
    )
