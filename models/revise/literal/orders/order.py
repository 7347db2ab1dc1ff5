"""A directive beside the code that it is about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from models.revise.literal.code import Code
from models.revise.literal.directives import Directive
from models.revise.literal.edit import Edit
from models.revise.literal.quoted import Aligner
from models.revise.literal.remark import Remark
from models.revise.literal.substitution import locate

FUNCTION_WORDS = ("function", "func", "method", "helper", "test", "constructor", "ctor")


class AlreadyDoneError(Exception):
    """The commented lines already are as the comment asks."""


@dataclass(frozen=True)
class Order:
    directive: Directive
    aligner: Aligner
    remark: Remark

    @property
    def code(self) -> Code:
        return self.aligner.code

    def named_spans(self) -> list[range]:
        """Where what the directive names stands on the commented lines."""
        old = self.directive.old
        return locate(self.code, old, self.code.commented) if old else []

    def named_lines(self) -> range:
        """The line on which it first does, or else all the commented lines."""
        lines = [self.code.line_of(span.start) for span in self.named_spans()]
        return range(lines[0], lines[0] + 1) if lines else self.code.commented


def sure(found: Edit, condition: object = True) -> Edit:
    return replace(found, evidence=found.evidence | {"sure": bool(condition)})


def first_sure(edits: Iterable[Edit], condition: object = True) -> Iterator[Edit]:
    for rank, each in enumerate(edits):
        yield sure(each, condition and not rank)
