"""The bot's models, as the settings name them, on a labelled file of the user's."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from bot.review.suggester import Suggester
from bot.toolkit import Toolkit
from eval.datasets.sentiment import Unit
from eval.datasets.toxicity import Comment
from eval.experiments.published import OUR_DOCS
from eval.revision.cases import BOT_METRICS, decided_case, stop_on_failure
from eval.runs.context import Context
from eval.runs.experiment import Experiment, Option, Outcome, Trial
from eval.sentiment.cases import TOXICITY_METRICS, tone_cases, toxicity_cases
from models.errors import NitmendError
from models.revise.history import read_history
from models.tables.labels import read_sentiments, read_toxicity

_SENTIMENT_METRICS = ("macro-f1", "micro-f1", "weighted-kappa", "auc")


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    tasks = {
        "sentiment": (_SENTIMENT_METRICS, _sentiment),
        "toxicity": (TOXICITY_METRICS, _toxicity),
        "history": (BOT_METRICS, _history),
    }
    for task, (metrics, measure) in tasks.items():
        if options[task]:
            name = Path(options[task]).name
            yield Trial(OUR_DOCS, task, name, "Nitmend", dict.fromkeys(metrics), measure)


def _sentiment(context: Context) -> Outcome:
    rows = read_sentiments(context.options["sentiment"], context.options["labels"])
    units = [Unit(str(number), "own", *row) for number, row in enumerate(rows, 1)]
    return Outcome(tone_cases(context.sample(units), Toolkit(context.settings).classifier()))


def _toxicity(context: Context) -> Outcome:
    comments = [Comment("own", *row) for row in read_toxicity(context.options["toxicity"])]
    classifier = Toolkit(context.settings).shipped_classifier
    return Outcome(toxicity_cases(context.sample(comments), classifier))


def _history(context: Context) -> Outcome:
    settings, file = context.settings, Path(context.options["history"])
    if settings.model and settings.examples and settings.examples.resolve() == file.resolve():
        raise NitmendError("That history is also the few-shot pool. Use `bot-eval backtest`.")
    suggester = Suggester.of(Toolkit(settings).reviser, settings, stop_on_failure)
    rows = context.sample(list(read_history(file)))
    return Outcome(context.map(lambda row: decided_case(row, suggester), rows))


EXPERIMENT = Experiment(
    _trials,
    {
        "sentiment": Option("", "A file with a text and a label in each row."),
        "labels": Option("", "What its labels mean, such as 0=neutral,1=positive,2=negative."),
        "toxicity": Option("", "A file with a text, and whether it is toxic, in each row."),
        "history": Option("", "A history file, as `nitmend learn` writes it."),
    },
    reads_public_data=False,
)
