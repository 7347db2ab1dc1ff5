"""Which parts of a file are code, strings, comments and prose, by its language's data."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from models.revise.languages import Language
from models.revise.languages.schema import Quote

LOOKS_BEHIND, LOOKS_AHEAD = 200, 500
"""How far from a region the text may decide what it is."""


class Zone(IntEnum):
    """Only CODE is false."""

    CODE = 0
    STRING = 1
    COMMENT = 2
    PROSE = 3


class Region(NamedTuple):
    """Quotes and comment markers are part of it."""

    start: int
    end: int
    zone: Zone


def _literal(quote: Quote) -> str:
    opener, closer = re.escape(quote.open), re.escape(quote.closer)
    first = re.escape(quote.closer[0])
    barred = first + ("" if quote.multiline else r"\n")
    inside = {
        "backslash": rf"[^{barred}\\]++|\\(?s:.)",
        "double": rf"[^{barred}]++|{closer}{closer}",
        "none": rf"[^{barred}]++",
    }[quote.escape]
    if len(quote.closer) > 1:
        inside += rf"|(?!{closer}){first}"
    return f"{_guarded(opener, quote.before)}(?:{inside})*+{closer}"


def _guarded(marker: str, before: str) -> str:
    # With the marker first, the engine skips straight to the characters that can start a match.
    return f"{marker}(?<={before}{marker})" if before else marker


@cache
def _scanner(language: Language) -> tuple[re.Pattern[str], dict[str, Zone]]:
    blocks = [f"{re.escape(a)}(?s:.*?)(?:{re.escape(b)}|\\Z)" for a, b in language.block_comments]
    lines = [_guarded(re.escape(m), language.comment_before) + ".*" for m in language.line_comments]
    extra = language.zones
    kinds = [
        *((Zone.CODE, pattern) for pattern in extra.code),
        *((Zone.COMMENT, pattern) for pattern in (*blocks, *lines, *extra.comment)),
        *((Zone.STRING, pattern) for pattern in (*extra.string, *map(_literal, language.quotes))),
        *((Zone.PROSE, pattern) for pattern in extra.prose),
    ]
    # The empty group comes last, so it names the alternative without hiding its first character.
    pattern = "|".join(f"{each}(?P<z{index}>)" for index, (_, each) in enumerate(kinds))
    zones = {f"z{index}": zone for index, (zone, _) in enumerate(kinds)}
    return re.compile(pattern or "(?!)", re.M), zones


def _stands_alone(text: str, start: int) -> bool:
    """Whether a string starts a statement, and so is no argument and no value."""
    before = text[max(0, start - LOOKS_BEHIND) : start].rstrip("rRuU").rstrip(" \t")
    return not before or (before[-1] == "\n" and before.rstrip()[-1:] not in tuple("([,=+%\\"))


def regions_from(language: Language, text: str, position: int) -> Iterator[Region]:
    """`position` is in no region."""
    scanner, zones = _scanner(language)
    docstrings = tuple(quote.open for quote in language.quotes if quote.documents)
    for found in scanner.finditer(text, position):
        start, end = found.span()
        documents = docstrings and text.startswith(docstrings, start) and _stands_alone(text, start)
        yield Region(start, end, Zone.COMMENT if documents else zones[found.lastgroup or ""])
