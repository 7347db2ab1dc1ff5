"""The built-in edits for a request: all that the rest of Nitmend knows of how they are made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from models.revise.checks.verdicts import OF_FORM
from models.revise.comment.learned import buckets, intent_buckets
from models.revise.comment.reader import with_guess
from models.revise.ranking import explanation
from models.revise.ranking.doubts import (
    UNSURE,
    doubt_about,
    is_wild_guess,
    settled,
    without_overruled,
)
from models.revise.ranking.misfits import misfit
from models.revise.ranking.options import Option, Slate
from models.revise.ranking.parts import Ranked, with_other_parts
from models.revise.ranking.scorer import Scorer, as_read, shipped_scorer
from models.revise.ranking.whole import finished
from models.revise.request import Request

_MAX_CHECKS = 6
_MAX_EDITS = 2


@dataclass(frozen=True)
class Scored:
    """A whole edit that has passed the checks."""

    revised: str
    """The whole source, with its own line endings."""
    score: float
    """The log odds of adoption, before calibration."""
    origin: str
    summary: str
    """What the edit does, in a few words for the reply."""
    files: Mapping[str, str] = field(default_factory=dict)
    caveat: str = ""
    explanation: tuple[str, ...] = ()
    wild_guess: bool = False
    doubt: str = ""
    """Why it must not be posted unprompted, whatever its score."""


@dataclass(frozen=True)
class NoEdit:
    reason: str
    """A phrase for users."""
    explanation: tuple[str, ...] = ()
    misplaced: bool = False
    """The edit made no sense where it went, which says nothing against its rivals."""


def built_in_edits(request: Request) -> list[Scored]:
    """Checked, and best first."""
    outcomes = checked(Slate(request), shipped_scorer())
    return list(islice((each for each in outcomes if isinstance(each, Scored)), _MAX_EDITS))


def best_edit(request: Request, scorer: Scorer | None = None) -> Scored | NoEdit:
    slate = Slate(request)
    return first_sound(slate, checked(slate, scorer or shipped_scorer()))


def first_sound(slate: Slate, outcomes: Iterable[Scored | NoEdit]) -> Scored | NoEdit:
    refused = []
    for outcome in outcomes:
        if isinstance(outcome, NoEdit):
            refused.append(outcome)
        elif not (refused and outcome.wild_guess):
            return outcome
    reading = slate.reading
    return next(
        iter(refused), NoEdit(explanation.why_none(reading), explanation.of_reading(reading))
    )


def _ranked(slate: Slate, scorer: Scorer) -> Ranked:
    reading = slate.reading
    options = [] if reading.objection else without_overruled(slate.options(with_guess(reading)))
    if not options:
        return []
    words = buckets(reading.terms)
    rows = [
        each.features | as_read(scorer.reader, words, intent_buckets(each.intent, reading.terms))
        for each in options
    ]
    scores = map(settled, options, scorer.log_odds(rows))
    return sorted(zip(options, scores, strict=True), key=lambda pair: -pair[1])


def checked(slate: Slate, scorer: Scorer) -> Iterator[Scored | NoEdit]:
    """Checks cost most of the time, so each option is checked only when it is asked for."""
    ranked, refused = _ranked(slate, scorer), False
    for option, score in ranked[:_MAX_CHECKS]:
        outcome = _outcome(slate, option, score, ranked, second_choice=refused)
        refused |= isinstance(outcome, NoEdit) and not outcome.misplaced
        if isinstance(outcome, Scored) or not is_wild_guess(option, score):
            yield outcome


def _outcome(
    slate: Slate, option: Option, score: float, ranked: Ranked, *, second_choice: bool
) -> Scored | NoEdit:
    answer = with_other_parts(slate, option, ranked)
    whole = finished(slate, answer.edit)
    steps = (*explanation.of_intents(answer.intents), explanation.of_edit(answer.edit))
    steps += explanation.of_checks(whole.verdicts)
    if whole.fault:
        return NoEdit(whole.fault, steps, whole.verdicts[-1].name in OF_FORM)
    doubt = answer.doubt or doubt_about(option) or misfit(slate.code, option)
    if second_choice:
        doubt = doubt or "the likeliest reading of the comment failed a check"
    return Scored(
        whole.revised,
        min(score, UNSURE) if doubt else score,
        f"operator.{answer.edit.operator}",
        answer.edit.summary,
        whole.files,
        answer.edit.caveat,
        (*steps, *[f"It is not posted unprompted: {doubt}."] * bool(doubt)),
        is_wild_guess(option, score),
        doubt,
    )
