"""A name's uses and declarations by the language's patterns, where no tree tells them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from models.revise.code.literals import holes_in
from models.revise.code.scopes import word_starts
from models.revise.code.source import Code
from models.revise.code.trees import embedded_spans
from models.revise.code.units import enclosing_definition
from models.revise.code.zones import Zone

_REACH = 300
"""How far before a name a pattern may start."""


@lru_cache(maxsize=256)
def _halves(pattern: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    before, _, after = pattern.partition("NAME")
    return re.compile(rf"(?:{before})\Z", re.M), re.compile(after, re.M)


def stands_as(code: Code, patterns: Iterable[str], start: int, end: int) -> bool:
    """Whether one of the patterns matches here, with this name for its `NAME`."""
    previous_line = code.offsets[max(0, code.line_at(start) - 1)]
    return any(
        after.match(code.text, end)
        and before.search(code.text, max(previous_line, start - _REACH), start)
        for before, after in map(_halves, (each for each in patterns if "NAME" in each))
    )


def _is_accessed(code: Code, start: int) -> bool:
    before = code.text[max(0, start - 6) : start]
    own = (*(f"{word}." for word in code.language.names.selves), "..")
    return before.endswith(".") and not before.endswith(own)


def in_templates(code: Code, name: str) -> Iterator[int]:
    """Where the name stands in a template's expressions: no member, no key, in no string."""
    if not (template := code.language.variables.template):
        return
    scripts = embedded_spans(code.language, code.text) if code.language.embedded else ()
    for found in re.finditer(template, code.text):
        start, end = found.span(found.lastindex or 0)
        if name not in found[0] or any(a <= start < b for a, b in scripts):
            continue
        for at in word_starts(code.text, name, start, end):
            before = code.text[start:at]
            quoted = before.count("'") % 2 or before.count('"') % 2
            key = code.text[at + len(name)] == ":" and before.rstrip().endswith(("{", ","))
            if not quoted and not key and not _is_accessed(code, at):
                yield at


def declared_places(code: Code, name: str, start: int, end: int) -> list[int]:
    """Where this part of the text declares the name."""
    patterns = (*code.language.variables.locals, *code.language.variables.globals)
    return [
        at
        for at in (word_starts(code.text, name, start, end) if patterns else ())
        if not code.region_at(at).zone and stands_as(code, patterns, at, at + len(name))
    ]


class Variable:
    """The places of one name in a file with no scopes."""

    def __init__(self, code: Code, name: str) -> None:
        self.code, self.name, self.rules = code, name, code.language.variables
        templated = set(in_templates(code, name))
        self.locals: list[int] = []
        self.declarations: list[int] = []
        self.places: list[int] = []
        for start in word_starts(code.text, name):
            if self._is_declared(start, self.rules.locals):
                self.locals.append(start)
                self.declarations.append(start)
            elif self._is_declared(start, self.rules.globals):
                self.declarations.append(start)
            elif start not in templated and not self._is_used(start):
                continue
            self.places.append(start)

    def _is_declared(self, start: int, patterns: tuple[str, ...]) -> bool:
        if not patterns or self.code.region_at(start).zone:
            return False
        return stands_as(self.code, patterns, start, start + len(self.name))

    def _is_used(self, start: int) -> bool:
        code, end = self.code, start + len(self.name)
        region = code.region_at(start)
        if region.zone == Zone.COMMENT or re.compile(self.rules.inert).match(
            code.text, region.start
        ):
            return False
        if not self.rules.bare:
            expanded = region.zone == Zone.CODE or "$" in code.text[max(0, start - 80) : start]
            return expanded and stands_as(code, self.rules.uses, start, end)
        if region.zone and not any(a <= start < b for a, b in holes_in(code, region)):
            return False
        return not _is_accessed(code, start) and not stands_as(code, [self.rules.keys], start, end)

    def _definitions(self) -> list[range]:
        """The definitions that have a variable of their own by this name."""
        found: list[range] = []
        for line in map(self.code.line_at, self.locals):
            if not found or line not in found[-1]:
                found += filter(None, [enclosing_definition(self.code, range(line, line + 1))])
        return found

    def same_as(self, start: int) -> tuple[list[int], range | None]:
        """The places that mean what this one does, and their definition if they are local."""
        definitions, line_at = self._definitions(), self.code.line_at
        home = next((lines for lines in definitions if line_at(start) in lines), None)
        if home:
            return [place for place in self.places if line_at(place) in home], home
        return self.outer_places(), None

    def outer_places(self) -> list[int]:
        """Those that mean no definition's own variable."""
        taken = {line for lines in self._definitions() for line in lines}
        return [place for place in self.places if self.code.line_at(place) not in taken]

    def undeclared(self) -> int:
        """How many uses no declaration in this file accounts for."""
        outer = self.outer_places()
        return 0 if set(outer) & set(self.declarations) else len(outer)
