import numpy as np
import pytest
import xgboost

from eval.recipes.ranker.fit import exported
from models.errors import NitmendError
from models.revise.ranking import storage
from models.revise.ranking.calibration import Calibration, fit_curve, safe_threshold
from models.revise.ranking.storage import load_ranker, save_ranker, shipped_ranker
from models.revise.reviser import Reviser
from tests.models.revise.marked import request_for

REQUEST = request_for("A.java", "void f() {\n»  log.info(x);\n}\n", "Too noisy, make it debug.")


def test_exported_trees_score_as_xgboost_does():
    table = np.random.default_rng(0).integers(-1, 9, (300, 4)).astype(np.float32)
    rows = xgboost.DMatrix(table, label=table[:, 0] > table[:, 1])
    booster = xgboost.train({"objective": "binary:logistic", "base_score": 0.5}, rows, 15)
    ours = exported(booster, "abcd").log_odds(table)
    assert ours == pytest.approx(booster.predict(rows, output_margin=True), abs=1e-4)


def test_calibration_finds_the_true_curve():
    random = np.random.default_rng(0)
    scores = random.normal(0, 2, 5000)
    right = random.random(5000) < 1 / (1 + np.exp(1 - 0.5 * scores))
    curve = fit_curve(scores, right, Calibration(1, 0, 0.5))
    assert (curve.slope, curve.intercept) == pytest.approx((0.5, -1), abs=0.08)


def test_a_threshold_needs_enough_evidence():
    assert safe_threshold([True] * 3, [0.9] * 3) is None
    right, confidences = [True] * 90 + [False] * 110, [0.8] * 100 + [0.2] * 100
    assert safe_threshold(right, confidences) == 0.8


def test_a_saved_ranker_gives_the_same_proposal(tmp_path):
    save_ranker(shipped_ranker(), tmp_path / "ranker")
    proposal = Reviser(None, tmp_path / "ranker").propose(REQUEST)
    assert proposal == Reviser().propose(REQUEST)
    assert "log.debug(x)" in proposal.revised


def test_a_damaged_or_newer_ranker_is_named(tmp_path, monkeypatch):
    save_ranker(shipped_ranker(), tmp_path / "whole")
    (tmp_path / "damaged").write_bytes((tmp_path / "whole").read_bytes()[:99])
    with pytest.raises(NitmendError, match="damaged"):
        load_ranker(tmp_path / "damaged")
    with monkeypatch.context() as later:
        later.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
        save_ranker(shipped_ranker(), tmp_path / "newer")
    with pytest.raises(NitmendError, match="Upgrade"):
        load_ranker(tmp_path / "newer")
