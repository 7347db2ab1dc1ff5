"""Zhang et al.'s prompts and shots, put to the run's language model."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from eval.datasets.sentiment import LABELS, Unit, load_split
from eval.experiments import published
from eval.experiments.published import DATASET_NAMES, SENTIMENT_PAPER, PaperRow
from eval.runs.context import Context
from eval.runs.experiment import Experiment, Option, Outcome, Trial
from eval.sentiment.cases import sentiment_cases
from eval.sentiment.holdout import labelled
from models.errors import NitmendError
from models.tone.prompted import PromptedClassifier
from models.tone.sentiment_model import Matrix, one_hot

_ORIGINS = {
    "code": "a code review",
    "github": "a GitHub comment",
    "app": "an app review",
    "jira": "a Jira issue comment",
    "so": "a Stack Overflow post",
}
# A label takes a few tokens, and a local model would go on to its limit.
_LOCAL_ANSWER_TOKENS = 24


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    rows = [row for row in published.sentiment_prompts() if row.model == options["compare"]]
    if not rows:
        raise NitmendError(f"Cannot compare with that model. {EXPERIMENT.options['compare'].help}")
    for row in rows:
        yield Trial(
            SENTIMENT_PAPER,
            row.table,
            DATASET_NAMES[row.dataset],
            row.setting,
            {**row.published, **({"auc": None} if options["auc"] == "yes" else {})},
            partial(_measure, row),
            note=f"published is {row.model} 13B's",
            flags="--model NAME",
            baseline="" if row.setting == "prompt 0" else "prompt 0",
        )


def _measure(row: PaperRow, context: Context) -> Outcome:
    chat = context.chat()
    number = int(row.setting.removeprefix("prompt ").removesuffix("-shot"))
    prompt, shots = (0, number) if row.setting.endswith("-shot") else (number, 0)
    classifier = PromptedClassifier(
        chat, prompt, shots, _ORIGINS[row.dataset], LABELS[row.dataset], context.seed
    )
    if chat.name.startswith("local:"):
        classifier.answer_tokens = _LOCAL_ANSWER_TOKENS
    classifier.fit(*labelled(load_split(context.data_dir, row.dataset, "train")))

    def judge(unit: Unit) -> Matrix:
        label = classifier.ask(unit.text)
        row = one_hot([label])
        if context.options["auc"] == "yes":
            # The label stands, whatever the model then says of its chances.
            row = np.average([row[0], classifier.stated_probabilities(unit.text, label)], 0, [2, 1])
        return row

    units = context.sample(load_split(context.data_dir, row.dataset, "sampled-test"))
    rows = np.vstack(context.map(judge, units, row.setting))
    return Outcome(sentiment_cases(units, rows), f"measured with {chat.name}")


EXPERIMENT = Experiment(
    _trials,
    {
        "compare": Option("Vicuna", "Whose figures to show: Llama 2-Chat, Vicuna or WizardLM."),
        "auc": Option("no", "With yes, a second call a text asks for probabilities."),
    },
)
