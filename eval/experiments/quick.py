"""Sentisead's detectors and its forest, ten-fold, on the three small datasets."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from eval.experiments.sentisead import dataset_trial, systems
from eval.runs.experiment import Experiment, Trial


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    for system in systems():
        if system.table in ("Table 5", "Table 8"):
            for dataset in ("jira-lin", "app-lin", "so-lin"):
                yield replace(dataset_trial(system, dataset), table="Tables 5 and 8 by dataset")


EXPERIMENT = Experiment(_trials)
