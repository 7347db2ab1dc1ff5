"""The recipes of the shipped models, at a tiny size."""

import re

import pytest

from eval.cli.main import main
from eval.datasets.probes import load_probes
from eval.datasets.splits import Splits, normalise, sample
from eval.recipes.reviser.curriculum import curriculum
from eval.recipes.tone import encoder, model
from eval.recipes.tone.corpus import Sample, load_corpus, unlike
from eval.recipes.tone.counterfactuals import load_frames
from models.tone.load import load_classifier
from tests.models.tone.tiny_encoders import tiny_encoder
from tests.support import invoke


@pytest.fixture(scope="module")
def corpus(shared):
    return load_corpus(shared / "data", {})


def test_the_tone_model_never_meets_a_test_text(corpus):
    train, valid, test = ({normalise(each.text) for each in part} for part in corpus)
    assert test.isdisjoint(train | valid)
    assert valid.isdisjoint(train)


def test_near_copies_of_a_held_out_text_are_not_learnt():
    copy, other = (Sample("hard", text, text) for text in ("You're a joke.", "You're welcome."))
    assert unlike([copy, other], ["You're a j0ke, OK?"]) == [other]


def test_the_probes_share_one_name_with_the_training_lists():
    listed = {name for frames in load_frames() for name in frames.terms["name"]}
    people = [each.text for each in load_probes() if each.category == "People"]
    assert {word for text in people for word in re.findall(r"\w+", text)} & listed <= {"Dick"}


def test_the_tone_model_is_rebuilt(corpus, tmp_path, monkeypatch):
    small = Splits(sample(corpus.train, 700), sample(corpus.valid, 700), [])
    monkeypatch.setattr(model, "load_corpus", lambda *_: small)
    monkeypatch.setattr(encoder, "BASE", tiny_encoder(tmp_path / "base"))
    folders = "--data-dir", tmp_path, "--cache-dir", tmp_path, "--out", tmp_path / "built"
    assert invoke(main, "rebuild", "tone", *folders).exit_code == 0
    [tone] = load_classifier(str(tmp_path / "built"), None).classify(["I love this, thanks!"])
    assert tone.sentiment == "positive"


def test_the_adapter_is_validated_on_rows_that_it_does_not_learn(shared):
    training, validation = curriculum(shared / "data")
    assert len(training) > 3000
    assert set(validation).isdisjoint(training)
