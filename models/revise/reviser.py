"""From a request to the best revision that is safe to apply."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from models.chat.protocol import Declined, ModelError
from models.revise.checks import first_fault
from models.revise.llm.generation import CandidateSource, Generation
from models.revise.llm.stating import StatingGenerator
from models.revise.ranking.answers import judged
from models.revise.ranking.answers_trust import TrackRecord
from models.revise.ranking.best import NoEdit, Scored, best_edit, built_in_edits
from models.revise.ranking.ranker import EDITOR, LITERAL, PROMPTED, STATED, TUNED, Ranker
from models.revise.ranking.scorer import Scorer
from models.revise.ranking.storage import load_ranker, shipped_ranker
from models.revise.ranking.vetting import vetted_edit
from models.revise.request import Candidate, Proposal, Request

if TYPE_CHECKING:
    from models.revise.llm.editor.runtime import Editor

MAX_COMMENT_CHARACTERS = 10_000
MAX_SOURCE_CHARACTERS = 2_000_000
MAX_COMMENTED_CHARACTERS = 100_000


@dataclass(frozen=True)
class Choice:
    """A proposal, with what deciding and recalibrating need to know of it."""

    proposal: Proposal
    score: float = 0.0
    setup: str = LITERAL
    """Who made the edit. It differs from the reviser's after a fallback."""
    threshold: float = 1.0
    """The confidence at which that set-up's edits are posted, unless a team sets another."""


def _nothing(reason: str) -> Choice:
    return Choice(Proposal(None, 0.0, "", reason))


class Reviser:
    """Safe to share between threads."""

    def __init__(
        self,
        generator: CandidateSource | None = None,
        ranker: Path | Ranker | None = None,
        scorer: Scorer | None = None,
        editor: "Editor | None" = None,
    ) -> None:
        self._record = TrackRecord()
        self._generator, self._scorer, self._editor = generator, scorer, editor
        self.has_model = generator is not None
        """Of language. The editor is none: it costs no tokens, and reads no thread."""
        self.ranker = (
            load_ranker(ranker) if isinstance(ranker, Path) else ranker or shipped_ranker()
        )
        self.setup = EDITOR if editor else _usual_setup(generator)
        self.min_confidence = self.ranker.calibrations[self.setup].threshold

    def with_generator(self, generator: CandidateSource) -> "Reviser":
        """For the same model with other examples, so its track record carries on."""
        other = Reviser(generator, self.ranker, self._scorer, self._editor)
        other._record = self._record
        return other

    def propose(
        self, request: Request, *, use_model: bool = True, tokens_left: float | None = None
    ) -> Proposal:
        return self.choose(request, use_model=use_model, tokens_left=tokens_left).proposal

    def choose(
        self, request: Request, *, use_model: bool = True, tokens_left: float | None = None
    ) -> Choice:
        """The model decides. A built-in edit stands in only where it gives no answer at all.

        No call starts once `tokens_left` are spent. A model's failure is in the proposal.
        """
        if reason := _out_of_bounds(request):
            return _nothing(reason)
        allowed = math.inf if tokens_left is None else tokens_left
        if self._generator is None or not use_model or allowed <= 0:
            return self._built_in(request)
        tokens, steps = 0, list[str]()
        try:
            generation = self._generator.generate(request)
            while True:
                tokens += generation.tokens
                sound, fault = _checked(request, generation)
                if not fault or generation.again is None or tokens >= allowed:
                    break
                steps.append(f"The model was asked again, because {fault}.")
                generation = generation.again(fault)
        except ModelError as error:
            return self._after_failure(request, error, tokens)
        silence = fault or generation.refusal or "the language model changed nothing"
        choice = self._answered(request, sound, generation.summary) if sound else _nothing(silence)
        explanation = (*steps, *choice.proposal.explanation)
        return _amended(choice, tokens=tokens, explanation=explanation)

    def _built_in(self, request: Request) -> Choice:
        if self._editor:
            edit = vetted_edit(request, self._editor, self._scorer)
        else:
            edit = best_edit(request, self._scorer)
        if isinstance(edit, NoEdit):
            return _amended(_nothing(edit.reason), explanation=edit.explanation)
        return self._choice(edit, EDITOR if self._editor else LITERAL)

    def _after_failure(self, request: Request, error: ModelError, tokens: int) -> Choice:
        declined = isinstance(error, Declined)
        return _amended(
            _nothing("the language model declined") if declined else self._built_in(request),
            tokens=tokens + error.tokens,
            model_failure=str(error),
            model_unavailable=error.unavailable,
        )

    def _answered(self, request: Request, answers: list[Candidate], summary: str) -> Choice:
        built_in = built_in_edits(request)
        setup, edit = max(
            (judged(request, answer, built_in, self._record) for answer in answers),
            key=lambda pair: pair[1].score,
        )
        return self._choice(replace(edit, summary=summary or edit.summary), setup)

    def _choice(self, edit: Scored, setup: str) -> Choice:
        calibration = self.ranker.calibrations[setup]
        proposal = Proposal(
            edit.revised,
            calibration.confidence(edit.score),
            edit.origin,
            edit.summary,
            wild_guess=edit.wild_guess,
            files=edit.files,
            caveat=edit.caveat,
            explanation=edit.explanation,
        )
        return Choice(proposal, edit.score, setup, calibration.threshold)


def _amended(choice: Choice, **fields: Any) -> Choice:
    return replace(choice, proposal=replace(choice.proposal, **fields))


def _usual_setup(generator: CandidateSource | None) -> str:
    if generator is None:
        return LITERAL
    if isinstance(generator, StatingGenerator):
        return STATED
    return TUNED if generator.searches else PROMPTED


def _checked(request: Request, generation: Generation) -> tuple[list[Candidate], str]:
    """The answers that pass every check. If there are none, what is wrong with the first."""
    faults = [
        first_fault(request, each.revised, each.files) or "" for each in generation.candidates
    ]
    sound = [
        answer for answer, fault in zip(generation.candidates, faults, strict=True) if not fault
    ]
    return sound, "" if sound else next(iter(faults), generation.fault)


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
