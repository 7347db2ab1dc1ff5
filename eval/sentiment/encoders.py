"""The costly steps: fine-tuning an encoder, and embedding texts with one."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from eval.runs.memo import Memo
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.pretrained.frozen import Embedder
from models.tone.sentiment_model import Matrix
from models.tone.verdict import Sentiment

Labelled = tuple[Sequence[str], Sequence[Sentiment]]

_TEXTS_PER_SAVE = 1500


def fine_tuned(
    memo: Memo, recipe: FineTunedEncoder, training: Labelled, asked: Sequence[str]
) -> Matrix:
    """The probabilities for the asked texts."""

    def compute(progress: Path) -> Matrix:
        model = replace(recipe)
        model.train(*training, progress=progress)
        return model.probabilities(asked)

    return memo.resumed([recipe.kind, asdict(recipe), training, asked], compute)


def by_epoch(
    memo: Memo, recipe: FineTunedEncoder, training: Labelled, asked: Sequence[str]
) -> list[Matrix]:
    """The probabilities for the asked texts, after each epoch."""

    def compute(progress: Path) -> Matrix:
        return np.stack(replace(recipe).train(*training, asked, progress))

    return list(memo.resumed(["by epoch", asdict(recipe), training, asked], compute))


def embedded(memo: Memo, encoder: str, texts: Sequence[str]) -> Matrix:
    parts = (texts[at : at + _TEXTS_PER_SAVE] for at in range(0, len(texts), _TEXTS_PER_SAVE))
    return np.vstack(
        [memo.matrix(["embedded", encoder, part], partial(_embed, encoder, part)) for part in parts]
    )


_embedder = lru_cache(maxsize=1)(Embedder)


def _embed(encoder: str, texts: Sequence[str]) -> Matrix:
    return _embedder(encoder)(texts)
