"""From an attempt to a suggestion, or to the reason for none. Reads files and calls models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bot.forges.facts import Position
from bot.review.budget import Budget
from bot.review.files import PullFiles
from bot.review.markers import Offer
from bot.review.precedents import precedents_of
from bot.review.reasons import Reason
from bot.review.suggestion import Suggestion, suggestion_for
from bot.review.triage import Attempt, Skip
from bot.settings import Policy
from bot.toolkit import Toolkit
from models.revise.lines import Span, split_lines
from models.revise.request import Proposal, Request


@dataclass(frozen=True)
class Proposer:
    files: PullFiles
    toolkit: Toolkit
    policy: Policy
    budget: Budget
    head: str
    offers: Mapping[str, Offer]
    """What is already offered, by the id of the comment that asked for it."""

    def decide(self, attempt: Attempt) -> Suggestion | Skip:
        request = self._request(attempt)
        if isinstance(request, Reason):
            return attempt.skip(request)
        proposal = self.toolkit.reviser.propose(request, use_model=self.budget.allows_call)
        if proposal.wild_guess:
            proposal = replace(proposal, revised=None, reason="no edit follows from the comment")
        silence = self._silence(attempt, proposal)
        self.budget.record(
            proposal.tokens, proposal.model_failure, unavailable=proposal.model_unavailable
        )
        if silence or proposal.revised is None:
            return silence or attempt.skip(Reason.NO_CANDIDATE, self._why_none(attempt, proposal))
        outcome = suggestion_for(attempt, request, proposal, self.files)
        if isinstance(outcome, Suggestion) and self._is_offered(attempt, outcome):
            return attempt.skip(Reason.ALREADY_OFFERED)
        return outcome

    def _request(self, attempt: Attempt) -> Request | Reason:
        anchor = attempt.thread.anchor
        if anchor.position is Position.REMOVED_LINES:
            source = anchor.removed_text
            span = Span(1, len(split_lines(source)))
        elif (text := self.files.text(anchor.path, self.head)) is None:
            return Reason.UNREADABLE
        elif anchor.span is None or not self.files.holds(anchor, self.head):
            return Reason.OUTDATED
        else:
            source, span = text, anchor.span
        return Request(
            anchor.path,
            source,
            span.first,
            span.last,
            attempt.request,
            attempt.context,
            precedents=precedents_of(attempt.earlier, anchor.path, self.files.text),
            position=attempt.position,
        )

    def _silence(self, attempt: Attempt, proposal: Proposal) -> Skip | None:
        found = proposal.revised is not None
        confident = proposal.confidence >= self.toolkit.min_confidence(self.policy)
        if found and (confident or attempt.commanded):
            return None
        confidence = proposal.confidence if found else None
        if proposal.model_unavailable or self.budget.model_down:
            return attempt.skip(Reason.MODEL_FAILED, confidence=confidence)
        if self.toolkit.has_model and not self.budget.allows_call:
            return attempt.skip(Reason.OVER_BUDGET, confidence=confidence)
        return attempt.skip(Reason.LOW_CONFIDENCE, confidence=confidence) if found else None

    def _why_none(self, attempt: Attempt, proposal: Proposal) -> str:
        if self.toolkit.has_model or not attempt.commanded:
            return proposal.reason
        if attempt.request:
            return f"{proposal.reason}, and no language model is set"
        return "revising with no instruction needs a language model, and none is set"

    def _is_offered(self, attempt: Attempt, suggestion: Suggestion) -> bool:
        others = (c.id for c in attempt.thread.comments if c is not attempt.comment)
        offers = (self.offers[asked] for asked in others if asked in self.offers)
        return any(o.change == suggestion.identity and o.state == "offered" for o in offers)
