"""How the share of the training rows that a model is fine-tuned on moves its score."""

from collections.abc import Iterator, Mapping

from eval.experiments import published
from eval.revision.protocol import BASE, Setting
from eval.runs.experiment import Experiment, Trial


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    for row in published.revision_rows():
        if row.table == "Table 6":
            yield Setting(share=int(row.setting.removesuffix("%")) / 100).trial(row, baseline="6%")


EXPERIMENT = Experiment(_trials, {"base": BASE})
