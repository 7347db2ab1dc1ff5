"""The sentiment paper's protocol: train on one split, choose on another, score on a third."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from eval.datasets.sentiment import Unit, load_split
from eval.datasets.splits import sample
from eval.runs.memo import Memo
from eval.sentiment.encoders import Labelled, by_epoch, embedded
from models.scores import macro_f1
from models.tone.learners.rows import Rows
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.pretrained.frozen import fit_on_vectors
from models.tone.sentiment_model import Matrix, likeliest
from models.tone.verdict import Sentiment


def labelled(units: Sequence[Unit]) -> Labelled:
    """Our models call Gerrit's non-negative class neutral."""
    labels = ["neutral" if unit.label == "non-negative" else unit.label for unit in units]
    return [unit.text for unit in units], cast("list[Sentiment]", labels)


@dataclass(frozen=True)
class Holdout:
    name: str
    train: list[Unit]
    valid: list[Unit]
    test: list[Unit]

    @staticmethod
    def load(data_dir: Path, name: str, limit: int | None = None) -> "Holdout":
        """The authors' splits as they are, with the few texts that they repeat."""
        train, valid, test = (
            sample(load_split(data_dir, name, split, drop_leaks=False), limit)
            for split in ("train", "valid", "sampled-test")
        )
        return Holdout(name, train, valid, test)

    @property
    def asked(self) -> list[str]:
        """The validation texts, then the test texts."""
        return [unit.text for unit in self.valid + self.test]

    def epochs(self, memo: Memo, recipe: FineTunedEncoder) -> list[Matrix]:
        """Probabilities for the asked texts, after each epoch of fine-tuning."""
        return by_epoch(memo, recipe, labelled(self.train), self.asked)

    def validation_score(self, asked: Matrix) -> float:
        """Macro-F1, from probabilities for the asked texts."""
        return macro_f1(labelled(self.valid)[1], likeliest(asked[: len(self.valid)]))

    def frozen(self, memo: Memo, encoder: str, learner: str, seed: int) -> Matrix:
        """Probabilities for the test texts."""
        texts, labels = labelled(self.train)
        known, unknown = (embedded(memo, encoder, t) for t in (texts, labelled(self.test)[0]))
        return fit_on_vectors(learner, known, labels, seed).probabilities(Rows.of(unknown))
