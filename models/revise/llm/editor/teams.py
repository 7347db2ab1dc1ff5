"""Adapting an editor to a team's own history."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from models.revise.history import Example
from models.revise.llm.editor.export import restore
from models.revise.llm.editor.inputs import Reader
from models.revise.llm.editor.lessons import Lesson, lesson_of
from models.revise.llm.editor.training import train, with_adapter
from models.revise.llm.tuning.lessons import TOO_LONG
from models.revise.llm.tuning.loop import Outcome, Report
from models.revise.llm.tuning.options import Options

UNREADABLE = "no comment, or a commented line that is too long"


class Adaptation:
    def __init__(self, base: Path, options: Options) -> None:
        self._network, self._tokenizer = restore(base)
        self._options = options

    def lessons(self, examples: Iterable[Example]) -> tuple[list[Lesson], Counter[str]]:
        """The usable rows, in order, and how many were left out for each reason."""
        reader, lessons, left_out = Reader(self._tokenizer), [], Counter[str]()
        for example in examples:
            lesson = lesson_of(reader, example.request, example.outcome)
            if lesson and len(lesson) <= self._options.max_length:
                lessons.append(lesson)
            else:
                left_out[TOO_LONG if lesson else UNREADABLE] += 1
        return lessons, left_out

    def train(
        self, training: list[Lesson], checks: list[Lesson], out: Path, report: Report
    ) -> Outcome:
        model = with_adapter(self._network, self._options)
        return train(model, self._tokenizer, training, checks, out, self._options, report)
