"""What the bot makes of live threads, and what became of each answer."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.history.excerpt import excerpt
from bot.review.suggester import Suggester
from eval.live.threads import LiveThread
from eval.metrics.case import Case
from models.revise.adoption import Fate
from models.revise.history import Example
from models.revise.ranking.calibration import safe_threshold

_CONTEXT = 2


@dataclass(frozen=True)
class Answer:
    thread: LiveThread
    case: Case
    """It has a confidence only where the threshold alone decides whether it is posted."""
    revised_sha1: str = ""


def answer(thread: LiveThread, suggester: Suggester) -> Answer:
    request, key = thread.request, "/".join(map(str, thread.key))
    verdict = suggester.decide(request, regardless=False)
    if verdict.revised is None or not verdict.rests_on_threshold:
        return Answer(thread, Case(key, "", None, source="", posted=False))
    shown = excerpt(Example(key, request, verdict.revised, later=thread.later), _CONTEXT)
    case = Case(
        key,
        truth=shown.outcome,
        predicted=shown.revised,
        text=request.comment,
        source=shown.request.source,
        path=request.path,
        confidence=verdict.confidence,
        posted=verdict.post,
        fate=thread.fate(verdict.revised),
    )
    return Answer(thread, case, hashlib.sha1(verdict.revised.encode()).hexdigest())


def with_thresholds_refitted(answers: Sequence[Answer]) -> Iterator[Answer]:
    """Each organisation's answers are posted by the threshold that suits all the others."""
    rated = [each for each in answers if each.case.confidence is not None]

    def threshold_without(organisation: str) -> float | None:
        others = [each.case for each in rated if each.thread.organisation != organisation]
        adopted = [Fate(case.fate).adopted for case in others]
        return safe_threshold(adopted, [c.confidence or 0 for c in others]) if others else None

    organisations = {each.thread.organisation for each in answers}
    thresholds = {name: threshold_without(name) for name in organisations}
    for each in answers:
        threshold, confidence = thresholds[each.thread.organisation], each.case.confidence
        posted = threshold is not None and confidence is not None and confidence >= threshold
        yield replace(each, case=replace(each.case, posted=posted))
