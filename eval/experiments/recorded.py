"""The authors' own outputs, scored by our code. No model runs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from eval.datasets import recorded_answers, revision
from eval.datasets.files import text_lines
from eval.datasets.sentiment import load_split
from eval.experiments import published
from eval.experiments.published import DATASET_NAMES, REVISION_PAPER, SENTIMENT_PAPER, PaperRow
from eval.revision.cases import revision_case
from eval.runs.context import Context
from eval.runs.experiment import Case, Experiment, Outcome, Trial

UNCHANGED = "The input, unchanged"
_OTHER_POLARITY = {"positive": "negative", "negative": "positive"}
_DACT_OUTPUTS = {"D-ACT": "prediction-beam-1.txt", "TufanoT5": "prediction_beam_1.txt"}
_SUBSET = "2,425 of the 13,104 test rows"


def sentiment_trials() -> Iterator[Trial]:
    for row in published.sentiment_prompts():
        dataset, system = DATASET_NAMES[row.dataset], f"{row.model}, {row.setting}"
        yield Trial(SENTIMENT_PAPER, row.table, dataset, system, row.published, partial(_read, row))


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    yield from sentiment_trials()
    unpublished = dict.fromkeys(("exact-match-paper", "exact-match", "codebleu"))
    rows = [
        *published.revision_rows(),
        PaperRow("Table 4", "codereviewer", UNCHANGED, "", unpublished),
    ]
    for row in rows:
        trial = partial(
            Trial, REVISION_PAPER, row.table, DATASET_NAMES[row.dataset], row.model, row.published
        )
        if row.dataset in revision.DACT_PROJECTS and row.model in _DACT_OUTPUTS:
            yield trial(partial(_dact, row))
        elif row.dataset == "codereviewer" and row.model in (
            "Guo et al.",
            "CodeReviewer",
            UNCHANGED,
        ):
            yield trial(partial(_codereviewer, row.model), note=_SUBSET)


def _read(row: PaperRow, context: Context) -> Outcome:
    units = load_split(context.data_dir, row.dataset, "sampled-test")
    which = row.dataset, row.model, row.setting
    answers = recorded_answers.answers(context.data_dir, *which)
    cases = []
    for unit, answer in context.sample(list(zip(units, answers, strict=True))):
        label = recorded_answers.label_in(answer, *which)
        if (row.dataset, label) == ("jira", "neutral"):  # The authors count it as the wrong label.
            label = _OTHER_POLARITY[unit.label]
        cases.append(Case(unit.id, unit.label, label, unit.text))
    return Outcome(cases)


def _dact(row: PaperRow, context: Context) -> Outcome:
    rows = revision.load(context.data_dir, f"dact-{row.dataset}-test")
    file = f"revision/dact/{row.dataset}/outputs/{row.model}/{_DACT_OUTPUTS[row.model]}"
    pairs = list(zip(rows, text_lines(context.data_dir, file), strict=True))
    return Outcome([revision_case(*pair) for pair in context.sample(pairs)])


def _codereviewer(system: str, context: Context) -> Outcome:
    cases = []
    for row in context.sample(revision.load(context.data_dir, "codereviewer-test")):
        old, new = map(_as_scored, row.hunks)
        outputs = {"Guo et al.": row.gpt_code, "CodeReviewer": row.model_code, UNCHANGED: old}
        cases.append(revision_case(replace(row, revised=new), outputs[system]))
    return Outcome(cases)


def _as_scored(hunk: str) -> str:
    """The published counts leave git's "No newline" remark in the reference."""
    return "\n".join(line if line.startswith("\\") else line[1:] for line in hunk.split("\n"))


EXPERIMENT = Experiment(_trials)
