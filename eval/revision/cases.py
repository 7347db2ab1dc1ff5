"""From a revision to the case that gets scored."""

from dataclasses import replace

from bot.review.suggester import Suggester
from eval.metrics.case import Case
from eval.runs.errors import NotRun
from models.revise.history import Example

BOT_METRICS = ("exact-match", "coverage", "precision", "calibration-error")


def revision_case(row: Example, predicted: str | None) -> Case:
    request = row.request
    return Case(
        row.id, row.revised, predicted, request.comment, source=request.source, path=request.path
    )


def decided_case(row: Example, suggester: Suggester) -> Case:
    """What the bot itself makes of the row."""
    verdict = suggester.decide(row.request)
    confidence = None if verdict.revised is None else verdict.confidence
    return replace(revision_case(row, verdict.revised), confidence=confidence, posted=verdict.post)


def stop_on_failure(failure: str, unavailable: bool) -> None:
    """A score taken while the model is down would pass for the model's."""
    if unavailable:
        raise NotRun(failure)
