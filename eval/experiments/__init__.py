"""The experiments. NAME is the `EXPERIMENT` of the module of that name."""

import importlib
from typing import TYPE_CHECKING

from models.errors import NitmendError

if TYPE_CHECKING:
    from eval.runs.experiment import Experiment

SUMMARIES = {
    "quick": "A first real table, in a minute or two.",
    "recorded": "The authors' own outputs, scored again.",
    "shipped": "Every accuracy figure in Nitmend's docs.",
    "live": "The bot on live Gerrit reviews: posts against adoption.",
    "own": "The bot's models on a labelled file of yours.",
    "sentisead": "Sentisead's detectors, votes and ensembles, ten-fold (Tables 3 to 17).",
    "detectors": "Our detectors against the labels of the original tools.",
    "sentiment-prompts": "The sentiment paper's prompts and shots (Tables 2 and 4).",
    "encoders": "Its fine-tuned encoders, and our ensemble (Table 5).",
    "embeddings": "Its frozen embeddings (Table 8).",
    "revision": "The revision paper's six settings (Table 4).",
    "revision-sizes": "The size of the fine-tuning set (Table 6).",
    "revision-prompts": "The three prompt designs (Table 7).",
}


def open_experiment(name: str) -> "Experiment":
    if name not in SUMMARIES:
        raise NitmendError(f"There is no experiment {name!r}. Choose from {', '.join(SUMMARIES)}.")
    experiment: Experiment = importlib.import_module(
        f"{__name__}.{name.replace('-', '_')}"
    ).EXPERIMENT
    return experiment
