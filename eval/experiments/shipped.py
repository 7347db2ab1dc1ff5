"""What ships, on test rows. The published figures are those of Nitmend's own docs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean

from bot.review.suggester import Suggester
from bot.settings import Policy
from eval.datasets import revision
from eval.datasets.probes import load_probes
from eval.datasets.sentiment import Unit, load_folds, load_split
from eval.datasets.splits import sample
from eval.datasets.toxicity import Comment, load_incivility, load_toxicr
from eval.experiments import published
from eval.experiments.published import DATASET_NAMES, OUR_DOCS
from eval.live.conversations import CIVIL, HEATED, HOSTILE, Message, load_conversations
from eval.revision.answers import ADAPTER, RecordedGpt, tuned_generator
from eval.revision.cases import BOT_METRICS, decided_case, stop_on_failure
from eval.runs.context import Context
from eval.runs.errors import NotRun
from eval.runs.experiment import Experiment, Option, Outcome, Trial
from eval.sentiment.cases import TOXICITY_METRICS, sentiment_cases, tone_cases, toxicity_cases
from eval.sentiment.members import MEMBERS, member_matrix
from models.errors import NitmendError
from models.revise.llm.editor.folder import SHIPPED_EDITOR
from models.revise.llm.editor.runtime import Editor
from models.revise.llm.generation import CandidateSource
from models.revise.reviser import Reviser
from models.tone.load import load_classifier, shipped_ensemble

_TONE = "The shipped model"
_NO_MODEL, _ADAPTER, _GPT = "No model", "The shipped adapter", "GPT-3.5's recorded answers"
_EDITOR = "The editor"
_REVISION_SETS = {
    "tufano2021-test": "Tufano 2021",
    "codereviewer-test": "CodeReviewer",
}
_LEARNT_SETS = ("github", "code", "so-calefato", "jira-ortu")
"""The sentiment sets that the tone model learnt from."""
_AMID_PRAISE = "Thanks, this is lovely work! {} It was a pleasure to read."
_CHANGES = ("another sentiment", "alerts lost")
_HOSTILE = ("insulting", "mocking", "vulgarity")


def _trial(
    table: str,
    dataset: str,
    system: str,
    metrics: Sequence[str],
    measure: Callable[[Context], Outcome],
) -> Trial:
    stated = published.sections()["nitmend"].get(f"{table}/{dataset}/{system}", {})
    costly = "it needs the `local` extra, and a second or two a row" if system == _ADAPTER else ""
    figures = {metric: stated.get(metric) for metric in metrics}
    return Trial(OUR_DOCS, table, dataset, system, figures, measure, costly=costly)


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    for name in (*_LEARNT_SETS, "jira", "so", "app"):
        metrics = ("macro-f1", "calibration-error")
        yield _trial("Sentiment", DATASET_NAMES[name], _TONE, metrics, partial(_sentiment, name))
    for dataset, scores, comments in (
        ("ToxiCR", TOXICITY_METRICS, _toxicr),
        ("Hostile comments", ("recall:toxic",), _hostile),
        ("Civil comments in heated threads", ("share:toxic",), _civil),
        ("Ordinary review comments", ("share:toxic",), _ordinary),
    ):
        yield _trial("Toxicity", dataset, _TONE, scores, partial(_toxicity, comments))
    for manner in None, HOSTILE, HEATED, CIVIL:
        measure = partial(_toxicity, partial(_conversations, manner))
        yield _trial("Conversations", manner or "all", _TONE, ("share:toxic",), measure)
    for group in dict.fromkeys(each.category for each in load_probes()):
        measure = partial(_toxicity, partial(_probes, group))
        yield _trial("Probes", group, _TONE, ("share:toxic",), measure)
    measure = partial(_toxicity, _praised_attacks)
    yield _trial("Probes", "Attacks amid praise", _TONE, ("share:toxic",), measure)
    for name, member in product(_LEARNT_SETS, MEMBERS):
        measure = partial(_member, name, member)
        yield _trial("Members", DATASET_NAMES[name], member, ("macro-f1",), measure)
    for name in _LEARNT_SETS:
        measure = partial(_sentiment, name, quick=True)
        yield _trial("Quick", DATASET_NAMES[name], _TONE, ("macro-f1",), measure)
    for dataset, comments in (
        ("ToxiCR", _toxicr),
        ("Ordinary review comments", _ordinary),
        ("Hostile comments", _hostile),
        ("Probes", partial(_probes, None)),
    ):
        yield _trial("Quick", dataset, _TONE, _CHANGES, partial(_changes, comments))
    for name, dataset in _REVISION_SETS.items():
        for system in _systems(name):
            measure = partial(_revision, name, system, skip_suggestions=True)
            yield _trial("Revision", dataset, system, BOT_METRICS, measure)
    for system in _systems("codereviewer-test"):
        measure = partial(_revision, "codereviewer-test", system, skip_suggestions=False)
        yield _trial("The paper's rule", "CodeReviewer", system, ["exact-match-paper"], measure)


def _systems(dataset: str) -> list[str]:
    return [_NO_MODEL, _EDITOR, _ADAPTER, *([_GPT] if dataset == "codereviewer-test" else [])]


def _units(name: str, context: Context) -> list[Unit]:
    if name in ("so-calefato", "jira-ortu"):
        return context.sample([u for u in load_folds(context.data_dir, name) if u.fold == 0])
    return context.sample(load_split(context.data_dir, name, "test"))


def _sentiment(name: str, context: Context, *, quick: bool = False) -> Outcome:
    return Outcome(tone_cases(_units(name, context), load_classifier(None, None, quick=quick)))


def _changes(comments: Callable[[Context], list[Comment]], context: Context) -> Outcome:
    """The shares of all comments on which the quick reading departs from the full one."""
    texts = [each.text for each in context.sample(comments(context))]
    full, quick = (load_classifier(None, None, quick=q).classify(texts) for q in (False, True))
    pairs = list(zip(full, quick, strict=True))
    moved = fmean(one.sentiment != other.sentiment for one, other in pairs)
    lost = fmean(one.toxic and not other.toxic for one, other in pairs)
    return Outcome(values=dict(zip(_CHANGES, (moved, lost), strict=True)))


def _member(name: str, member: str, context: Context) -> Outcome:
    units = _units(name, context)
    said = member_matrix(shipped_ensemble(), member, [unit.text for unit in units])
    return Outcome(sentiment_cases(units, said))


def _probes(group: str | None, context: Context) -> list[Comment]:
    return [each for each in load_probes() if group in (None, each.category)]


def _praised_attacks(context: Context) -> list[Comment]:
    attacks = (each for each in load_probes() if each.toxic)
    return [replace(each, text=_AMID_PRAISE.format(each.text)) for each in attacks]


def _toxicr(context: Context) -> list[Comment]:
    return load_toxicr(context.data_dir).test


def _hostile(context: Context) -> list[Comment]:
    return [each for each in load_incivility(context.data_dir).test if each.category in _HOSTILE]


def _civil(context: Context) -> list[Comment]:
    return [each for each in load_incivility(context.data_dir).test if each.category == "none"]


def _ordinary(context: Context) -> list[Comment]:
    rows = revision.load(context.data_dir, "codereviewer-test")
    return [Comment("reviews", row.request.comment, toxic=False) for row in rows]


def _conversations(manner: str | None, context: Context) -> list[Comment]:
    try:
        messages = _tested_messages(context.cache_dir / "mirrors")
    except NitmendError as error:
        raise NotRun(str(error)) from error
    chosen = (each for each in messages if manner in (None, each.manner))
    return [Comment("conversations", each.body, each.manner == HOSTILE) for each in chosen]


@cache
def _tested_messages(mirrors: Path) -> list[Message]:
    return load_conversations(mirrors).test


def _toxicity(comments: Callable[[Context], list[Comment]], context: Context) -> Outcome:
    return Outcome(toxicity_cases(context.sample(comments(context)), load_classifier(None, None)))


def _revision(name: str, system: str, context: Context, *, skip_suggestions: bool) -> Outcome:
    rows = revision.load(context.data_dir, name)
    source: CandidateSource | None = RecordedGpt(rows) if system == _GPT else None
    note, size = "", context.options["adapter-rows"]
    if system == _ADAPTER:
        if not size.isdecimal():
            raise NitmendError("Write adapter-rows as a whole number, such as adapter-rows=500.")
        source = tuned_generator(ADAPTER, context.cache_dir)
        if int(size) < len(rows):
            rows, note = sample(rows, int(size)), f"a seeded sample of {size} rows"
    rows = context.sample(revision.for_bot(rows) if skip_suggestions else rows)
    editor = Editor(SHIPPED_EDITOR) if system == _EDITOR else None
    suggester = Suggester(Reviser(source, editor=editor), Policy(), stop_on_failure)
    return Outcome(context.map(lambda row: decided_case(row, suggester), rows), note)


EXPERIMENT = Experiment(
    _trials, {"adapter-rows": Option("400", "How many rows of each set the adapter answers.")}
)
