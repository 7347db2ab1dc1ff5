"""From a request to the best revision that is safe to apply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from models.chat.protocol import ModelError
from models.revise.checks import restored
from models.revise.literal.edit import Edit
from models.revise.literal.remark import MAX_COMMENT_CHARACTERS
from models.revise.ranking.choices import Choices
from models.revise.ranking.ranker import LITERAL, PROMPTED, TUNED, Ranker, is_wild_guess, setup_of
from models.revise.ranking.storage import load_ranker, shipped_ranker
from models.revise.request import Candidate, Proposal, Request

MAX_SOURCE_CHARACTERS = 2_000_000
MAX_COMMENTED_CHARACTERS = 100_000
_MAX_CHECKS = 8
_REASONS = {
    "addition": "adds what the comment quotes",
    "call": "calls the function that the comment names",
    "idiom": "makes the rewrite that the comment names",
    "insert": "adds the code that the comment quotes",
    "lines": "uses the code that the comment quotes",
    "modifier": "changes a modifier",
    "punctuation": "corrects the punctuation",
    "quoted": "uses the code that the comment quotes",
    "remove": "removes the lines",
    "rename": "renames it throughout its scope",
    "restructure": "restructures the lines",
    "restyle": "changes the name's letter case",
    "spacing": "changes the white space",
    "spelling": "corrects the spelling",
    "substitute": "substitutes what the comment names",
    "trim": "removes part of the line",
    "unwrap": "removes the block's frame",
}


class _Generation(Protocol):
    @property
    def candidates(self) -> Sequence[Candidate]: ...
    @property
    def tokens(self) -> int: ...


class CandidateSource(Protocol):
    @property
    def searches(self) -> bool:
        """True of a fine-tuned model."""
        ...

    def generate(self, request: Request) -> _Generation: ...


@dataclass(frozen=True)
class Choice:
    """A proposal, with what recalibrating needs to know of it."""

    proposal: Proposal
    score: float = 0.0
    setup: str = LITERAL
    spelled_out: bool = False


def _nothing(reason: str) -> Choice:
    return Choice(Proposal(None, 0.0, "", reason))


class Reviser:
    """Safe to share between threads."""

    def __init__(
        self, generator: CandidateSource | None = None, ranker: Path | Ranker | None = None
    ) -> None:
        self._generator = generator
        self.ranker = (
            load_ranker(ranker) if isinstance(ranker, Path) else ranker or shipped_ranker()
        )
        self.setup = LITERAL if generator is None else TUNED if generator.searches else PROMPTED
        self.min_confidence = self.ranker.calibrations[self.setup].threshold

    def propose(self, request: Request, *, use_model: bool = True) -> Proposal:
        """A model's failure is reported in the proposal, and literal edits still count."""
        return self.choose(request, use_model=use_model).proposal

    def choose(self, request: Request, *, use_model: bool = True) -> Choice:
        if reason := _out_of_bounds(request):
            return _nothing(reason)
        choices = Choices(request)
        if choices.orders.objection:
            return _nothing(choices.orders.objection)
        if (certain := choices.orders.certain) and not choices.fault(certain):
            return self._spelled_out(request, choices, certain)
        if self._generator is None or not use_model:
            return self._best(request, choices, ())
        try:
            generation = self._generator.generate(request)
        except ModelError as error:
            best = self._best(request, choices, ())
            failed = replace(best.proposal, model_failure=str(error), tokens=error.tokens)
            return replace(best, proposal=replace(failed, model_unavailable=error.unavailable))
        best = self._best(request, choices, generation.candidates)
        return replace(best, proposal=replace(best.proposal, tokens=generation.tokens))

    def _spelled_out(self, request: Request, choices: Choices, edit: Edit) -> Choice:
        score = dict(self.ranker.scores(choices.slate(choices.options()))).get(0, -10.0)
        estimate = self.ranker.calibrations[LITERAL].confidence(score)
        confidence = max(estimate, self.ranker.spelled_precision, self.min_confidence)
        return Choice(_proposal(request, choices, edit, confidence), score, spelled_out=True)

    def _best(self, request: Request, choices: Choices, candidates: Sequence[Candidate]) -> Choice:
        options = choices.options(candidates)
        if not options:
            return _nothing("no edit follows from the comment")
        slate = choices.slate(options)
        setup, faults = setup_of(slate), []
        for index, score in self.ranker.scores(slate)[:_MAX_CHECKS]:
            if fault := choices.fault(options[index].edit):
                faults.append(fault)
                continue
            confidence = self.ranker.calibrations[setup].confidence(score)
            proposal = _proposal(request, choices, options[index].edit, confidence)
            wild = is_wild_guess(slate, index, score)
            return Choice(replace(proposal, wild_guess=wild), score, setup)
        return _nothing(faults[0])


def _out_of_bounds(request: Request) -> str | None:
    if len(request.comment) > MAX_COMMENT_CHARACTERS:
        return f"the comment is over {MAX_COMMENT_CHARACTERS:,} characters"
    if len(request.source) > MAX_SOURCE_CHARACTERS:
        return f"the file is over {MAX_SOURCE_CHARACTERS:,} characters"
    if not request.source.strip("\ufeff"):
        return "the file is empty"
    commented = request.source.split("\n")[max(0, request.start_line - 1) : request.end_line]
    if sum(map(len, commented)) > MAX_COMMENTED_CHARACTERS:
        return f"the commented lines are over {MAX_COMMENTED_CHARACTERS:,} characters"
    return None


def _proposal(request: Request, choices: Choices, edit: Edit, confidence: float) -> Proposal:
    reason = _REASONS.get(edit.origin.removeprefix("literal."), "the language model's revision")
    return Proposal(
        restored(request.source, choices.revised(edit)), confidence, edit.origin, reason
    )
