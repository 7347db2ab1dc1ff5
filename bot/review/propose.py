"""From an attempt to a suggestion, or to the reason for none. Reads files and calls models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from bot.forges.facts import Comment, Position, Thread
from bot.forges.protocol import Placing
from bot.review import render
from bot.review.budget import Budget
from bot.review.files import Files
from bot.review.markers import Marker, Offer, digest, with_marker
from bot.review.placement import Block, Change
from bot.review.reasons import Reason
from bot.review.tracking import identity_of, offer_of
from bot.review.triage import Attempt, Skip
from bot.settings import Policy
from bot.toolkit import Toolkit
from models.revise.lines import Span, split_lines
from models.revise.request import Proposal, Request, Turn


@dataclass(frozen=True)
class Suggestion:
    thread: Thread
    comment: Comment
    change: Change
    confidence: float
    description: str
    block: Block | None
    """None where the change can only be shown as a diff."""
    in_thread: bool
    text: str

    @cached_property
    def marker(self) -> Marker:
        offer = offer_of(self.change, one_click=self.block is not None, in_thread=self.in_thread)
        asked = digest(self.comment.body)
        return Marker(kind="answer", to=self.comment.id, asked=asked, offer=offer)

    @property
    def body(self) -> str:
        return with_marker(self.marker, render.signed(self.text, self.description, self.confidence))

    def as_diff(self) -> "Suggestion":
        return replace(self, block=None, in_thread=True, text=render.collapsed_diff(self.change))


@dataclass(frozen=True)
class Proposer:
    forge: Placing
    files: Files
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
        change = Change(request.path, request.source, proposal.revised)
        if self._is_offered(attempt, change):
            return attempt.skip(Reason.ALREADY_OFFERED)
        suggestion = self._place(attempt, change, proposal)
        if not render.survives_markdown(suggestion.body):
            return attempt.skip(Reason.UNPOSTABLE)
        return suggestion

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
        thread = tuple(Turn("reviewer", body) for body in attempt.context)
        return Request(anchor.path, source, span.first, span.last, attempt.request, thread)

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

    def _is_offered(self, attempt: Attempt, change: Change) -> bool:
        others = (c.id for c in attempt.thread.comments if c is not attempt.comment)
        offers = (self.offers[asked] for asked in others if asked in self.offers)
        return any(o.change == identity_of(change) and o.state == "offered" for o in offers)

    def _place(self, attempt: Attempt, change: Change, proposal: Proposal) -> Suggestion:
        commented, reach = attempt.thread.anchor.span, self.forge.reach
        block, in_thread, text = None, True, render.collapsed_diff(change)
        if commented and (block := change.in_thread(commented, reach)):
            text = render.suggestion(block, commented, reach)
        elif commented and (block := change.in_new_thread(self.forge.hunks(change.path))):
            in_thread, text = False, render.linked_suggestion(block, attempt.comment.url)
        return Suggestion(
            thread=attempt.thread,
            comment=attempt.comment,
            change=change,
            confidence=proposal.confidence,
            description=proposal.reason,
            block=block,
            in_thread=in_thread,
            text=text,
        )
