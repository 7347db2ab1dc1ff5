"""Uddin et al.'s ten-fold tables, on each dataset and on all of them pooled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from eval.datasets.official import load_uddin
from eval.datasets.sentiment import FOLDS, SENTISEAD_SETS, Unit, load_folds
from eval.experiments import published
from eval.experiments.published import DATASET_NAMES, SENTISEAD_PAPER
from eval.runs.context import Context
from eval.runs.experiment import Case, Experiment, Option, Outcome, Trial
from eval.sentiment.cases import sentiment_cases
from eval.sentiment.complementarity import ANY, corrections
from eval.sentiment.tenfold import TenFold
from models.errors import NitmendError
from models.tone.detectors.panel import DETECTORS
from models.tone.ensembles.stacker import STACKING_LEARNERS
from models.tone.sentiment_model import Matrix, likeliest

_METRICS = ("weighted-kappa", "harmonic-f1", "macro-precision", "macro-recall", "micro-f1")
_ALONE, _ENSEMBLER, _WITH_PEERS = _DEEP_TABLES = ("Table 13", "Table 15", "Table 17")
_ENCODERS = ("bert", "roberta", "albert", "xlnet")
_OTHER_LEARNERS = "Other learners"
_OURS = "our own detectors and folds"
_POOLED = f"{_OURS}; the paper pools six sets, one of which may not be copied"
_TWO_CLASSES = "on Jira Lin, neutral counts as wrong, where the authors appear to drop it"


class System(NamedTuple):
    table: str
    name: str
    method: str
    """A name in the tone catalog, or an encoder."""
    pooled: Mapping[str, float | None]


def systems() -> Iterator[System]:
    for table, name, method, *values in published.sections()["sentisead"]["pooled"]:
        yield System(table, name, method, dict(zip(_METRICS, values, strict=True)))
    for learner in STACKING_LEARNERS:
        if learner != "forest":
            yield System(_OTHER_LEARNERS, learner, f"sentisead-{learner}", dict.fromkeys(_METRICS))


def dataset_trial(system: System, dataset: str) -> Trial:
    by_dataset = published.sections()["sentisead"]["datasets"]
    theirs = dict(zip(by_dataset["order"], by_dataset.get(system.name, ()), strict=False))
    figures = {"harmonic-f1": theirs.get(dataset), "macro-f1": None}
    table, note = f"{system.table} by dataset", _TWO_CLASSES if dataset == "jira-lin" else _OURS
    return _trial(system, table, DATASET_NAMES[dataset], figures, [dataset], note)


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    datasets = [name.strip() for name in options["datasets"].split(",")]
    if unknown := [name for name in datasets if name not in (*SENTISEAD_SETS, "so-uddin")]:
        raise NitmendError(
            f"There is no dataset {unknown[0]!r}. {EXPERIMENT.options['datasets'].help}"
        )
    yield from _complementarity_trials(datasets)
    for system in systems():
        figures = {**system.pooled, "macro-f1": None}
        yield _trial(system, system.table, "Pooled", figures, datasets, _POOLED)
    for system in systems():
        yield from (dataset_trial(system, dataset) for dataset in datasets)


def _trial(
    system: System,
    table: str,
    column: str,
    figures: Mapping[str, float | None],
    datasets: Sequence[str],
    note: str,
) -> Trial:
    costly = ""
    if system.table in _DEEP_TABLES:
        costly = "ten fine-tunings; best on a GPU"
    elif system.table == _OTHER_LEARNERS:
        costly = "the paper gives no figure for these"
    baseline = "SentiCR" if system.table in ("Table 5", "Table 8") else "RF-B"
    return Trial(
        SENTISEAD_PAPER,
        table,
        column,
        system.name,
        figures,
        partial(_measure, system, datasets),
        note=note,
        costly=costly,
        baseline="" if baseline == system.name else baseline,
    )


def _measure(system: System, datasets: Sequence[str], context: Context) -> Outcome:
    folds = _folds(context) if system.table in _DEEP_TABLES else None
    cases: list[Case] = []
    for dataset in datasets:
        tenfold = ten_fold(dataset, context)
        cases += sentiment_cases(tenfold.units, _judged(system, tenfold, folds, context))
    notes = [f"only fold {', '.join(map(str, folds))} of ten"] if folds else []
    if system.table in _DEEP_TABLES and context.options["encoder"]:
        notes.append(f"every encoder is {context.options['encoder']}")
    return Outcome(cases, "; ".join(notes))


def _judged(system: System, tenfold: TenFold, folds: list[int] | None, context: Context) -> Matrix:
    if system.table not in _DEEP_TABLES:
        return tenfold.shallow(system.method)
    stand_in = context.options["encoder"]
    peers = [name for name in _ENCODERS if name != system.method and system.table == _WITH_PEERS]
    return tenfold.transformer(
        stand_in or system.method,
        ensembler=system.table != _ALONE,
        peers=[stand_in or peer for peer in peers],
        folds=folds,
    )


def _folds(context: Context) -> list[int] | None:
    named = context.options["folds"].replace(",", " ").split()
    if not set(named) <= set(map(str, range(FOLDS))):
        raise NitmendError("Write folds as numbers from 0 to 9, such as folds=0,1.")
    return sorted(set(map(int, named))) or None


def ten_fold(dataset: str, context: Context) -> TenFold:
    return TenFold(context.sample(_units(context.data_dir, dataset)), context.memo, context.seed)


@lru_cache(maxsize=8)
def _units(data_dir: Path, dataset: str) -> list[Unit]:
    return load_uddin(data_dir) if dataset == "so-uddin" else load_folds(data_dir, dataset)


def _complementarity_trials(datasets: Sequence[str]) -> Iterator[Trial]:
    figures = published.sections()["sentisead"]
    for wrong, units, *shares in figures["corrections"]:
        row = {
            f"right by {tool}": share / 100
            for tool, share in zip(figures["correctors"], shares, strict=True)
            if not math.isnan(share)
        }
        measure = partial(_corrected, wrong, units == "polar", datasets)
        column = f"Pooled, {units} units"
        yield Trial(SENTISEAD_PAPER, "Table 3", column, f"{wrong} is wrong", row, measure, _POOLED)


def _corrected(wrong: str, polar: bool, datasets: Sequence[str], context: Context) -> Outcome:
    sets = [ten_fold(dataset, context) for dataset in datasets]
    truth = [unit.label for each in sets for unit in each.units]
    labels = {
        tool: [label for each in sets for label in likeliest(each.shallow(tool))]
        for tool in DETECTORS
    }
    hits = {by: corrections(truth, labels, wrong, by, polar=polar) for by in (*DETECTORS, ANY)}
    return Outcome(values={f"right by {by}": fmean(found) for by, found in hits.items() if found})


EXPERIMENT = Experiment(
    _trials,
    {
        "datasets": Option(
            ",".join(SENTISEAD_SETS),
            f"Choose from {', '.join(SENTISEAD_SETS)} and, if you have its file, so-uddin.",
        ),
        "folds": Option("", "Fine-tune transformers for these folds alone, such as 0,1."),
        "encoder": Option("", "A name or folder that stands in for each of the paper's encoders."),
    },
)
