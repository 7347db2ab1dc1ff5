"""Zhang et al.'s classic learners over frozen embeddings."""

from collections.abc import Iterator, Mapping
from functools import partial

from eval.experiments import published
from eval.experiments.published import DATASET_NAMES, SENTIMENT_PAPER, PaperRow
from eval.runs.context import Context
from eval.runs.experiment import Experiment, Option, Outcome, Trial
from eval.sentiment.cases import sentiment_cases
from eval.sentiment.holdout import Holdout


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    stand_in = options["encoder"]
    for row in published.sentiment_encoders("Table 8"):
        yield Trial(
            SENTIMENT_PAPER,
            row.table,
            DATASET_NAMES[row.dataset],
            f"{row.model}, {row.setting}",
            row.published,
            partial(_measure, row),
            note=stand_in and f"the encoder is {stand_in}",
            costly="" if row.model == "DistilBERT" else "a quarter of an hour each on a CPU",
        )


def _measure(row: PaperRow, context: Context) -> Outcome:
    holdout = Holdout.load(context.data_dir, row.dataset, context.limit)
    encoder = context.options["encoder"] or row.model.lower()
    probabilities = holdout.frozen(context.memo, encoder, row.setting, context.seed)
    return Outcome(sentiment_cases(holdout.test, probabilities))


EXPERIMENT = Experiment(
    _trials,
    {"encoder": Option("", "A name or folder that stands in for each of the paper's encoders.")},
)
