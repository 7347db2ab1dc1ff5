"""What CodeBLEU knows of each of its nine languages."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources


@dataclass(frozen=True)
class Rules:
    keywords: frozenset[str]
    assignments: Sequence[str]
    declarations: Sequence[str]
    declared: Sequence[str | int] = ("name", "value")
    """Where a declaration has its name and its value: as fields, or by position."""
    unpacks: bool = False
    """Whether `a, b = c, d` is two assignments."""
    increments: Sequence[str] = ()
    branches: Sequence[str] = ("if_statement",)
    alternatives: Sequence[str] = ("if_statement", "else")
    branches_may_be_skipped: bool = False
    """Whether earlier values outlive even an `if` that has an `else`."""
    counted_loops: Sequence[str] = ("for_statement",)
    counted_loop_starts: str = ""
    each_loops: Sequence[str] = ()
    each: Sequence[str] = ("name", "value")
    while_loops: Sequence[str] = ("while_statement",)


@cache
def languages() -> dict[str, Rules]:
    text = resources.files(__package__).joinpath("languages.toml").read_text(encoding="utf-8")
    return {
        name: Rules(**entry | {"keywords": frozenset(entry["keywords"].split())})
        for name, entry in tomllib.loads(text).items()
    }
