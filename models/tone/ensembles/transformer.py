"""Sentisead with a transformer as the ensembler: it reads the members' labels, then the text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from models.tone.detectors.panel import Panel
from models.tone.ensembles.folds import assign_folds, out_of_fold, same_text
from models.tone.ensembles.stacker import votes
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.sentiment_model import Matrix, SentimentModel
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import Sentiment

_PEER_FOLDS = 3


def with_votes(texts: Sequence[str], opinions: Matrix) -> list[str]:
    """The labels come first, so that cutting a long text never loses them."""
    return [
        f"{' '.join(labels)} : {text}"
        for text, *labels in zip(texts, *votes(opinions), strict=True)
    ]


class TransformerEnsemble(SentimentModel):
    kind = "sentisead-transformer"

    def __init__(
        self, panel: Panel, ensembler: FineTunedEncoder, peers: Sequence[FineTunedEncoder] = ()
    ) -> None:
        """The peers are further transformers, whose labels join the detectors'."""
        self.panel = panel
        self.ensembler = ensembler
        self.peers = peers

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        groups = [same_text(text) for text in texts]
        fold_of = assign_folds(groups, labels, _PEER_FOLDS, self.panel.seed)
        opinions = [self.panel.out_of_fold(texts, labels)]
        opinions += [out_of_fold(partial(replace, p), texts, labels, fold_of) for p in self.peers]
        self.ensembler.fit(with_votes(texts, np.hstack(opinions)), labels)
        self.panel.fit(texts, labels)
        for peer in self.peers:
            peer.fit(texts, labels)
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        opinions = [self.panel.opinions(texts), *(peer.probabilities(texts) for peer in self.peers)]
        return self.ensembler.probabilities(with_votes(texts, np.hstack(opinions)))

    def save(self, folder: Path) -> None:
        self.panel.save(folder / "detectors")
        self.ensembler.save(folder / "ensembler")
        for number, peer in enumerate(self.peers):
            peer.save(folder / f"peer-{number}")
        write_model(folder, self.kind, {"peers": len(self.peers)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, _ = read_model(folder, cls.kind)
        with reading(folder):
            numbers = range(settings["peers"])
        peers = [FineTunedEncoder.load(folder / f"peer-{number}") for number in numbers]
        ensembler = FineTunedEncoder.load(folder / "ensembler")
        return cls(Panel.load(folder / "detectors"), ensembler, peers)
