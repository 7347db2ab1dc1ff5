"""Keeping training, validation and test rows apart."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar


class HasText(Protocol):
    @property
    def text(self) -> str: ...


T = TypeVar("T")
Texted = TypeVar("Texted", bound=HasText)


class Splits(NamedTuple, Generic[T]):
    train: list[T]
    valid: list[T]
    test: list[T]


def normalise(text: str) -> str:
    """What two copies of a text share, whatever became of their case, spacing and punctuation."""
    return "".join(re.findall(r"[^\W_]", text.casefold())) or "".join(text.split())


def without_texts_of(rows: Iterable[Texted], *others: Iterable[HasText]) -> list[Texted]:
    taken = {normalise(row.text) for other in others for row in other}
    return [row for row in rows if normalise(row.text) not in taken]


def without_leaks(splits: Splits[Texted]) -> Splits[Texted]:
    """The test rows stay whole; the other parts give way."""
    train, valid, test = splits
    return Splits(without_texts_of(train, valid, test), without_texts_of(valid, test), test)


def _draw(key: str, seed: int) -> float:
    # A hash, unlike a shuffle, stays the same under every version of every library.
    return int.from_bytes(hashlib.sha256(f"{seed}:{key}".encode()).digest()[:8]) / 2**64


def split_by(rows: Iterable[T], key: Callable[[T], str], *, valid: float, test: float) -> Splits[T]:
    """Rows with one key land in one part."""
    splits: Splits[T] = Splits([], [], [])
    for row in rows:
        draw = _draw(key(row), 0)
        part = splits.test if draw < test else splits.valid if draw < test + valid else splits.train
        part.append(row)
    return splits


def shuffled(rows: Sequence[T], seed: int = 0) -> list[T]:
    return [rows[index] for index in sorted(range(len(rows)), key=lambda i: _draw(str(i), seed))]


def sample(rows: Sequence[T], size: int | None, seed: int = 0) -> list[T]:
    """A seeded sample, in the rows' order. A larger sample holds every smaller one."""
    return [rows[index] for index in sorted(shuffled(range(len(rows)), seed)[:size])]
