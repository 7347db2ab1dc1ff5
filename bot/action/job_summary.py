"""The job summary: each thread's decision, and the tokens spent. It is public."""

from bot.review.render import plain
from bot.review.report import Decision, Report

# The runner drops a summary of over 1 MiB whole.
_MAX_ROWS = 1_000


def job_summary(report: Report) -> str:
    tone = ", ".join(f"{count} {name}" for name, count in reversed(report.sentiments.items()))
    lines = [
        f"### Nitmend on {report.url}{' (dry run)' if report.dry_run else ''}",
        "",
        f"- Suggestions posted: {report.suggestions_posted}",
        f"- Comments: {tone}",
        f"- Language-model tokens spent: {report.tokens}",
        *(f"- **Warning:** {plain(warning)}" for warning in report.warnings),
        *(f"- **Failed:** {plain(failure)}" for failure in report.failures),
    ]
    if report.decisions:
        lines += ["", "| Thread | Decision | Why | Confidence |", "|---|---|---|---|"]
        lines += map(_row, report.decisions[-_MAX_ROWS:])
    if len(report.decisions) > _MAX_ROWS:
        lines += ["", f"These are the latest {_MAX_ROWS:,} threads. The log has them all."]
    return "\n".join(lines) + "\n\n"


def _row(decision: Decision) -> str:
    confidence = decision.outcome.confidence
    cells = (
        f"[{plain(decision.place[-200:])}]({decision.outcome.comment.url})",
        decision.action,
        plain(decision.reason),
        "" if confidence is None else f"{confidence:.0%}",
    )
    return f"| {' | '.join(cells)} |"
