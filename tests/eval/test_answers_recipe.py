"""The scorers of a model's answers: how they are fitted, and what the shipped ones let through."""

import json
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval.datasets.revision import for_bot, load
from eval.datasets.splits import sample
from eval.recipes.answers.fit import FEATURES, fit_scorer, left_out
from eval.recipes.answers.recorded import packed, unpacked
from eval.recipes.answers.samples import Case, Sample
from eval.revision.answers import RecordedGpt
from models.revise.adoption import fate
from models.revise.ranking.answers_weights import shipped_scorers
from models.revise.request import Request
from models.revise.reviser import Reviser


def simulated(chance_of, count=1500):
    """Answers whose adoption depends on the claim alone."""
    chance = random.Random(0)
    for number in range(count):
        claim = chance.gauss(0, 1.5)
        facts = dict.fromkeys(FEATURES["stated"], 0.0) | {"claim": claim}
        yield Case(str(number % 3), [Sample(facts, None, chance.random() < chance_of(claim))])


def test_the_fit_finds_the_true_curve_and_a_threshold_that_holds_on_unseen_groups():
    cases = list(simulated(lambda claim: 1 / (1 + math.exp(0.5 - claim))))
    scorer, unseen = fit_scorer("stated", cases), left_out("stated", cases)
    assert (scorer.intercept, scorer.weights["claim"]) == pytest.approx((-0.5, 1), abs=0.15)
    assert unseen.adopted / unseen.posts == pytest.approx(0.72, abs=0.03)


def test_claims_that_mean_nothing_earn_no_posts():
    assert left_out("stated", list(simulated(lambda claim: 0.4))).posts == 0


def test_the_shipped_weights_are_those_of_the_recipes_features():
    assert {name: tuple(each.weights) for name, each in shipped_scorers().items()} == FEATURES


_TEXTS = st.lists(st.sampled_from(["total = price", "Use the sum", "\n", " ", "é"])).map("".join)


@given(source=_TEXTS, comment=_TEXTS, old=_TEXTS, new=_TEXTS)
def test_a_kept_answer_comes_back_whole_and_quotes_neither_code_nor_comment(
    source, comment, old, new
):
    request = Request("a.py", source, 1, 1, comment)
    edits = [{"path": "a.py", "line": 1, "old": old, "new": new}]
    answer = {"verdict": "edit", "confidence": 0.5, "edits": edits}
    stored = json.dumps(packed(request, answer | {"summary": source}))
    assert unpacked(request, json.loads(stored)) == answer
    assert not any(w in stored and w in source + comment for w in ("total =", "Use the"))


def test_a_weak_model_does_not_flood_a_team(shared):
    rows = sample(for_bot(load(shared / "data", "codereviewer-test")), 200)
    reviser = Reviser(RecordedGpt(rows))
    choices = [(row, reviser.choose(row.request)) for row in rows]
    adopted = [
        (fate(row.request.source, c.proposal.revised, row.revised).adopted, c)
        for row, c in choices
        if c.proposal.revised is not None
    ]
    wrong = [choice for right, choice in adopted if not right]
    assert len(wrong) > 80
    assert sum(choice.proposal.confidence >= choice.threshold for choice in wrong) <= 5
