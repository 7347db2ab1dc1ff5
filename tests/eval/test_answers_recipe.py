"""The scorers of a model's answers: how they are fitted, and what the shipped ones let through."""

import math
import random

import pytest

from eval.datasets.revision import for_bot, load
from eval.datasets.splits import sample
from eval.recipes.answers.fit import FEATURES, fit_scorer, left_out
from eval.recipes.answers.samples import Case, Sample
from eval.revision.answers import RecordedGpt
from models.revise.adoption import fate
from models.revise.ranking.answers_weights import shipped_scorers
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
