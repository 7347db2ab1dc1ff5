"""The rows that the shipped adapter learns from: those that teach most for their CPU time."""

import random
import re
import zlib
from dataclasses import replace
from pathlib import Path

from eval.datasets.revision import Row, load_training, narrowed
from models.revise.lines import Span, replacement_for, split_lines
from models.revise.llm.prompts.tuned import TunedPrompt
from models.revise.llm.tuning.lessons import Lesson, lesson_from

SEED = 7
VALIDATION_ROWS = 24
_HUNK_ROWS = 2000
_MAX_PROMPT_CHARACTERS = 750
_MAX_ANSWER_CHARACTERS = 220
_MAX_UNSEEN_WORDS = 1
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def is_held_out(row: Row) -> bool:
    """A quarter of the training rows, which the ranker needs the adapter never to have seen."""
    return zlib.crc32(row.id.encode()) % 4 == 0


def curriculum(data_dir: Path) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons for training and for validation."""
    chance = random.Random(SEED)
    ranged: list[Lesson] = []
    hunks: list[Lesson] = []
    validation: list[Lesson] = []
    for row in load_training(data_dir):
        lesson = lesson_from(row if row.has_range else _with_range(row, chance), TunedPrompt())
        if isinstance(lesson, Lesson) and _learnable(lesson):
            (validation if is_held_out(row) else ranged if row.has_range else hunks).append(lesson)
    hunks.sort(key=lambda lesson: len(" ".join(lesson.messages[-1].content.split())))
    # Rows with a real commented range are the few that are like live requests: they count twice.
    return [*ranged, *ranged, *hunks[:_HUNK_ROWS]], chance.sample(validation, VALIDATION_ROWS)


def _with_range(row: Row, chance: random.Random) -> Row:
    """A hunk's change nearly always starts on its fourth line, so crop the hunk at random."""
    changed = narrowed(row).request
    old, new = split_lines(row.request.source), split_lines(row.revised)
    kept = Span(
        max(1, changed.start_line - chance.randint(0, 3)),
        min(len(old), changed.end_line + chance.randint(1, 3)),
    )
    lines = replacement_for(kept, old, new)
    if lines is None:
        return narrowed(row)
    first, last = changed.start_line - kept.first + 1, changed.end_line - kept.first + 1
    if chance.random() < 0.6:
        first, last = 1, len(kept)
    request = replace(row.request, source="".join(kept.of(old)), start_line=first, end_line=last)
    return replace(row, request=request, revised="".join(lines))


def _learnable(lesson: Lesson) -> bool:
    """Short, and made of words that the code or the comment holds."""
    prompt = lesson.messages[-1].content
    added = " ".join(line for line in lesson.answer.split("\n") if line.startswith("+"))
    unseen = _words(added) - _words(prompt)
    return (
        len(" ".join(prompt.split())) <= _MAX_PROMPT_CHARACTERS
        and len(" ".join(lesson.answer.split())) <= _MAX_ANSWER_CHARACTERS
        and len(unseen) <= _MAX_UNSEEN_WORDS
    )


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}
