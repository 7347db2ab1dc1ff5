"""From an option's evidence to the log odds that the author adopts it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from safetensors import safe_open
from safetensors.numpy import save_file

from models.revise.comment.learned import INTENT, OUTCOMES, LearnedReader
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.features import Features
from models.revise.ranking.trees import TREE_ARRAYS, Trees, matrix

SHIPPED_SCORER = Path(__file__).with_name("scorer.safetensors")
UNCALIBRATED = Calibration(1.0, 0.0, 0.5)
_HEADER = "nitmend-scorer"
_ABOVE_ABSENT = 20


def as_read(reader: LearnedReader, comment: Sequence[int], intent: Sequence[int]) -> Features:
    """What the learned reader makes of the comment's words, and of the intent's."""
    heads = {head: reader.log_odds(head, comment) for head in OUTCOMES}
    heads[INTENT] = reader.log_odds(INTENT, intent)
    return {f"reader.{head}": value + _ABOVE_ABSENT for head, value in heads.items()}


@dataclass(frozen=True)
class Scorer:
    reader: LearnedReader
    trees: Trees
    calibration: Calibration = UNCALIBRATED

    def log_odds(self, rows: Sequence[Features]) -> list[float]:
        scores: list[float] = self.trees.log_odds(matrix(rows, self.trees.names)).tolist()
        return scores


def save_scorer(scorer: Scorer, path: Path) -> None:
    arrays = {name: getattr(scorer.trees, name) for name in TREE_ARRAYS}
    arrays |= {f"reader.{head}": w.astype("float16") for head, w in scorer.reader.weights.items()}
    header = {"features": scorer.trees.names, "calibration": asdict(scorer.calibration)}
    save_file(arrays, path, {_HEADER: json.dumps(header)})


def load_scorer(path: Path) -> Scorer:
    with safe_open(path, framework="numpy") as file:
        header = json.loads(file.metadata()[_HEADER])
        heads = {h: file.get_tensor(f"reader.{h}").astype("float32") for h in (*OUTCOMES, INTENT)}
        trees = Trees(tuple(header["features"]), *map(file.get_tensor, TREE_ARRAYS))
    return Scorer(LearnedReader(heads), trees, Calibration(**header["calibration"]))


@cache
def shipped_scorer() -> Scorer:
    return load_scorer(SHIPPED_SCORER)
