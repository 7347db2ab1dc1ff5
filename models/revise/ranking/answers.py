"""How likely a model's answer is to be adopted: a small logistic model for each kind of answer."""

from collections.abc import Mapping, Sequence

from models.revise.ranking.answers_evidence import agreeing, describe
from models.revise.ranking.answers_trust import TrackRecord
from models.revise.ranking.answers_weights import Scorer, shipped_scorers
from models.revise.ranking.best import Scored
from models.revise.ranking.ranker import PROMPTED, STATED, TUNED
from models.revise.request import Candidate, Request

_REPAIR_COST = 0.25
"""In log odds. It is chosen, not fitted: the recorded answers hold no repairs."""


def _setup_of(answer: Candidate, facts: Mapping[str, float], record: TrackRecord) -> str:
    """An answer whose claim cannot be believed is judged as one that makes none."""
    if "log_probability" in answer.evidence:
        return TUNED
    claim = answer.evidence.get("claim")
    return STATED if claim is not None and record.believes(claim, facts) else PROMPTED


def score_of(setup: str, scorer: Scorer, facts: Mapping[str, float], twin: float | None) -> float:
    """`twin` is the score of the built-in edit that agrees. Agreement never lowers a score."""
    alone = scorer.log_odds({**facts, "agrees": 0.0, "agreeing_score": 0.0})
    # A model that doubts its own edit has seen something that the built-in edits cannot.
    floor = alone if twin is None or setup == STATED else max(alone, twin)
    return max(floor, scorer.log_odds(facts))


def judged(
    request: Request, answer: Candidate, built_in: Sequence[Scored], record: TrackRecord
) -> tuple[str, Scored]:
    """The answer's set-up, and the answer with its score."""
    twin = agreeing(request, answer, built_in)
    facts = describe(request, answer, twin)
    setup = _setup_of(answer, facts, record)
    score = score_of(setup, shipped_scorers()[setup], facts, twin.score if twin else None)
    return setup, Scored(
        revised=answer.revised,
        score=score - _REPAIR_COST * answer.evidence.get("repaired", 0),
        origin=answer.origin,
        summary=twin.summary if twin else "the language model's revision",
        files=answer.files,
        caveat=twin.caveat if twin else "",
        explanation=_explanation(answer, setup, agrees=twin is not None),
    )


def _explanation(answer: Candidate, setup: str, *, agrees: bool) -> tuple[str, ...]:
    claim = answer.evidence.get("claim")
    stated = "no confidence" if claim is None else f"a confidence of {claim:.0%}"
    doubted = claim is not None and setup != STATED
    return (
        f"The language model made the edit, and stated {stated}.",
        *(["That was set aside, because the model is surer than its edits warrant."] * doubted),
        "The edit passed every check.",
        "A built-in edit agrees with it." if agrees else "No built-in edit agrees with it.",
    )
