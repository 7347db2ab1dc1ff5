"""Training on a team's own labels, and comparing the result with the shipped model."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from models.errors import NitmendError
from models.scores import macro_f1
from models.tone.classifier import Classifier
from models.tone.ensembles.folds import assign_folds, same_text
from models.tone.load import shipped_ensemble
from models.tone.prose import prose
from models.tone.sentiment_model import SentimentModel
from models.tone.storage import MANIFEST
from models.tone.verdict import Sentiment

FEWEST_TEXTS = 20
MOST_TEXTS = 200_000
_HELD_OUT_ONE_IN = 5

Labelled = Sequence[tuple[str, Sentiment]]


@dataclass(frozen=True)
class Scores:
    macro_f1: float
    accuracy: float


@dataclass(frozen=True)
class Comparison:
    held_out: int
    trained: Scores
    shipped: Scores


def check_trainable(rows: Labelled) -> None:
    distinct = len({same_text(prose(text)) for text, _ in rows[: MOST_TEXTS // 10]} - {""})
    if len(rows) > MOST_TEXTS:
        raise NitmendError(f"There are over {MOST_TEXTS:,} rows. Train on a sample of them.")
    if distinct < FEWEST_TEXTS:
        raise NitmendError(
            f"Training needs {FEWEST_TEXTS} different comments with words outside quotes and "
            f"code, and there are {distinct}. Label more."
        )
    if len({label for _, label in rows}) < 2:
        raise NitmendError(f"Every label is {rows[0][1]}. Add comments of another sentiment.")


def fitted(model: SentimentModel, rows: Labelled) -> SentimentModel:
    """On each comment's prose, which is what it will be asked about."""
    return model.fit([prose(text) for text, _ in rows], [label for _, label in rows])


def compare(new_model: Callable[[], SentimentModel], rows: Labelled, seed: int) -> Comparison:
    """Hold out a fifth of the comments, with every repeat of them."""
    groups = [same_text(prose(text)) for text, _ in rows]
    fold_of = assign_folds(groups, [label for _, label in rows], _HELD_OUT_ONE_IN, seed)
    training = [row for row, fold in zip(rows, fold_of, strict=True) if fold]
    held_out = [row for row, fold in zip(rows, fold_of, strict=True) if not fold]
    ensemble = shipped_ensemble()
    trained = Classifier(ensemble, fitted(new_model(), training))
    return Comparison(
        len(held_out), _scores(trained, held_out), _scores(Classifier(ensemble), held_out)
    )


def _scores(classifier: Classifier, rows: Labelled) -> Scores:
    truth = [label for _, label in rows]
    said = [tone.sentiment for tone in classifier.classify([text for text, _ in rows])]
    return Scores(macro_f1(truth, said), sum(map(str.__eq__, truth, said)) / len(rows))


def check_destination(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).is_file():
        raise NitmendError(f"{folder} holds other files. Name a new or empty folder.")


def save_whole(model: SentimentModel, folder: Path) -> None:
    """An earlier model in the folder stays whole until this one is."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".nitmend-") as draft:
            model.save(Path(draft, "model"))
            shutil.copytree(Path(draft, "model"), folder, dirs_exist_ok=True)
    except OSError as error:
        raise NitmendError(f"Cannot save in {folder}: {error.strerror}. Name another.") from error
