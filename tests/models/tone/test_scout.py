"""The quick reading, in which the scout settles the clear comments."""

from dataclasses import replace

import pytest

from bot.settings import Settings
from bot.toolkit import Toolkit
from eval.datasets.probes import load_probes
from models.tone.classifier import Classifier
from models.tone.ensemble import Ensemble
from models.tone.load import load_classifier, shipped_ensemble

PLAIN = "Should the index start at one here?"
FULL, QUICK = (load_classifier(None, None, quick=quick) for quick in (False, True))


def alerts(classifier, comments):
    tones = classifier.classify(comments)
    return [comment for comment, tone in zip(comments, tones, strict=True) if tone.toxic]


def test_the_scout_settles_a_clear_comment_and_passes_on_an_insult():
    comments = [PLAIN, "You are a useless idiot."]
    full, quick = FULL.classify(comments), QUICK.classify(comments)
    assert [tone.sentiment for tone in quick] == [tone.sentiment for tone in full]
    assert quick[0].probabilities != pytest.approx(full[0].probabilities, abs=1e-5)
    assert quick[1].probabilities == pytest.approx(full[1].probabilities, abs=1e-5)


def test_the_scout_raises_no_alert_of_its_own():
    comments = [each.text for each in load_probes()]
    assert set() < set(alerts(QUICK, comments)) <= set(alerts(FULL, comments))


def test_a_review_reads_every_comment_in_full():
    toolkit = Toolkit(Settings.model_construct())
    for classifier in toolkit.classifier(), toolkit.shipped_classifier:
        assert classifier.classify([PLAIN]) == FULL.classify([PLAIN]) != QUICK.classify([PLAIN])


def test_a_folder_without_a_scout_reads_in_full(tmp_path):
    replace(shipped_ensemble(), scout=None).save(tmp_path)
    quick = Classifier(Ensemble.load(tmp_path), quick=True)
    assert quick.classify([PLAIN]) == FULL.classify([PLAIN])
