"""From an attempt to a suggestion, or to the reason for none. Reads files and calls models."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from bot.forges.facts import Position, Thread
from bot.review.budget import Budget
from bot.review.files import PullFiles
from bot.review.guard import guarded
from bot.review.markers import Offer
from bot.review.precedents import precedents_of
from bot.review.reasons import Reason
from bot.review.suggester import Suggester
from bot.review.suggestion import Suggestion, suggestion_for
from bot.review.verdicts import Attempt, Skip
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.revise.lines import Span, split_lines
from models.revise.request import Request


@dataclass(frozen=True)
class Proposer:
    """Safe to share between threads."""

    files: PullFiles
    toolkit: Toolkit
    settings: Settings
    budget: Budget
    head: str
    offers: Mapping[str, Offer]
    """What is already offered, by the id of the comment that asked for it."""
    asking: Collection[Thread]
    """The threads that hold an open request."""

    def decide(self, attempt: Attempt) -> Suggestion | Skip:
        reviser, limit = self.toolkit.reviser, self.settings.time_limit
        suggester = Suggester(reviser, self.settings, budget=self.budget, time_limit=limit)
        subject = f"{attempt.thread.anchor.path} ({attempt.comment.url})"
        decide = partial(self._decide, attempt, suggester)
        outcome = guarded(decide, subject, suggester.seconds, of_cpu=not suggester.has_model)
        return attempt.skip(outcome) if isinstance(outcome, Reason) else outcome

    def _decide(self, attempt: Attempt, suggester: Suggester) -> Suggestion | Skip:
        request = self._request(attempt)
        if isinstance(request, Reason):
            return attempt.skip(request)
        verdict = suggester.attempt(request, commanded=attempt.commanded)
        if verdict.silence:
            confidence = None if verdict.threshold is None else verdict.confidence
            return attempt.skip(verdict.silence, verdict.detail, confidence)
        outcome = suggestion_for(
            attempt, request, verdict.proposal, self.files, self.head, self.asking
        )
        if isinstance(outcome, Skip):
            return outcome
        if any(self.settings.ignores_path(change.path) for change in outcome.changes):
            return attempt.skip(Reason.IGNORED_FILE_NEEDED)
        return (
            attempt.skip(Reason.ALREADY_OFFERED) if self._is_offered(attempt, outcome) else outcome
        )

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
        is_current = anchor.position is not Position.REMOVED_LINES
        return Request(
            anchor.path,
            source,
            span.first,
            span.last,
            attempt.request,
            attempt.context,
            files=self.files.others(anchor.path, self.head),
            precedents=precedents_of(attempt.earlier, anchor.path, self.files.text),
            changed=self.files.changed_lines(anchor.path) if is_current else None,
            position=attempt.position,
        )

    def _is_offered(self, attempt: Attempt, suggestion: Suggestion) -> bool:
        others = (c.id for c in attempt.thread.comments if c is not attempt.comment)
        offers = (self.offers[asked] for asked in others if asked in self.offers)
        return any(o.change == suggestion.identity and o.state == "offered" for o in offers)
