"""The scorer's recipe, on reviews written for this test."""

from dataclasses import replace

import pytest

from eval.recipes.ranker.calibrate import Result, calibration_of, posts
from eval.recipes.ranker.cases import Example, case_of
from eval.recipes.ranker.fit import Training
from eval.recipes.ranker.left_out import left_out_suggester, save_left_out
from models.revise.ranking.best import best_edit
from tests.models.revise.marked import request_for

SOURCE = "def f(items):\n»    total = sum(items)\n    return total\n"
TAKEN, IGNORED = "`amount` then", "`amount` whatever"


def example(number, comment):
    request = request_for("a.py", SOURCE, comment)
    later = request.source.replace("total", "amount") if comment == TAKEN else request.source
    return Example(number, f"org{number % 3}", request, later, live=True)


@pytest.fixture(scope="module")
def training():
    return Training([case_of(example(n, TAKEN if n % 2 else IGNORED)) for n in range(120)], 30)


def test_the_scorer_learns_what_authors_take(training):
    scorer = training.scorer(without="org0")
    taken, ignored = (max(scores) for _, scores in training.scores(scorer.trees, "org0")[1:3])
    assert taken > 0 > ignored


def test_a_left_out_scorer_decides_as_it_did_before_it_was_saved(training, tmp_path):
    scorer, request = training.scorer(without="org0"), example(1, TAKEN).request
    assert left_out_suggester("org0", tmp_path) is None
    save_left_out("org0", scorer, tmp_path)
    verdict = left_out_suggester("org0", tmp_path).decide(request)
    assert verdict.choice.score == pytest.approx(best_edit(request, scorer).score, abs=0.01)


def test_the_threshold_keeps_out_what_is_seldom_adopted():
    sure = [Result("a", 2.0, n % 10 > 0, postable=True) for n in range(200)]
    unsure = [Result("a", -1.0, n % 10 == 0, postable=True) for n in range(200)]
    barred = [replace(each, postable=False) for each in sure]
    results = sure + unsure + barred
    assert posts(results, calibration_of(results)) == sure
