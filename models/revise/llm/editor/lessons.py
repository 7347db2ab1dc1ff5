"""Threads as what the editor trains on. One that led to no change teaches it to decline."""

from dataclasses import dataclass

from models.revise.llm.editor.changes import Change, change_of
from models.revise.llm.editor.inputs import Inputs, Reader
from models.revise.llm.editor.view import View
from models.revise.request import Request


@dataclass(frozen=True)
class Lesson:
    inputs: Inputs
    code: range
    change: Change
    targets = 1

    def __len__(self) -> int:
        return self.code.stop + 1


def lesson_of(reader: Reader, request: Request, later: str) -> Lesson | None:
    """`later` is the author's later version of the source. None if the editor cannot view it."""
    view = View.of(request)
    return Lesson(reader.inputs(view), view.code, change_of(view, later)) if view else None
