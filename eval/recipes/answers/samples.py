"""Models' answers to training comments: what can be seen of each, and whether it was adopted."""

import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from eval.datasets.revision import load_training
from eval.live.threads import LiveThread
from eval.recipes.answers.recorded import Answer
from eval.revision.answers import RecordedGpt
from models.chat.protocol import ModelError
from models.revise.adoption import Fate, fate
from models.revise.checks import first_fault
from models.revise.llm.generation import CandidateSource, Generation
from models.revise.llm.reading.replacements import Misfit
from models.revise.llm.reading.verdict import Verdict
from models.revise.llm.stating import stated_candidate
from models.revise.ranking.answers_evidence import agreeing, describe
from models.revise.ranking.best import built_in_edits
from models.revise.request import Candidate, Request

_REPOSITORY_GROUPS = 5
_CHANGED_SHARE = 0.75
"""A quarter of live commented lines never change. In the paper's datasets, all do."""


@dataclass(frozen=True)
class Sample:
    facts: dict[str, float]
    twin: float | None
    """The score of the built-in edit that agrees."""
    adopted: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Case:
    """One comment, and the answers to it that passed the checks."""

    group: str
    samples: list[Sample]


def _case(
    group: str,
    request: Request,
    answers: Iterable[Candidate],
    fate_of: Callable[[str], Fate],
    worth: float = 1.0,
) -> Case:
    sound = [each for each in answers if not first_fault(request, each.revised, each.files)]
    built_in = built_in_edits(request) if sound else []
    samples = []
    for answer in sound:
        twin = agreeing(request, answer, built_in)
        adopted = worth * fate_of(answer.revised).adopted
        samples.append(
            Sample(describe(request, answer, twin), twin.score if twin else None, adopted)
        )
    return Case(group, samples)


def _is_training(thread: LiveThread) -> bool:
    return not thread.is_test and not thread.holds_suggestion


def stated_cases(answers: Iterable[tuple[LiveThread, Answer]]) -> Iterator[Case]:
    """A strong model's recorded answers, but for those to test threads."""
    for thread, answer in answers:
        if _is_training(thread):
            request = thread.request
            yield _case(thread.organisation, request, _stated(request, answer), thread.fate)


def _stated(request: Request, answer: Answer) -> list[Candidate]:
    verdict = Verdict.model_validate(answer)
    if verdict.verdict != "edit":
        return []
    try:
        return [stated_candidate(request, verdict)]
    except Misfit:
        return []


def prompted_cases(data_dir: Path) -> Iterator[Case]:
    """GPT-3.5's recorded answers to the paper's kind of prompt."""
    rows = [row for row in load_training(data_dir) if row.gpt_answer is not None]
    model = RecordedGpt(rows)
    for row in rows:
        group = str(zlib.crc32(row.repository.encode()) % _REPOSITORY_GROUPS)
        answers = model.generate(row.request).candidates
        fate_of = partial(fate, row.request.source, later=row.revised)
        yield _case(group, row.request, answers, fate_of, _CHANGED_SHARE)


@dataclass(frozen=True)
class WithoutReview:
    """The adapter reads none of the review's other parts, and its cache is keyed by request."""

    adapter: CandidateSource
    searches = True

    def generate(self, request: Request) -> Generation:
        return self.adapter.generate(replace(request, files={}, precedents=(), changed=None))


def adapter_threads(threads: Iterable[LiveThread], count: int) -> list[LiveThread]:
    """A larger `count` begins with the same threads."""
    chosen = list(filter(_is_training, threads))
    random.Random(0).shuffle(chosen)
    return chosen[:count]


def tuned_cases(
    threads: Sequence[LiveThread], adapter: CandidateSource, count: int
) -> Iterator[Case]:
    """The adapter's own answers."""
    for thread in adapter_threads(threads, count):
        request = thread.request
        try:
            answers = WithoutReview(adapter).generate(request)
        except ModelError as error:
            if error.unavailable:
                raise
            yield Case(thread.organisation, [])
        else:
            yield _case(thread.organisation, request, answers.candidates, thread.fate)
