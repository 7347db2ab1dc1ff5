"""Table 5's ensemble is chosen on validation texts alone."""

from dataclasses import replace

import numpy as np

from eval.datasets.sentiment import Unit
from eval.runs.memo import Memo
from eval.sentiment.blend import best_blend, members
from eval.sentiment.holdout import Holdout
from models.tone.sentiment_model import one_hot
from tests.models.tone.small_corpus import LABELS, TEXTS

UNITS = [Unit(text, "app", text, label) for text, label in zip(TEXTS, LABELS, strict=True)]
HOLDOUT = Holdout("app", UNITS, UNITS, UNITS)


def test_a_member_that_is_right_only_on_the_test_texts_is_left_out():
    right = one_hot(LABELS)
    wrong = np.roll(right, 1, axis=1)
    opinions = {"lucky": np.vstack([wrong, right]), "sound": np.vstack([right, wrong])}
    assert best_blend(HOLDOUT, opinions).members == ("sound",)


def test_the_shipped_model_is_no_candidate_where_it_was_tuned(tmp_path):
    def candidates(name):
        return members(replace(HOLDOUT, name=name), Memo(tmp_path), {}, seed=0).keys()

    assert candidates("app") - candidates("github") == {"shipped"}
