"""The summary's text: what the author can take, what is taken, and what needs a person. Pure."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.forges.facts import Comment, PullRequest, Thread
from bot.review import render
from bot.review.offers import Answer
from bot.review.reasons import Reason
from bot.review.report import Decision
from bot.review.verdicts import Skip
from models.tone.verdict import Sentiment

SWITCHED_OFF = "<sub>Nitmend keeps its notes on this review in this comment.</sub>"
MIN_COMMENTS = 5
"""With fewer comments by people, and no suggestion, there is nothing to sum up."""

_MAX_ITEMS = 15
_MAX_DESCRIPTION = 80
_NEED_A_PERSON = frozenset(
    {
        Reason.BACKLOG,
        Reason.FAULT,
        Reason.LOW_CONFIDENCE,
        Reason.MODEL_FAILED,
        Reason.NO_CANDIDATE,
        Reason.NOT_POSTED,
        Reason.ON_REQUEST,
        Reason.OVER_BUDGET,
        Reason.REJECTED,
        Reason.TIMED_OUT,
        Reason.UNPOSTABLE,
        Reason.UNREADABLE,
    }
)


@dataclass(frozen=True)
class Checklist:
    pull: PullRequest
    answers: Mapping[str, Answer]
    decisions: Sequence[Decision]
    sentiments: Mapping[Sentiment, int]
    may_commit: bool = False

    def text(self, room: int) -> str:
        """The lists are cut short until it fits in `room` characters."""
        texts = map(self._text, range(_MAX_ITEMS, -1, -1))
        return next((text for text in texts if len(text) <= room), SWITCHED_OFF)

    def _text(self, most: int) -> str:
        ready, applied = self._suggestions()
        sections = [
            "**Nitmend**",
            _section("Ready to apply", " ", ready, most),
            self._command() if ready else "",
            _section("Applied", "x", applied, most),
            _section("Needs a person", " ", self._left_over(), most),
            self._counts(),
            "<sub>Write `/nitmend` in a thread to ask for a suggestion. A thumbs-down folds a "
            "suggestion away. A negative comment need not be an unkind one.</sub>",
        ]
        return "\n\n".join(filter(None, sections))

    def _suggestions(self) -> tuple[list[str], list[str]]:
        ready, applied = [], []
        for thread in self.pull.threads:
            for answer in filter(None, (self.answers.get(c.id) for c in thread.comments)):
                comment = answer.parts[0].comment
                item = _item(thread, comment, render.description_in(comment.body))
                if answer.state == "applied":
                    applied.append(item)
                elif answer.is_open and not thread.resolved:
                    ready.append(item)
        return [*ready, *self._written_by_reviewers()], applied

    def _written_by_reviewers(self) -> list[str]:
        """`nitmend apply` takes these too."""
        return [
            _item(skip.thread, skip.comment, "suggested in the thread")
            for skip in (decision.outcome for decision in self.decisions)
            if isinstance(skip, Skip) and skip.thread and skip.reason is Reason.HOLDS_SUGGESTION
            if not skip.comment.stale_suggestion
        ]

    def _left_over(self) -> list[str]:
        items = {
            skip.thread.id: _item(skip.thread, skip.comment)
            for skip in (decision.outcome for decision in self.decisions)
            if isinstance(skip, Skip) and skip.thread and self._needs_a_person(skip, skip.thread)
        }
        return list(items.values())

    def _needs_a_person(self, skip: Skip, thread: Thread) -> bool:
        states = {self.answers[c.id].state for c in thread.comments if c.id in self.answers}
        if states & {"offered", "applied"}:
            return False
        # An answer that was turned down, deleted or only an excuse leaves the request open.
        return skip.reason in _NEED_A_PERSON or skip.reason is Reason.ANSWERED

    def _command(self) -> str:
        command = render.fenced([f"nitmend apply {self.pull.url}"], "sh")
        commit = "\n\nOr, as the author, comment `/nitmend commit`." if self.may_commit else ""
        return f"To take them all, run this in your checkout:\n\n{command}{commit}"

    def _counts(self) -> str:
        states = Counter(answer.state for answer in self.answers.values() if answer.state)
        suggestions = f"{states.total()} offered, {states['applied']} applied"
        withdrawn = states["withdrawn"] + states["downvoted"]
        for count, name in (states["outdated"], "outdated"), (withdrawn, "withdrawn"):
            suggestions += f", {count} {name}" if count else ""
        names: Sequence[Sentiment] = ("positive", "neutral", "negative")
        tone = ", ".join(f"{self.sentiments[name]} {name}" for name in names)
        return f"Suggestions: {suggestions}. Comments: {tone}."


def _item(thread: Thread, comment: Comment, description: str = "") -> str:
    link = f"[{render.location(thread.anchor.path, thread.anchor.span)}]({comment.url})"
    return f"{link}: {render.phrase(description, _MAX_DESCRIPTION)}" if description else link


def _section(title: str, tick: str, items: Sequence[str], most: int) -> str:
    lines = [f"- [{tick}] {item}" for item in items[:most]]
    if len(items) > most:
        lines.append(f"- and {len(items) - most} more")
    return f"**{title}**\n\n" + "\n".join(lines) if items else ""
