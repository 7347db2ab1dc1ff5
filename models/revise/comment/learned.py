"""The learned reader: from a comment's words, what authors tend to do about such a comment.

It is a logistic model over hashed words and word pairs. Review threads label it themselves.
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from models.revise.comment.intents import Intent
from models.revise.comment.markup import MARK

BUCKETS = 1 << 17
OUTCOMES = ("changed", "deleted", "trimmed", "quoted")
"""The author changed the lines; deleted them; deleted a part; wrote in what the comment says."""
INTENT = "intent"
"""The head that tells how often an intent, so worded, is what the author then did."""

_WORD = re.compile(rf"{MARK}|[^\W\d_]+(?:'[a-z]+)?|\d+|[?!:]|-+>")
_MAX_WORDS = 80


def _words(text: str) -> list[str]:
    found = _WORD.findall(text.lower())[:_MAX_WORDS]
    return ["`" if "\ue000" <= w <= "\uf8ff" else "0" if w.isdigit() else w for w in found]


def ngrams(text: str) -> list[str]:
    found = _words(text)
    return [*found, *(f"{a} {b}" for a, b in pairwise(["^", *found, "$"]))]


def terms_around(before: str, after: str, phrasing: str) -> tuple[str, ...]:
    left, right = ["^", *_words(before[-80:])], [*_words(after[:80]), "$"]
    sides = [f"{' '.join(left[-n:])} <" for n in (1, 2, 3)]
    sides += [f"> {' '.join(right[:n])}" for n in (1, 2)]
    return (phrasing, *sides, *(f"{phrasing} {side}" for side in (sides[0], sides[3])))


def buckets(terms: Iterable[str]) -> list[int]:
    return sorted({zlib.crc32(term.encode(errors="replace")) % BUCKETS for term in terms})


def intent_buckets(intent: Intent, said: Sequence[str]) -> list[int]:
    action = intent.action.value
    own = (*intent.terms, f"thing {intent.thing}", *(term for term in said if " " not in term))
    return buckets([action, *(f"{action}|{term}" for term in own), *said])


@dataclass(frozen=True)
class LearnedReader:
    weights: dict[str, NDArray[np.float32]]
    """For each head, a weight per bucket, and then the bias."""

    def log_odds(self, head: str, found: Sequence[int]) -> float:
        weights = self.weights[head]
        return float(weights[found].sum() / np.sqrt(len(found) + 1) + weights[-1])
