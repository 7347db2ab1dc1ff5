"""The one decision on a request: suggest this, or stay silent for this reason."""

import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from bot.review.budget import Budget
from bot.review.guard import guarded
from bot.review.lone_thread import triaged
from bot.review.reasons import Reason
from bot.review.verdicts import Attempt
from bot.settings import Policy, Settings
from models.revise.comment.reader import asks_for_change
from models.revise.ranking.ranker import LITERAL
from models.revise.request import Proposal, Request
from models.revise.reviser import Choice, Reviser

_SECONDS, _SECONDS_WITH_MODEL = 30, 900
_STILL_ASKS = (Reason.HOLDS_SUGGESTION, Reason.IGNORED_PATH, Reason.ON_REQUEST)
_NO_CHOICE = Choice(Proposal(None, 0.0, "", ""))

Warn = Callable[[str, bool], None]
"""Hears once of each way in which the language model fails, and whether it is down."""


@dataclass(frozen=True)
class Verdict:
    silence: Reason | None
    """None if the edit is posted."""
    choice: Choice = _NO_CHOICE
    """The best edit, posted or not."""
    detail: str = ""
    """Says more than `silence` does."""
    threshold: float | None = None
    """The confidence that was needed, if it came to that."""

    @property
    def proposal(self) -> Proposal:
        return self.choice.proposal

    @property
    def revised(self) -> str | None:
        return self.proposal.revised

    @property
    def confidence(self) -> float:
        return self.proposal.confidence

    @property
    def post(self) -> bool:
        return self.silence is None

    @property
    def reason(self) -> str:
        """What the edit is, or why it is not posted."""
        return self.detail or (self.silence.value if self.silence else self.proposal.reason)

    @property
    def rests_on_threshold(self) -> bool:
        return self.silence in (None, Reason.LOW_CONFIDENCE)


@dataclass(frozen=True)
class Suggester:
    """Safe to share between threads."""

    reviser: Reviser
    policy: Policy
    warn: Warn = lambda failure, is_down: None
    budget: Budget = field(default_factory=lambda: Budget(sys.maxsize, 0))
    time_limit: float | None = None
    _warned: set[str] = field(default_factory=set, repr=False)
    _warning: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @classmethod
    def of(cls, reviser: Reviser, settings: Settings, warn: Warn | None = None) -> Self:
        suggester = cls(reviser, settings, time_limit=settings.time_limit)
        return replace(suggester, warn=warn) if warn else suggester

    @property
    def has_model(self) -> bool:
        return self.reviser.has_model

    @property
    def seconds(self) -> float:
        return self.time_limit or (_SECONDS_WITH_MODEL if self.has_model else _SECONDS)

    def decide(self, request: Request, *, regardless: bool = True) -> Verdict:
        """As on a pull request with this one thread, just written.

        With `regardless`, a comment that triage passes over still gets its best edit, unposted.
        """
        subject = f"{request.path}:{request.start_line}"
        verdict = guarded(lambda: self._decide(request, regardless), subject, self.seconds)
        return Verdict(verdict) if isinstance(verdict, Reason) else verdict

    def attempt(self, request: Request, *, commanded: bool) -> Verdict:
        """The decision on a request that triage has let through."""
        choice, lack = self._choose(request, use_model=True)
        proposal, chosen = choice.proposal, self.policy.min_confidence
        if proposal.revised is None or proposal.wild_guess:
            detail = "" if lack else self._why_none(request, proposal, commanded)
            return Verdict(lack or Reason.NO_CANDIDATE, choice, detail)
        if commanded:
            return Verdict(None, choice)
        if self.has_model and choice.setup == LITERAL and not asks_for_change(request.comment):
            # Triage let it through only for the model's sake.
            return Verdict(lack or Reason.NO_REQUEST, choice)
        threshold = choice.threshold if chosen is None else chosen
        silence = None if proposal.confidence >= threshold else lack or Reason.LOW_CONFIDENCE
        return Verdict(silence, choice, threshold=threshold)

    def _decide(self, request: Request, regardless: bool) -> Verdict:
        outcome = triaged(request, self.policy, has_model=self.has_model)
        if isinstance(outcome, Attempt):
            asked = replace(
                request, comment=outcome.request, thread=outcome.context, position=outcome.position
            )
            return self.attempt(asked, commanded=outcome.commanded)
        has_no_comment = not (request.comment.strip() or request.thread)
        use_model = outcome.reason in _STILL_ASKS or has_no_comment
        # Talk that asks for nothing costs no model call, and a request that has ended no edit.
        if regardless and (use_model or outcome.reason is Reason.NO_REQUEST):
            trusted = tuple(turn for turn in request.thread if turn.by in ("reviewer", "author"))
            choice, _ = self._choose(replace(request, thread=trusted), use_model=use_model)
            return Verdict(outcome.reason, choice, outcome.detail)
        return Verdict(outcome.reason, detail=outcome.detail)

    def _choose(self, request: Request, *, use_model: bool) -> tuple[Choice, Reason | None]:
        """The best edit, and why the model had no say in it, if it should have had."""
        if not (use_model and self.has_model):
            return self.reviser.choose(request, use_model=False), None
        with self.budget.turn() as tokens_left:
            choice = self.reviser.choose(request, tokens_left=tokens_left)
            proposal = choice.proposal
            failure, is_down = proposal.model_failure, proposal.model_unavailable
            self.budget.record(proposal.tokens, failure, unavailable=is_down)
        with self._warning:
            if failure and failure not in self._warned:
                self._warned.add(failure)
                self.warn(failure, is_down)
        if is_down or (not tokens_left and self.budget.model_down):
            return choice, Reason.MODEL_FAILED
        return choice, None if tokens_left else Reason.OVER_BUDGET

    def _why_none(self, request: Request, proposal: Proposal, commanded: bool) -> str:
        why = "no edit follows from the comment" if proposal.wild_guess else proposal.reason
        if self.has_model or not commanded:
            return why
        if request.comment:
            return f"{why}, and no language model is set"
        return "revising with no instruction needs a language model, and none is set"
