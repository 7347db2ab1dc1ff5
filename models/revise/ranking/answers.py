"""How likely a model's answer is to be adopted: a small logistic model for each kind of answer."""

from collections.abc import Mapping, Sequence

from models.revise.ranking.answers_evidence import agreeing, describe
from models.revise.ranking.answers_weights import Scorer, shipped_scorers
from models.revise.ranking.best import Scored
from models.revise.ranking.ranker import PROMPTED, STATED, TUNED
from models.revise.request import Candidate, Request

HIGHEST_CLAIM = 0.97
"""Authors refuse even plain requests, and the prompt says so. A higher claim is no estimate."""
HIGHEST_USUAL_CLAIM = 0.85
"""A strong model's claims average about 0.65. One that is always sure tells us nothing."""
_REPAIR_COST = 0.25
"""In log odds. It is chosen, not fitted: the recorded answers hold no repairs."""


def setup_of(answer: Candidate) -> str:
    """An answer whose claim cannot be believed is judged as one that makes none."""
    evidence = answer.evidence
    if "log_probability" in evidence:
        return TUNED
    believed = (
        evidence.get("claim", 1) <= HIGHEST_CLAIM
        and evidence.get("usual_claim", 0) <= HIGHEST_USUAL_CLAIM
    )
    return STATED if believed else PROMPTED


def score_of(setup: str, scorer: Scorer, facts: Mapping[str, float], twin: float | None) -> float:
    """`twin` is the score of the built-in edit that agrees. Agreement never lowers a score."""
    alone = scorer.log_odds({**facts, "agrees": 0.0, "agreeing_score": 0.0})
    # A model that doubts its own edit has seen something that the built-in edits cannot.
    floor = alone if twin is None or setup == STATED else max(alone, twin)
    return max(floor, scorer.log_odds(facts))


def judged(request: Request, answer: Candidate, built_in: Sequence[Scored]) -> tuple[str, Scored]:
    """The answer's set-up, and the answer with its score."""
    setup, twin = setup_of(answer), agreeing(request, answer, built_in)
    facts = describe(request, answer, twin)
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
        *(["That was set aside, because the model is surer than any model can be."] * doubted),
        "The edit passed every check.",
        "A built-in edit agrees with it." if agrees else "No built-in edit agrees with it.",
    )
