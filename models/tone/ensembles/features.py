"""Sentisead's further features: partial polarity and entropy."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from models.tone.detectors.opiner import orientations
from models.tone.detectors.rules import polarity
from models.tone.detectors.sentistrength import balance, feelings
from models.tone.detectors.word_classes import is_adjective, is_verb
from models.tone.detectors.words import read
from models.tone.sentiment_model import Matrix, one_hot


def partial_polarities(texts: Sequence[str]) -> Matrix:
    """The lexicon's label for the first sentence and for the last, one-hot."""
    sentences = [read(text).sentences or ((),) for text in texts]
    ends = [[polarity(balance(feelings(text[end]))) for text in sentences] for end in (0, -1)]
    return np.hstack([one_hot(labels) for labels in ends])


def entropies(texts: Sequence[str]) -> Matrix:
    """How varied each text's polar words, adjectives and verbs are."""
    rows = []
    for text in map(read, texts):
        places = [(sentence, i) for sentence in text.sentences for i in range(len(sentence))]
        polar = (token for token in text.tokens if token in orientations())
        adjectives = (sentence[i] for sentence, i in places if is_adjective(sentence, i))
        verbs = (sentence[i] for sentence, i in places if is_verb(sentence, i))
        rows.append([_entropy(polar), _entropy(adjectives), _entropy(verbs)])
    return np.array(rows, dtype=np.float32).reshape(-1, 3)


def _entropy(words: Iterable[str]) -> float:
    counts = Counter(words)
    total = counts.total()
    return sum(count / total * math.log(total / count) for count in counts.values())
