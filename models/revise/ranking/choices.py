"""Everything on offer for one request, described for the ranker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from models.revise.checks import fault_in, normalised
from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, apply
from models.revise.literal.guesses import guesses
from models.revise.literal.orders.follow import follow_orders
from models.revise.literal.quoted import Aligner
from models.revise.literal.remark import read_remark
from models.revise.ranking.change import describe_change
from models.revise.ranking.features import Describer, Features, comment_terms
from models.revise.ranking.options import Option, gather, splices_between
from models.revise.request import Candidate, Request


@dataclass(frozen=True)
class Slate:
    """The options as the ranker sees them: numbers and tags, and no code."""

    terms: frozenset[str]
    features: list[Features]
    tags: list[frozenset[str]]


class Choices:
    def __init__(self, request: Request) -> None:
        self._path = request.path
        text = normalised(request.source)
        last = min(request.end_line, text.count("\n")) - 1
        self.code = Code(request.path, text, min(max(request.start_line - 1, 0), last), last)
        self.remark = read_remark(request.comment)
        self._aligner = Aligner(self.code)
        self.orders = follow_orders(self._aligner, self.remark)

    @cached_property
    def _literal(self) -> list[Edit]:
        return [*self.orders.edits, *guesses(self._aligner, self.remark)]

    def options(self, candidates: Sequence[Candidate] = ()) -> list[Option]:
        """The literal edits and a model's candidates. One that is spelled out comes first."""
        from_model = [
            Edit(
                splices_between(self.code, normalised(each.revised)),
                each.origin,
                dict(each.evidence),
            )
            for each in candidates
        ]
        return gather(self.code, [*self._literal, *from_model])

    def slate(self, options: Sequence[Option]) -> Slate:
        describer = Describer(self.code, self.remark)
        changes = [describe_change(self.code, option.edit.splices) for option in options]
        shared = {"certain": self.orders.certain is not None, "directed": bool(self.orders.edits)}
        features = [
            describer.of(change) | option.evidence | shared
            for option, change in zip(options, changes, strict=True)
        ]
        answered = [c for option, c in zip(options, changes, strict=True) if option.from_model]
        for described, change in zip(features, changes, strict=True) if answered else ():
            described |= {
                "model.options": len(answered),
                "model.same_lines": max(
                    len(change.lines & c.lines) / len(change.lines | c.lines) for c in answered
                ),
                "model.also_removes": max(_within(change.removed, c.removed) for c in answered),
                "model.also_adds": max(_within(change.added, c.added) for c in answered),
            }
        return Slate(comment_terms(self.remark), features, [change.tags for change in changes])

    def revised(self, edit: Edit) -> str:
        """Still normalised."""
        return apply(self.code.text, edit.splices)

    def fault(self, edit: Edit) -> str | None:
        ordered = edit is self.orders.certain
        return fault_in(self._path, self.code.text, self.revised(edit), ordered=ordered)


def _within(part: Counter[str], whole: Counter[str]) -> float:
    return (part & whole).total() / part.total() if part else -1
