"""A review's report, in a terminal."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from bot.review.change import Change
from bot.review.render import diff_lines
from bot.review.report import Decision, Report
from bot.review.suggestion import Suggestion

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}
_MAX_QUOTE = 160


def show_report(report: Report, console: Console) -> None:
    console.print(plain_text(report.url, "bold"), end="\n\n")
    for decision in report.decisions:
        _show_decision(decision, console)
    suggestions = sum(isinstance(d.outcome, Suggestion) for d in report.decisions)
    tone = ", ".join(f"{count} {name}" for name, count in reversed(report.sentiments.items()))
    console.print(
        plain_text(f"Suggestions: {suggestions}{' (not posted)' if report.dry_run else ''}")
    )
    console.print(plain_text(f"Tone: {tone}"))
    console.print(plain_text(f"Language-model tokens: {report.tokens}"))
    for warning in report.warnings:
        console.print(plain_text(f"Warning: {warning}", "yellow"))


def show_change(change: Change, console: Console) -> None:
    _indented(
        (plain_text(line, _DIFF_STYLES.get(line[:1], "")) for line in diff_lines(change)), console
    )


def quote(body: str) -> Text:
    line = " ".join(body.split())
    return plain_text(line if len(line) <= _MAX_QUOTE else line[: _MAX_QUOTE - 3] + "...", "italic")


def _show_decision(decision: Decision, console: Console) -> None:
    outcome = decision.outcome
    console.print(plain_text(decision.place, "cyan"), quote(outcome.comment.body), sep="  ")
    confidence = "" if outcome.confidence is None else f" (confidence {outcome.confidence:.2f})"
    verdict = f"{decision.action}: {decision.reason}{confidence}"
    if isinstance(outcome, Suggestion):
        _indented([plain_text(verdict, "bold green")], console)
        for change in outcome.changes:
            if change.path != outcome.thread.anchor.path:
                _indented([plain_text(change.path, "cyan")], console)
            show_change(change, console)
        if outcome.caveat:
            _indented([plain_text(f"Note: {outcome.caveat}", "yellow")], console)
    else:
        _indented([plain_text(verdict, "dim")], console)
    console.print()


def _indented(lines: Iterable[Text], console: Console) -> None:
    for line in lines:
        console.print(Padding.indent(line, 2))


def plain_text(untrusted: str, style: str = "") -> Text:
    """Neither rich's markup nor the terminal's own escapes may come from a comment or a file."""
    return Text(_CONTROL.sub("\ufffd", untrusted), style)
