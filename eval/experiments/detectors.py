"""Our detectors beside the labels that the original tools gave the same folds."""

from collections.abc import Iterator, Mapping
from functools import partial

from eval.experiments.published import DATASET_NAMES, SENTISEAD_PAPER
from eval.experiments.sentisead import ten_fold
from eval.runs.context import Context
from eval.runs.experiment import Case, Experiment, Outcome, Trial
from eval.sentiment.cases import sentiment_cases

_TOOLS = {"Senti4SD": "senti4sd", "SentiCR": "senticr", "SentiStrength-SE": "sentistrength"}


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    for dataset in ("so-calefato", "jira-ortu", "github"):
        trial = partial(Trial, SENTISEAD_PAPER, "Original tools", DATASET_NAMES[dataset])
        for tool, ours in _TOOLS.items():
            yield trial(tool, {"macro-f1": None}, partial(_original, tool.lower(), dataset))
            measure = partial(_ours, ours, dataset)
            yield trial(f"ours, in the style of {tool}", {"macro-f1": None}, measure, baseline=tool)


def _original(tool: str, dataset: str, context: Context) -> Outcome:
    units = ten_fold(dataset, context).units
    return Outcome([Case(unit.id, unit.label, unit.tools[tool], unit.text) for unit in units])


def _ours(detector: str, dataset: str, context: Context) -> Outcome:
    tenfold = ten_fold(dataset, context)
    return Outcome(sentiment_cases(tenfold.units, tenfold.shallow(detector)))


EXPERIMENT = Experiment(_trials)
