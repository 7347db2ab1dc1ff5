"""How the shipped adapter is trained."""

from collections.abc import Callable
from pathlib import Path

from eval.recipes.reviser.curriculum import SEED, curriculum
from models.revise.llm.tuning.options import Options
from models.revise.llm.tuning.trainer import Outcome, train


def train_adapter(
    data_dir: Path, out: Path, minutes: float | None, report: Callable[[float, float], None]
) -> Outcome:
    # DoRA and dropout each cost CPU time that more rows repay better.
    options = Options(
        base_revision="93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
        method="lora",
        alpha=32,
        dropout=0.0,
        layers=21,
        learning_rate=1e-3,
        epochs=1,
        minutes=minutes,
        batch_size=6,
        max_length=300,
        seed=SEED,
    )
    return train(*curriculum(data_dir), out, options, report)
