import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.tone.detectors.lexicon import lists, strengths
from models.tone.detectors.opiner import Opiner
from models.tone.detectors.pome import Opinion, Pome, opinions
from models.tone.detectors.preprocessing import terms
from models.tone.detectors.senticr import oversample
from models.tone.detectors.sentistrength import SentiStrength, feelings
from models.tone.detectors.words import read


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Thanks, looks great", "positive"),
        ("This is a horrible mess", "negative"),
        ("This isn’t good", "negative"),
        ("Not bad", "neutral"),
        ("No, good call", "positive"),
        ("merged :)", "positive"),
        ("merged:-(((", "negative"),
        ("merged 👍", "positive"),
        ("merged :thumbs up:", "positive"),
        ("merged :smiling face with heart-eyes:", "positive"),
        ("Kill the dead process on a fatal error and abort", "neutral"),
        ("It looks like a best practice", "neutral"),
        ("See https://example.org/awesome and isGood or very_bad", "neutral"),
        ("Call std::Display, f(x):(y) and i+1", "neutral"),
        ("Nice try, but I hate it", "negative"),
        ("", "neutral"),
    ],
)
def test_sentistrength(text, label):
    assert SentiStrength().predict([text]) == [label]


def test_boosters_and_exclamations_scale_a_score():
    texts = ["slightly ugly", "ugly", "very ugly", "very ugly!", "very awful!"]
    assert [feelings(read(text).tokens) for text in texts] == [(-2,), (-3,), (-4,), (-5,), (-5,)]


def test_every_lexicon_entry_is_something_that_the_tokenizer_can_give():
    ours = [entry for side in ("positive", "negative") for entry in lists()[side].values()]
    for entry in " ".join(ours).split():
        phrase = entry if entry in strengths() else entry.replace("_", " ")
        written = phrase.upper() if phrase in (":d", ":-d", ";d", "=d", "t_t") else phrase
        written = written.replace("_", " ") if written.endswith("-eyes:") else written
        assert " ".join(read(written).tokens) == phrase


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The API is threadsafe", "positive"),
        ("so I'm not happy with it", "negative"),
        ("It is never slow", "positive"),
        ("It is great, but slow", "neutral"),
        ("I love it, thanks", "neutral"),
    ],
)
def test_opiner_counts_only_adjectives(text, label):
    assert Opiner().predict([text]) == [label]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("This library is really fast", [Opinion("performance", 1)]),
        ("The documentation is not very good", [Opinion("documentation", -1)]),
        ("Gson has an excellent API", [Opinion("usability", 1)]),
        ("It often crashes", [Opinion("reliability", -1)]),
        ("It doesn't work well", [Opinion("functionality", -1)]),
        ("I don't recommend this library", [Opinion("functionality", -1)]),
        ("Do you think it is slow?", []),
        ("Great, thanks :)", []),
    ],
)
def test_pome_names_the_aspect(text, found):
    assert list(opinions(read(text).tokens)) == found
    expected = {1: "positive", -1: "negative"}[found[0].sign] if found else "neutral"
    assert Pome().predict([text]) == [expected]


def test_senticr_preprocessing():
    text = "This isn't good :( Let's try http://example.org with static handlers"
    assert terms(text) == ("not", "NOT_good", "NEGATIVE_FACE", "let", "tri", "handler")


def test_smote_grows_a_small_class_and_leaves_a_tiny_one():
    codes = np.repeat([0, 1, 2], [8, 60, 2])
    _, grown = oversample(np.random.default_rng(0).random((70, 3)), codes, 0)
    assert np.bincount(grown).tolist() == [30, 60, 2]


@given(st.text())
def test_any_text_gives_tokens_without_white_space(text):
    assert all(token.split() == [token] for token in read(text).tokens)
