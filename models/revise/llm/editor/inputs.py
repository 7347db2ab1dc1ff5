"""A view as the numbers that the network reads."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist
from tokenizers import Tokenizer

from models.revise.llm.editor.view import MAX_COMMENT_PIECES, MAX_PIECES_BEFORE, NEWLINE, Part, View
from models.revise.operators.words import subwords

Integers = NDArray[np.int16]
WORD_PARTS = 4
_UNLIKE, _SAME, _ALIKE = range(3)
RELATIONS = 9
"""How alike two pieces are, times how alike the two before them are."""
_LIKENESS = 0.82
_SHORTEST_ALIKE = 3
_SHAPES = re.compile(
    r"([a-z]+)|([A-Z][a-z]+)|([A-Z][A-Z_\d]*)|([a-z]+[A-Z]\w*)|([A-Z]\w+)|(\d\w*)|(\w+)|(\n)|(.*)"
)
_TRAITS = 7
_VALUES = 10
TRAIT_IDS = _TRAITS * _VALUES
_COMMENTED_PLACE = MAX_COMMENT_PIECES + MAX_PIECES_BEFORE + 2


class Inputs(NamedTuple):
    """A row per piece."""

    words: Integers
    """Its first few tokens, then zeros."""
    traits: Integers
    places: Integers
    relations: NDArray[np.uint8]
    """A column per piece too."""


class Reader:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._tokens = lru_cache(maxsize=50_000)(self._tokenised)

    def inputs(self, view: View) -> Inputs:
        alike = _likeness(view.texts)
        previous = np.pad(alike[:-1, :-1], ((1, 0), (1, 0)))
        places = np.arange(len(view.pieces))
        places[view.code.start :] += _COMMENTED_PLACE - view.start_of(view.commented.first)
        return Inputs(
            np.array([self._tokens(text) for text in view.texts], np.int16),
            (_traits(view, alike) + _VALUES * np.arange(_TRAITS)).astype(np.int16),
            places.astype(np.int16),
            3 * alike + previous,
        )

    def _tokenised(self, text: str) -> list[int]:
        spelt = {NEWLINE: "¶", "": "[SEP]"}.get(text) or " ".join(subwords(text[:60])) or text[:3]
        tokens = self.tokenizer.encode(spelt.encode(errors="replace").decode(), None, False, False)
        return [*tokens.ids, *[0] * WORD_PARTS][:WORD_PARTS]


def _likeness(texts: list[str]) -> NDArray[np.uint8]:
    """Words are alike if one may be a slip for the other, or is a part of it."""
    lowered = [text[:60].lower() for text in texts]
    alike = cdist(lowered, lowered, scorer=JaroWinkler.similarity) >= _LIKENESS
    rows = {word: [n for n, text in enumerate(lowered) if text == word] for word in set(lowered)}
    for number, text in enumerate(texts):
        for word in subwords(text[:60]):
            if len(word) >= _SHORTEST_ALIKE and word in rows:
                alike[number, rows[word]] = alike[rows[word], number] = True
    kinds = np.array([texts.index(text) for text in texts])
    same = kinds[:, None] == kinds
    return np.where(same, _SAME, np.where(alike, _ALIKE, _UNLIKE)).astype(np.uint8)


def _traits(view: View, alike: NDArray[np.uint8]) -> Integers:
    in_code = np.array([piece.part >= Part.BEFORE for piece in view.pieces])
    across = in_code[:, None] != in_code
    same, near = (alike == _SAME) & across, (alike == _ALIKE) & across
    pairs = (same[1:, 1:] & same[:-1, :-1]).any(axis=1)
    columns = (
        [piece.part for piece in view.pieces],
        [(shape.lastindex or 0) if (shape := _SHAPES.fullmatch(t)) else 0 for t in view.texts],
        [min(len(piece.lead), 2) for piece in view.pieces],
        np.minimum(same.sum(axis=1), 2) + 3 * near.any(axis=1),
        np.pad(pairs, (1, 0)) + 2 * np.pad(pairs, (0, 1)),
        [_uses(view.text, text) for text in view.texts],
        [min(len(text) // 4, 4) for text in view.texts],
    )
    return np.column_stack(columns).astype(np.int16)


def _uses(source: str, text: str) -> int:
    """0 for a sign or a short word. Else 1 to 4, as the file holds it never or up to thrice."""
    if len(text) < _SHORTEST_ALIKE:
        return 0
    found, at = 0, -1
    while found < 3 and (at := source.find(text, at + 1)) >= 0:
        found += 1
    return 1 + found
