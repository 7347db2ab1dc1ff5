"""The live bot's decision on one request, less what only a pull request can tell."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.review.reasons import Reason
from bot.settings import Policy
from models.revise.intent import asks_for_change, holds_suggestion
from models.revise.request import Request
from models.revise.reviser import Reviser


@dataclass(frozen=True)
class Verdict:
    revised: str | None
    confidence: float
    post: bool
    reason: str


class Suggester:
    def __init__(self, reviser: Reviser, policy: Policy, warn: Callable[[str, bool], None]) -> None:
        """`warn` hears once of each way in which the language model fails, and if it is down."""
        self._reviser, self._policy, self._warn = reviser, policy, warn
        chosen = policy.min_confidence
        self._threshold = reviser.min_confidence if chosen is None else chosen
        self._model_is_down = False
        self._warned: set[str] = set()

    def decide(self, request: Request) -> Verdict:
        silence = self._silence(request)
        # As on a pull request, a comment that asks for nothing costs no model call.
        idle_talk = silence is Reason.NO_REQUEST and bool(request.comment.strip())
        use_model = not self._model_is_down and not idle_talk
        proposal = self._reviser.propose(request, use_model=use_model)
        self._model_is_down |= proposal.model_unavailable
        if proposal.model_failure and proposal.model_failure not in self._warned:
            self._warned.add(proposal.model_failure)
            self._warn(proposal.model_failure, proposal.model_unavailable)
        if proposal.revised is None:
            failed = proposal.model_failure or self._model_is_down
            reason = silence or (Reason.MODEL_FAILED if failed else None)
            return Verdict(None, 0.0, False, reason.value if reason else proposal.reason)
        if silence is None and proposal.confidence < self._threshold:
            silence = Reason.LOW_CONFIDENCE
        elif silence is None and proposal.wild_guess:
            silence = Reason.NO_CANDIDATE
        reason_text = silence.value if silence else proposal.reason
        return Verdict(proposal.revised, proposal.confidence, silence is None, reason_text)

    def _silence(self, request: Request) -> Reason | None:
        if any(map(holds_suggestion, (request.comment, *(t.body for t in request.thread)))):
            return Reason.HOLDS_SUGGESTION
        if not asks_for_change(request.comment):
            return Reason.NO_REQUEST
        if self._policy.ignores_path(request.path):
            return Reason.IGNORED_PATH
        return Reason.ON_REQUEST if self._policy.mode == "on-request" else None
