"""What a check found."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from models.errors import NitmendError

Status = Literal["ok", "off", "warning", "failed"]
Verdict = tuple[Status, str]
"""The text of a warning or a failure ends with its remedy."""


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    message: str


def run_check(name: str, check: Callable[[], Iterable[Verdict]]) -> Iterator[Finding]:
    """A check ends at its first error, and the other checks go on."""
    try:
        for status, message in check():
            yield Finding(name, status, message)
    except NitmendError as error:
        yield Finding(name, "failed", str(error))
