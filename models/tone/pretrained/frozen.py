"""A classic learner over the [CLS] vectors of an encoder that is left as it is."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Self

from models.tone.learners.predictor import Predictor
from models.tone.learners.rows import Rows
from models.tone.learners.training import fit_predictor, new_estimator
from models.tone.pretrained import hub
from models.tone.sentiment_model import SEED, Matrix, SentimentModel, label_codes
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import Sentiment

FROZEN_LEARNERS = {"bayes": "gaussian-bayes", "tree": "tree", "forest": "forest"}


class Embedder:
    def __init__(self, source: str | Path) -> None:
        self._tokenizer, self._network = hub.open_encoder(source, "AutoModel")

    def __call__(self, texts: Sequence[str]) -> Matrix:
        # XLNet pads on the left, and puts its summary token last.
        place = -1 if self._tokenizer.padding_side == "left" else 0
        return hub.infer(
            self._tokenizer,
            self._network,
            texts,
            self._network.config.hidden_size,
            lambda output: output.last_hidden_state[:, place],
        )

    def save(self, folder: Path) -> None:
        hub.save_encoder(self._tokenizer, self._network, folder)


def fit_on_vectors(
    learner: str, vectors: Matrix, labels: Sequence[Sentiment], seed: int = SEED
) -> Predictor:
    estimator = new_estimator(FROZEN_LEARNERS[learner], seed)
    return fit_predictor(estimator, vectors, label_codes(labels))


@dataclass
class FrozenEmbeddings(SentimentModel):
    kind: ClassVar[str] = "frozen"

    encoder: str
    learner: str = "forest"
    seed: int = SEED

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        self._embed = Embedder(self.encoder)
        self._predictor = fit_on_vectors(self.learner, self._embed(texts), labels, self.seed)
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return self._predictor.probabilities(Rows.of(self._embed(texts)))

    def save(self, folder: Path) -> None:
        # The learner is only right for these very weights, and a hub's copy may change.
        self._embed.save(folder / "encoder")
        write_model(folder, self.kind, asdict(self), self._predictor.to_arrays())

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = read_model(folder, cls.kind)
        with reading(folder):
            model = cls(**settings)
            model._predictor = Predictor.from_arrays(arrays)
        model._embed = Embedder(folder / "encoder")
        return model
