"""From a request to the best revision that is safe to apply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from models.chat.protocol import ModelError
from models.revise.checks import fault_in, normalised
from models.revise.ranking.best import Scored, built_in_edits, why_no_edit
from models.revise.ranking.ranker import LITERAL, PROMPTED, TUNED, Ranker
from models.revise.ranking.storage import load_ranker, shipped_ranker
from models.revise.request import Candidate, Proposal, Request

MAX_COMMENT_CHARACTERS = 10_000
MAX_SOURCE_CHARACTERS = 2_000_000
MAX_COMMENTED_CHARACTERS = 100_000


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
        if self._generator is None or not use_model:
            return self._built_in(request)
        try:
            generation = self._generator.generate(request)
        except ModelError as error:
            best = self._built_in(request)
            failed = replace(best.proposal, model_failure=str(error), tokens=error.tokens)
            return replace(best, proposal=replace(failed, model_unavailable=error.unavailable))
        best = self._answered(request, generation.candidates)
        return replace(best, proposal=replace(best.proposal, tokens=generation.tokens))

    def _built_in(self, request: Request) -> Choice:
        edits = built_in_edits(request)
        return self._choice(edits[0], LITERAL) if edits else _nothing(why_no_edit(request))

    def _answered(self, request: Request, candidates: Sequence[Candidate]) -> Choice:
        if not candidates:
            return _nothing("the language model made no edit")
        answer = candidates[0]
        source, revised = normalised(request.source), normalised(answer.revised)
        if fault := fault_in(request.path, source, revised):
            return _nothing(fault)
        agreeing = (
            each.score for each in built_in_edits(request) if each.revised == answer.revised
        )
        score = max([-0.5, *agreeing])
        edit = Scored(answer.revised, score, answer.origin, "the language model's revision")
        return self._choice(edit, self.setup)

    def _choice(self, edit: Scored, setup: str) -> Choice:
        proposal = Proposal(
            edit.revised,
            self.ranker.calibrations[setup].confidence(edit.score),
            edit.origin,
            edit.summary,
            wild_guess=edit.wild_guess,
            files=edit.files,
            caveat=edit.caveat,
            explanation=edit.explanation,
        )
        return Choice(proposal, edit.score, setup)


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
