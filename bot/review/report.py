"""What one run decided and did. It may be shown in public, so it holds no toxicity."""

from dataclasses import dataclass, field
from typing import Any

from bot.review import render
from bot.review.placement import Place
from bot.review.suggestion import Suggestion
from bot.review.verdicts import Skip
from models.tone.verdict import SENTIMENTS, Sentiment


@dataclass(frozen=True)
class Decision:
    outcome: Suggestion | Skip
    posted: bool = False

    @property
    def reason(self) -> str:
        if isinstance(self.outcome, Suggestion):
            return self.outcome.description
        return self.outcome.explanation

    @property
    def action(self) -> str:
        if isinstance(self.outcome, Skip):
            return "explained" if self.posted else "skipped"
        return "suggested" if self.posted else "would suggest"

    @property
    def place(self) -> str:
        thread = self.outcome.thread
        if thread is None:
            return "conversation"
        path, span = thread.anchor.path, thread.anchor.span
        return f"{path}:{span.last}" if span else path

    def as_json(self) -> dict[str, Any]:
        outcome = self.outcome
        anchor = outcome.thread.anchor if outcome.thread else None
        suggestion = outcome if isinstance(outcome, Suggestion) else None
        return {
            "url": outcome.comment.url,
            "path": anchor.path if anchor else None,
            "line": anchor.span.last if anchor and anchor.span else None,
            "decision": outcome.reason.code if isinstance(outcome, Skip) else "suggest",
            "reason": self.reason,
            "confidence": outcome.confidence,
            "posted": self.posted,
            "suggestion": _suggestion_json(suggestion) if suggestion else None,
        }


@dataclass
class Report:
    url: str
    dry_run: bool
    decisions: list[Decision] = field(default_factory=list)
    sentiments: dict[Sentiment, int] = field(default_factory=lambda: dict.fromkeys(SENTIMENTS, 0))
    tokens: int = 0
    """Spent by this run."""
    warnings: list[str] = field(default_factory=list)
    """Faults that the run got past."""
    failures: list[str] = field(default_factory=list)
    """Replies that were due and could not be posted."""
    private_warnings: list[str] = field(default_factory=list)
    """Faults in alerting. They betray a toxic comment, so only a private log may show them."""

    @property
    def suggestions_posted(self) -> int:
        return sum(d.posted and isinstance(d.outcome, Suggestion) for d in self.decisions)

    def as_json(self) -> dict[str, Any]:
        return {
            "url": self.url,
            "dry_run": self.dry_run,
            "threads": [decision.as_json() for decision in self.decisions],
            "suggestions_posted": self.suggestions_posted,
            "tone": self.sentiments,
            "tokens": self.tokens,
            "warnings": self.warnings,
            "failures": self.failures,
        }


def _suggestion_json(suggestion: Suggestion) -> dict[str, Any]:
    places = list(map(_place_json, suggestion.places))
    first = places[0] if places else {"placement": "diff"}
    diff = render.edit_lines(suggestion.changes, suggestion.thread.anchor.path)
    return {
        **{name: first.get(name) for name in ("placement", "start_line", "end_line", "lines")},
        "diff": "\n".join(diff),
        "places": places,
        "caveat": suggestion.caveat or None,
    }


def _place_json(place: Place) -> dict[str, Any]:
    return {
        "placement": "reply" if place.in_thread else "new thread",
        "path": place.change.path,
        "start_line": place.block.span.first,
        "end_line": place.block.span.last,
        "lines": list(place.block.lines),
    }
