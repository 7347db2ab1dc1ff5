"""What each member of the shipped ensemble says on its own."""

from collections.abc import Sequence

import numpy as np

from models.tone.detectors.panel import DETECTORS
from models.tone.ensemble import Ensemble
from models.tone.prose import prose
from models.tone.sentiment_model import Matrix
from models.tone.small.heads import sentiment_shares

ENCODER = "encoder"
MEMBERS = (*DETECTORS, ENCODER)


def member_matrix(ensemble: Ensemble, member: str, comments: Sequence[str]) -> Matrix:
    texts = [*map(prose, comments)]
    if member == ENCODER:
        return sentiment_shares(ensemble.encoder.read(texts).logits)
    names = ensemble.panel.names
    return np.hsplit(ensemble.panel.opinions(texts), len(names))[names.index(member)]
