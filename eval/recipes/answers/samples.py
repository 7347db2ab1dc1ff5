"""Models' answers to training comments: what can be seen of each, and whether it was adopted."""

import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from eval.datasets.revision import load_training
from eval.live.labels import answered, labelled
from eval.live.threads import LiveThread
from eval.revision.answers import RecordedGpt
from models.chat.protocol import ModelError
from models.revise.adoption import Fate, fate
from models.revise.checks import first_fault
from models.revise.llm.generation import CandidateSource
from models.revise.ranking.answers_evidence import agreeing, describe
from models.revise.ranking.best import built_in_edits
from models.revise.request import Candidate, Request

RECORDED_ANSWERS = "live/answers.jsonl"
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
    sound = [answer for answer in answers if not first_fault(request, answer.revised)]
    built_in = built_in_edits(request) if sound else []
    samples = []
    for answer in sound:
        twin = agreeing(request, answer, built_in)
        adopted = worth * fate_of(answer.revised).adopted
        samples.append(
            Sample(describe(request, answer, twin), twin.score if twin else None, adopted)
        )
    return Case(group, samples)


def _training(threads: Iterable[LiveThread]) -> list[LiveThread]:
    return [thread for thread in threads if not thread.is_test and not thread.holds_suggestion]


def stated_cases(data_dir: Path, threads: Sequence[LiveThread]) -> Iterator[Case]:
    """A strong model's recorded answers."""
    for thread, record in labelled(data_dir / RECORDED_ANSWERS, _training(threads)):
        revised = answered(thread.source, record)
        answer = Candidate(revised, "model.answer", {"claim": record["confidence"]})
        answers = [answer] if record["verdict"] == "edit" else []
        yield _case(thread.organisation, thread.request, answers, thread.fate)


def prompted_cases(data_dir: Path) -> Iterator[Case]:
    """GPT-3.5's recorded answers to the paper's kind of prompt."""
    rows = [row for row in load_training(data_dir) if row.gpt_answer is not None]
    model = RecordedGpt(rows)
    for row in rows:
        group = str(zlib.crc32(row.repository.encode()) % _REPOSITORY_GROUPS)
        answers = model.generate(row.request).candidates
        fate_of = partial(fate, row.request.source, later=row.revised)
        yield _case(group, row.request, answers, fate_of, _CHANGED_SHARE)


def tuned_cases(
    threads: Sequence[LiveThread], adapter: CandidateSource, count: int
) -> Iterator[Case]:
    """The adapter's own answers. A larger `count` begins with the same threads."""
    chosen = _training(threads)
    random.Random(0).shuffle(chosen)
    for thread in chosen[:count]:
        request = thread.request
        try:
            # It reads nothing else, and its cache is keyed by the whole request.
            answers = adapter.generate(replace(request, files={}, precedents=(), changed=None))
        except ModelError as error:
            if error.unavailable:
                raise
            yield Case(thread.organisation, [])
        else:
            yield _case(thread.organisation, request, answers.candidates, thread.fate)
