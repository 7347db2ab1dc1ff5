"""The revision paper's three prompt designs, zero-shot and few-shot."""

from collections.abc import Iterator, Mapping

from eval.experiments import published
from eval.revision.protocol import Setting
from eval.runs.experiment import Experiment, Trial


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    for row in published.revision_rows():
        if row.table == "Table 7":
            prompt, shots = row.setting.split(", ")
            yield Setting(prompt, few_shot=shots == "few-shot").trial(row, baseline=f"P1, {shots}")


EXPERIMENT = Experiment(_trials)
