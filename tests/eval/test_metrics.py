import numpy as np
import pytest
from codebleu import calc_codebleu
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from eval.datasets.revision import load
from eval.metrics import codebleu, estimate
from eval.metrics.case import Case
from eval.metrics.intervals import share
from eval.metrics.revision import matches_by_papers_rule
from eval.metrics.significance import bonferroni, paired_p_value
from models.revise.languages import language_of
from models.scores import calibration_error, precision_curve
from models.tone.verdict import SENTIMENTS

_LABEL = st.sampled_from(SENTIMENTS)


def cases_of(pairs):
    return [Case(str(number), *pair) for number, pair in enumerate(pairs)]


@given(st.lists(st.tuples(_LABEL, _LABEL), min_size=6, max_size=40))
def test_the_scores_are_those_of_scikit_learn(pairs):
    truth, said = zip(*pairs, strict=True)
    assume(len(set(truth)) == 3)
    expected = {"weighted-kappa": metrics.cohen_kappa_score(truth, said, weights="linear")}
    for average in "macro", "micro":
        found = metrics.precision_recall_fscore_support(
            truth, said, average=average, zero_division=0
        )
        expected |= {
            f"{average}-{n}": v for n, v in zip(("precision", "recall", "f1"), found, strict=False)
        }
    precision, recall = expected["macro-precision"], expected["macro-recall"]
    expected["harmonic-f1"] = 2 * precision * recall / (precision + recall or 1)
    for name, value in expected.items():
        assert estimate(name, cases_of(pairs)).value == pytest.approx(value), name


@pytest.mark.parametrize("ties", [False, True])
def test_auc_is_each_class_against_the_rest(ties):
    random = np.random.default_rng(0)
    truth, shares = random.choice(SENTIMENTS, 60), random.dirichlet([1, 1, 1], 60)
    shares = shares[random.integers(5, size=60)] if ties else shares
    beliefs = [dict(zip(SENTIMENTS, row, strict=True)) for row in shares]
    cases = [Case("", t, "neutral", probabilities=b) for t, b in zip(truth, beliefs, strict=True)]
    expected = metrics.roc_auc_score(truth, shares, multi_class="ovr")
    assert estimate("auc", cases).value == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["micro-f1", "exact-match"])
def test_an_interval_has_the_width_that_theory_gives(metric):
    found = estimate(metric, cases_of([("a", "a"), ("a", "b")] * 200))
    assert (found.low, found.value, found.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.01)


@pytest.mark.filterwarnings("error")
def test_a_class_that_some_resamples_lack_gives_an_interval_and_no_warning():
    found = estimate("auc", cases_of([("a", "a")] * 9 + [("b", "b")]))
    assert (found.low, found.value, found.high) == (1, 1, 1)


def test_the_papers_rule_allows_text_around_the_code_but_not_within_a_line():
    assert matches_by_papers_rule("Here:\nx  = 1\nand more", "x = 1")
    assert not matches_by_papers_rule("Here: x = 1", "x = 1")


def test_precision_against_coverage_and_calibration():
    right, confidences = [True, False, True, False], [0.9, 0.9, 0.5, 0.1]
    points = [(p.threshold, p.answered, p.coverage) for p in precision_curve(right, confidences, 8)]
    assert points == [(0.9, 2, 0.25), (0.5, 3, 0.375), (0.1, 4, 0.5)]
    assert calibration_error(right, confidences) == pytest.approx((0.8 + 0.5 + 0.1) / 4)


def test_a_difference_counts_only_when_it_is_beyond_chance():
    right, wrong = ("a", "a"), ("a", "b")
    baseline = cases_of([right, wrong] * 20)
    assert paired_p_value(cases_of([right] * 40), baseline) < 0.001
    assert paired_p_value(cases_of([wrong, right] * 20), baseline) > 0.9
    assert (bonferroni(0.02, 3), bonferroni(0.5, 3)) == (0.06, 1)


def test_codebleu_agrees_with_the_package_in_nine_languages(shared):
    rows = load(shared / "data", "codereviewer-test")
    languages = {language_of(row.request.path).name for row in rows}
    assert len(languages) == 9
    for language in languages:
        chosen = [row for row in rows if language_of(row.request.path).name == language][:60]
        truths, answers = [row.revised for row in chosen], [row.gpt_code for row in chosen]
        theirs = calc_codebleu(truths, answers, language.replace("csharp", "c_sharp"))
        table = [codebleu.counts(*pair, language) for pair in zip(answers, truths, strict=True)]
        ours = codebleu.parts(np.array(table))
        assert ours[:3] == pytest.approx(list(theirs.values())[1:4], abs=1e-4), language
        # The package's flow match itself moves with Python's hash seed.
        assert ours.score == pytest.approx(theirs["codebleu"], abs=0.01), language


def test_no_success_in_a_few_rows_leaves_room_for_some():
    value, low, high = share([False] * 8, seed=0)
    assert (value, low, high) == (0, 0, pytest.approx(1 - 0.025 ** (1 / 8)))
