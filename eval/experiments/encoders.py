"""Zhang et al.'s fine-tuned encoders, and our attempt on the best of them."""

from collections.abc import Iterator, Mapping
from functools import partial

from eval.datasets.sentiment import PAPER_SETS
from eval.experiments import published
from eval.experiments.published import DATASET_NAMES, SENTIMENT_PAPER, PaperRow
from eval.runs.context import Context
from eval.runs.experiment import Experiment, Option, Outcome, Trial
from eval.sentiment.blend import best_blend, members
from eval.sentiment.cases import sentiment_cases
from eval.sentiment.holdout import Holdout
from models.errors import NitmendError
from models.tone.pretrained.finetuned import FineTunedEncoder

_TABLE = "Table 5"


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    rows = published.sentiment_encoders(_TABLE)
    for row in rows:
        costly = "" if row.model == "DistilBERT" else "hours on a CPU; better on a GPU"
        dataset, measure = DATASET_NAMES[row.dataset], partial(_fine_tuned, row)
        yield Trial(
            SENTIMENT_PAPER, _TABLE, dataset, row.model, row.published, measure, costly=costly
        )
    for name in PAPER_SETS:
        rivals = [row.published for row in rows if row.dataset == name]
        best = {metric: max(rival[metric] or 0 for rival in rivals) for metric in rivals[0]}
        yield Trial(
            SENTIMENT_PAPER,
            _TABLE,
            DATASET_NAMES[name],
            "Our ensemble",
            best,
            partial(_ensemble, name),
            note="published is the best of the five encoders",
            baseline="DistilBERT",
        )


def _recipe(encoder: str, context: Context) -> FineTunedEncoder:
    epochs = context.options["epochs"]
    if not epochs.isdecimal() or not int(epochs):
        raise NitmendError("Write epochs as a whole number above 0, such as epochs=5.")
    source = context.options["encoder"] or encoder
    return FineTunedEncoder(source, epochs=int(epochs), seed=context.seed)


def _differences(context: Context) -> list[str]:
    encoder, epochs = context.options["encoder"], int(context.options["epochs"])
    notes = [f"the encoder is {encoder}"] if encoder else []
    paper = FineTunedEncoder.epochs
    return notes + ([f"fine-tuned for {epochs} of {paper} epochs"] if epochs != paper else [])


def _fine_tuned(row: PaperRow, context: Context) -> Outcome:
    holdout = Holdout.load(context.data_dir, row.dataset, context.limit)
    epochs = holdout.epochs(context.memo, _recipe(row.model.lower(), context))
    asked = max(epochs, key=holdout.validation_score)
    cases = sentiment_cases(holdout.test, asked[len(holdout.valid) :])
    return Outcome(cases, "; ".join(_differences(context)))


def _ensemble(dataset: str, context: Context) -> Outcome:
    holdout = Holdout.load(context.data_dir, dataset, context.limit)
    names = context.options["members"].replace(",", " ").split()
    recipes = {name: _recipe(name, context) for name in names}
    blend = best_blend(holdout, members(holdout, context.memo, recipes, context.seed))
    cases = sentiment_cases(holdout.test, blend.probabilities[len(holdout.valid) :])
    chosen = f"{DATASET_NAMES[dataset]}'s validation split chose {' + '.join(blend.members)}"
    return Outcome(cases, "; ".join([chosen, *(_differences(context) if names else ())]))


EXPERIMENT = Experiment(
    _trials,
    {
        "epochs": Option(str(FineTunedEncoder.epochs), "An encoder's best on validation is kept."),
        "members": Option("distilbert", "The fine-tuned encoders that our ensemble may use."),
        "encoder": Option("", "A name or folder that stands in for each of the paper's encoders."),
    },
)
