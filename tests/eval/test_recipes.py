"""The recipes of the shipped models, at a tiny size."""

import re
from dataclasses import replace

import pytest

from eval.cli.main import main
from eval.datasets.probes import load_probes
from eval.datasets.splits import Splits, normalise, sample
from eval.recipes.reviser import editor
from eval.recipes.reviser.rows import public_pairs
from eval.recipes.reviser.vetter import Case, fit_vetter, left_out_results
from eval.recipes.tone import corpus as recipe
from eval.recipes.tone import encoder, teacher
from eval.recipes.tone.corpus import Sample, load_corpus, unlike
from eval.recipes.tone.counterfactuals import load_frames
from models.revise.adoption import Fate
from models.revise.llm.editor.runtime import Editor
from models.revise.ranking.best import Scored
from models.revise.ranking.vetting import Entry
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
    monkeypatch.setattr(recipe, "load_corpus", lambda *_: small)
    monkeypatch.setattr(encoder, "BASE", tiny_encoder(tmp_path / "base"))
    monkeypatch.setattr(teacher, "TEACHER", encoder.BASE)
    monkeypatch.setattr(teacher, "_FROZEN_LAYERS", 0)
    folders = "--data-dir", tmp_path, "--cache-dir", tmp_path, "--out", tmp_path / "built"
    assert invoke(main, "rebuild", "tone", *folders).exit_code == 0
    [tone] = load_classifier(str(tmp_path / "built"), None).classify(["I love this, thanks!"])
    assert tone.sentiment == "positive"


def test_the_editor_is_rebuilt(shared, tmp_path, monkeypatch):
    pairs = list(public_pairs(shared / "data"))
    unseen = list(public_pairs(shared / "data", held_out=True))
    assert {request for request, _ in unseen}.isdisjoint(request for request, _ in pairs)
    tiny = replace(
        editor.OPTIONS, base=tiny_encoder(tmp_path / "base"), base_revision=None, layers=1
    )
    monkeypatch.setattr(editor, "OPTIONS", tiny)
    monkeypatch.setattr(editor, "public_pairs", lambda *_, held_out=False: pairs[:300])
    folders = "--data-dir", shared / "data", "--cache-dir", tmp_path, "--out", tmp_path / "built"
    result = invoke(main, "rebuild", "reviser", *folders)
    assert result.exit_code == 0, result.output
    before, after = map(float, re.findall(r"\d+\.\d+", result.stdout))
    assert after < before
    request, revised = pairs[0]
    assert Editor(tmp_path / "built").read(request).evidence(revised)["untouched"] < 0


def test_the_vetter_learns_which_evidence_means_adoption():
    def case(number):
        sure = number % 2 == 0
        facts = {"score": 0.4, "move_chance": 0.9 if sure else 0.1}
        fate = Fate.EXACT if sure != (number % 11 == 0) else Fate.UNTOUCHED
        entry = Entry(Scored("", 0.4, "operator.word", ""), facts)
        return Case(f"organisation {number % 3}", [entry], [fate])

    cases = [*map(case, range(300))]
    results = list(left_out_results(cases))
    vetter = fit_vetter(cases, results)
    sure, unsure = (vetter.calibration.confidence(vetter.best(c.entries)[1]) for c in cases[:2])
    assert len(results) == len(cases)
    assert sure >= vetter.calibration.threshold > unsure
