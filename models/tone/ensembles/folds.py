"""Out-of-fold opinions: what a model says of texts that it was not trained on."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from models.errors import NitmendError
from models.tone.sentiment_model import SEED, Integers, Matrix, SentimentModel
from models.tone.verdict import SENTIMENTS, Sentiment


def assign_folds(
    groups: Sequence[Hashable], labels: Sequence[Sentiment], folds: int, seed: int = SEED
) -> Integers:
    """Deal the groups out, label by label, so that folds are stratified and no group is split."""
    label_of = dict(zip(groups, labels, strict=True))
    if len(label_of) < 2:
        raise NitmendError("An ensemble needs at least two different texts. Add labelled texts.")
    distinct = list(label_of)
    shuffled = [distinct[i] for i in np.random.default_rng(seed).permutation(len(distinct))]
    dealt = sorted(shuffled, key=label_of.__getitem__)
    fold_of = {group: place % folds for place, group in enumerate(dealt)}
    return np.array([fold_of[group] for group in groups], dtype=np.int64)


def same_text(text: str) -> str:
    """What repeats of a text share, whatever their case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold())) or text.strip()


def out_of_fold(
    new_model: Callable[[], SentimentModel],
    texts: Sequence[str],
    labels: Sequence[Sentiment],
    fold_of: Integers,
) -> Matrix:
    result = np.empty((len(texts), len(SENTIMENTS)), dtype=np.float32)
    for fold in np.unique(fold_of):
        seen, unseen = (
            np.flatnonzero(part).tolist() for part in (fold_of != fold, fold_of == fold)
        )
        model = new_model().fit([texts[i] for i in seen], [labels[i] for i in seen])
        result[unseen] = model.probabilities([texts[i] for i in unseen])
    return result
