"""What each member of the shipped ensemble says on its own."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from models.tone.detectors.panel import DETECTORS
from models.tone.ensemble import Ensemble
from models.tone.prose import prose
from models.tone.sentiment_model import Matrix
from models.tone.small.heads import NEGATIVE, POSITIVE

ENCODER = "encoder"
MEMBERS = (*DETECTORS, ENCODER)


def member_matrix(ensemble: Ensemble, member: str, comments: Sequence[str]) -> Matrix:
    texts = [*map(prose, comments)]
    if member == ENCODER:
        logits = ensemble.encoder.read(texts).logits
        polar = np.column_stack([logits[:, NEGATIVE], np.zeros(len(texts)), logits[:, POSITIVE]])
        return np.asarray(softmax(polar, axis=1), np.float32)
    names = ensemble.panel.names
    return np.hsplit(ensemble.panel.opinions(texts), len(names))[names.index(member)]
