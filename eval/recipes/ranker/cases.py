"""Training cases: the options for a comment, and which of them the author chose."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from eval.datasets.revision import TRAINING_SETS, Row, for_bot, load, narrowed
from eval.datasets.splits import sample
from eval.recipes.reviser.curriculum import is_held_out
from eval.revision.answers import RecordedGpt
from models.chat.protocol import ModelError
from models.revise.code.endings import normalised
from models.revise.intent import asks_for_change
from models.revise.llm.generation import CandidateSource
from models.revise.ranking.change import describe_change
from models.revise.ranking.choices import Choices, Slate
from models.revise.ranking.options import splices_between
from models.revise.ranking.ranker import LITERAL, PROMPTED, TUNED
from models.revise.ranking.recalibration import is_right
from models.revise.request import Candidate

_MAX_STAND_IN_LINES = 6


@dataclass(frozen=True)
class Case:
    id: str
    source: str
    setup: str
    slate: Slate
    right: list[bool]
    safe: list[bool]
    spelled_out: bool
    """If so, that edit is the first option."""
    asks: bool
    true_tags: frozenset[str]
    stand_in: bool = False
    """Its range is the lines that changed. That leaks, so it teaches and is never scored."""

    @property
    def half(self) -> int:
        return hashlib.sha256(self.id.encode()).digest()[0] % 2

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.id[::-1].encode()) % folds


def cases_of(row: Row, answers: Sequence[tuple[str, Sequence[Candidate]]]) -> Iterator[Case]:
    choices, truth = Choices(row.request), normalised(row.revised)
    splices = splices_between(choices.code, truth)
    tags = describe_change(choices.code, splices).tags if splices else frozenset()
    verdicts: dict[str, bool] = {}
    for setup, candidates in answers:
        options = [] if choices.orders.objection else choices.options(candidates)
        texts = [choices.revised(option.edit) for option in options]
        for option, text in zip(options, texts, strict=True):
            if text not in verdicts:
                verdicts[text] = choices.fault(option.edit) is None
        right = [is_right(choices.code.text, text, truth) for text in texts]
        safe = [verdicts[text] for text in texts]
        spelled_out = bool(options) and options[0].edit is choices.orders.certain and safe[0]
        asks = asks_for_change(row.request.comment)
        yield Case(
            row.id, row.dataset, setup, choices.slate(options), right, safe, spelled_out, asks, tags
        )


def stand_in_case(row: Row) -> Iterator[Case]:
    """Only the Java rows say which lines the comment was on. This lends the others a range."""
    narrow = narrowed(row)
    lines = narrow.request.end_line - narrow.request.start_line + 1
    if not row.has_range and lines <= _MAX_STAND_IN_LINES and zlib.crc32(row.id.encode()) % 2:
        for case in cases_of(narrow, [(LITERAL, [])]):
            features = [each | {"stand_in": 1.0} for each in case.slate.features]
            yield replace(case, slate=replace(case.slate, features=features), stand_in=True)


def row_cases(row: Row, adapter: CandidateSource | None) -> Iterator[Case]:
    answers: list[tuple[str, Sequence[Candidate]]] = [(LITERAL, [])]
    if row.gpt_answer is not None:
        answers.append((PROMPTED, RecordedGpt([row]).generate(row.request).candidates))
    if adapter:
        answers.append((TUNED, _adapter_candidates(row, adapter)))
    yield from cases_of(row, answers)
    yield from stand_in_case(row)


def _adapter_candidates(row: Row, adapter: CandidateSource) -> Sequence[Candidate]:
    if Choices(row.request).orders.certain:
        return []  # The bot asks no model about an edit that is spelled out.
    try:
        return adapter.generate(row.request).candidates
    except ModelError as error:
        if error.unavailable:
            raise
        return []


def training_cases(
    data_dir: Path, adapter: CandidateSource, adapter_rows: int, limit: int | None = None
) -> Iterator[Case]:
    """The adapter answers only rows that it was not trained on."""
    for source in TRAINING_SETS:
        rows = sample(for_bot(load(data_dir, source)), limit)
        # Rows with a commented range are those that are like live requests.
        count = adapter_rows if rows[0].has_range else adapter_rows // 2
        answered = {row.id for row in sample(list(filter(is_held_out, rows)), count)}
        for row in rows:
            yield from row_cases(row, adapter if row.id in answered else None)
