"""The revision paper's six settings: zero-shot, few-shot and fine-tuned, persona or not."""

from collections.abc import Iterator, Mapping

from eval.experiments import published
from eval.revision.protocol import BASE, PAPER_SHARE, Setting
from eval.runs.experiment import Experiment, Option, Trial
from models.errors import NitmendError

_COMPARE = Option("GPT-3.5", "Whose figures to show: GPT-3.5 or Magicoder.")


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    if options["compare"] not in ("GPT-3.5", "Magicoder"):
        raise NitmendError(f"Cannot compare with that model. {_COMPARE.help}")
    for row in published.revision_rows():
        if (row.table, row.model) == ("Table 4", options["compare"]):
            setting = Setting(
                persona="persona" in row.setting,
                few_shot="few-shot" in row.setting,
                share=PAPER_SHARE if "fine-tuned" in row.setting else 0,
            )
            yield setting.trial(row, baseline="zero-shot")


EXPERIMENT = Experiment(_trials, {"compare": _COMPARE, "base": BASE})
