"""History as the questions and answers that a model is trained on."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from models.chat.protocol import Message, ModelError
from models.revise.history import Example
from models.revise.llm.prompts.protocol import Prompt

UNCHANGED = "the author changed nothing"
OUT_OF_VIEW = "the change reaches beyond the lines that the prompt shows"
TOO_LONG = "too long"
REPEATED = "a repeat of an earlier row"


@dataclass(frozen=True)
class Lesson:
    messages: tuple[Message, ...]
    answer: str


def lessons_from(examples: Iterable[Example], prompt: Prompt) -> tuple[list[Lesson], Counter[str]]:
    """The usable rows, in order, and how many were left out for each reason."""
    lessons: dict[tuple[Message, ...], Lesson] = {}
    left_out: Counter[str] = Counter()
    for example in examples:
        lesson = lesson_from(example, prompt)
        if isinstance(lesson, str):
            left_out[lesson] += 1
        elif lessons.setdefault(lesson.messages, lesson) is not lesson:
            left_out[REPEATED] += 1
    return list(lessons.values()), left_out


def lesson_from(example: Example, prompt: Prompt) -> Lesson | str:
    """Or why the row teaches nothing."""
    if example.revised.split() == example.request.source.split():
        return UNCHANGED
    try:
        question = prompt.ask(example.request)
    except ModelError as error:
        if error.unavailable:
            raise
        return TOO_LONG
    answer = question.answer_for(example.revised)
    return OUT_OF_VIEW if answer is None else Lesson(tuple(question.messages), answer)


def write_chat_lines(path: Path, lessons: Sequence[Lesson]) -> None:
    """One `messages` array a line, as fine-tuning services and trainers take them."""
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for lesson in lessons:
            turns = [*lesson.messages, Message("assistant", lesson.answer)]
            file.write(json.dumps({"messages": [asdict(turn) for turn in turns]}) + "\n")
