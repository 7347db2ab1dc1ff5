"""The bot on live review threads: how many it answers, and how many answers are adopted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from bot.review.suggester import Suggester
from bot.toolkit import Toolkit
from eval.datasets.splits import sample
from eval.experiments import published
from eval.experiments.published import OUR_DOCS
from eval.live.answers import Answer, answer, with_thresholds_refitted
from eval.live.groups import Grouping, groupings
from eval.live.labels import labelled
from eval.live.projects import LAST_DATE, PROJECTS
from eval.live.threads import LiveThread, load
from eval.recipes.ranker.left_out import left_out_suggester
from eval.revision.cases import stop_on_failure
from eval.runs.context import Context
from eval.runs.errors import NotRun
from eval.runs.experiment import Experiment, Option, Outcome, Trial
from models.errors import NitmendError
from models.revise.comment.ditto import is_ditto

SAMPLE_SIZE = 5000
_METRICS = ("posts", "adopted", "exact")
_AUDIT_LABELS = ("good", "partial", "premature", "nonsense")
_SAMPLE, _TEST, _LEFT_OUT = "Sample", "Test rows", "Left out"
_ONLY_THRESHOLDS = (
    "only the threshold is fitted without each organisation; after `bot-eval rebuild ranker`, "
    "and with no model or ranker set, the weights are too"
)


@dataclass
class _Answers:
    """A run's trials share these, so that each thread is decided once."""

    _threads: list[LiveThread] | None = None
    _by_thread: dict[LiveThread, Answer] = field(default_factory=dict)
    _by_set: dict[str, list[Answer]] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    """By set."""

    def threads(self, context: Context) -> list[LiveThread]:
        if self._threads is None:
            self._threads = _load(context)
        return self._threads

    def of_set(self, name: str, context: Context) -> list[Answer]:
        if name not in self._by_set:
            rows = [t for t in self.threads(context) if t.is_test == (name == _TEST)]
            rows = sample(rows, SAMPLE_SIZE) if name == _SAMPLE else rows
            decide = self._left_out if name == _LEFT_OUT else self.to
            self._by_set[name] = decide(context.sample(rows), context)
        return self._by_set[name]

    def _left_out(self, threads: Sequence[LiveThread], context: Context) -> list[Answer]:
        names = {thread.organisation for thread in threads}
        unseeing = {n: each for n in names if (each := left_out_suggester(n, context.cache_dir))}
        if context.model or context.settings.ranker or unseeing.keys() != names:
            self.notes[_LEFT_OUT] = _ONLY_THRESHOLDS
            return list(with_thresholds_refitted(self.to(threads, context)))
        return replace(context, jobs=1).map(
            lambda thread: answer(thread, unseeing[thread.organisation]), threads, "Threads"
        )

    def to(self, threads: Sequence[LiveThread], context: Context) -> list[Answer]:
        settings = context.settings
        suggester = Suggester.of(Toolkit(settings).reviser, settings, stop_on_failure)
        new = [thread for thread in threads if thread not in self._by_thread]
        workers = context if suggester.has_model else replace(context, jobs=1)
        answers = workers.map(partial(answer, suggester=suggester), new, "Threads")
        self._by_thread.update(zip(new, answers, strict=True))
        return [self._by_thread[thread] for thread in threads]


def _load(context: Context) -> list[LiveThread]:
    options = context.options
    try:
        until = datetime.strptime(options["until"], "%Y-%m-%d").replace(tzinfo=UTC)
    except ValueError:
        raise NitmendError("Write until as a date, such as until=2026-09-01.") from None
    mirrors = Path(options["mirrors"]) if options["mirrors"] else None
    try:
        threads = load(_projects(options), context.cache_dir, mirrors, until)
    except NitmendError as error:
        raise NotRun(str(error)) from error
    return [thread for thread in threads if not thread.holds_suggestion]


def _projects(options: Mapping[str, str]) -> Sequence[str]:
    return list(dict.fromkeys(options["projects"].replace(",", " ").split())) or PROJECTS


def _trials(options: Mapping[str, str]) -> Iterator[Trial]:
    answers, ways = _Answers(), groupings(_projects(options))
    for name in _SAMPLE, _TEST, _LEFT_OUT:
        costly = "it decides every training row" if name == _LEFT_OUT else ""
        yield _trial(name, "All threads", partial(_all, answers, name), costly)
        yield _trial(name, "Dittos", partial(_dittos, answers, name), costly)
        for grouping in ways:
            for group in grouping.groups:
                measure = partial(_group, answers, name, grouping, group)
                yield _trial(f"{name}, by {grouping.name}", group, measure, costly)
    for part, is_test in ("training", False), ("test", True):
        for label in _AUDIT_LABELS:
            measure = partial(_audit, answers, label, is_test)
            yield _trial(f"Audit, {part}", label, measure, metrics=["posts"])


def _trial(
    table: str,
    dataset: str,
    measure: Callable[[Context], Outcome],
    costly: str = "",
    metrics: Sequence[str] = _METRICS,
) -> Trial:
    stated = published.sections()["nitmend"].get(f"{table}/{dataset}/Nitmend", {})
    figures = {metric: stated.get(metric) for metric in metrics}
    return Trial(OUR_DOCS, table, dataset, "Nitmend", figures, measure, costly=costly)


def _all(answers: _Answers, name: str, context: Context) -> Outcome:
    found = answers.of_set(name, context)
    return Outcome([each.case for each in found], answers.notes.get(name, ""))


def _group(answers: _Answers, name: str, by: Grouping, group: str, context: Context) -> Outcome:
    found = answers.of_set(name, context)
    return Outcome([each.case for each in found if by.group_of(each.thread) == group])


def _dittos(answers: _Answers, name: str, context: Context) -> Outcome:
    """Its posts are a share of all threads, so they are the points that dittos add."""
    found = answers.of_set(name, context)
    dittos = [a.case.posted and is_ditto(a.thread.row.comment) for a in found]
    return Outcome([replace(a.case, posted=ditto) for a, ditto in zip(found, dittos, strict=True)])


def _audit(answers: _Answers, label: str, is_test: bool, context: Context) -> Outcome:
    """A suggestion counts as posted only if it is the very one that was labelled."""
    file = context.data_dir / "live" / "audit.jsonl"
    if not file.is_file():
        raise NotRun("needs live/audit.jsonl under --data-dir")
    threads = (thread for thread in answers.threads(context) if thread.is_test == is_test)
    audited = context.sample([p for p in labelled(file, threads) if p[1]["label"] == label])
    found = answers.to([thread for thread, _ in audited], context)
    cases = [
        replace(a.case, posted=a.case.posted and a.revised_sha1.startswith(row["revised_sha1"]))
        for a, (_, row) in zip(found, audited, strict=True)
    ]
    return Outcome(cases, f"{label}: {sum(c.posted for c in cases):,} of {len(cases):,}")


EXPERIMENT = Experiment(
    _trials,
    {
        "mirrors": Option(
            "", "The folder that holds OWNER/NAME.git. Unset: mirrors, in the cache."
        ),
        "projects": Option("", "Gerrit projects, as OWNER/NAME, comma-separated. Unset: all 15."),
        "until": Option(f"{LAST_DATE:%Y-%m-%d}", "Only changes merged before this date."),
    },
    reads_public_data=False,
)
