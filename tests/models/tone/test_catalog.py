import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import NitmendError
from models.tone.catalog import load_model, new_model
from models.tone.detectors.panel import DETECTORS
from models.tone.ensembles.majority import ELECTORATES
from tests.models.tone.small_corpus import LABELS, TEXTS, UNSEEN, UNSEEN_LABELS


@pytest.fixture(scope="module")
def forest():
    return new_model("sentisead-forest-b+").fit(TEXTS, LABELS)


@pytest.fixture
def folder(forest, tmp_path):
    forest.save(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", [*DETECTORS, *ELECTORATES])
def test_a_saved_model_answers_as_before(name, tmp_path):
    model = new_model(name).fit(TEXTS, LABELS)
    model.save(tmp_path)
    loaded = load_model(tmp_path)
    assert (loaded.probabilities(TEXTS) == model.probabilities(TEXTS)).all()
    assert loaded.predict([]) == []
    if name != "pome":
        assert loaded.predict(UNSEEN) == UNSEEN_LABELS


def test_a_saved_ensemble_answers_without_scikit_learn_scipy_or_torch(forest, folder):
    program = (
        "import sys, json, pathlib; from models.tone.catalog import load_model;"
        f"rows = load_model(pathlib.Path(sys.argv[1])).probabilities({UNSEEN}).tolist();"
        "print(json.dumps([rows, list({'sklearn', 'scipy', 'torch'} & set(sys.modules))]))"
    )
    done = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, check=True)
    assert json.loads(done.stdout) == [forest.probabilities(UNSEEN).tolist(), []]
    assert forest.predict(UNSEEN) == UNSEEN_LABELS
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".npz"}


@given(texts=st.lists(st.text(st.characters(exclude_categories=())), max_size=4))
def test_any_texts_get_probabilities_that_ignore_their_neighbours(forest, texts):
    together = forest.probabilities(texts)
    assert together.shape == (len(texts), 3)
    assert np.allclose(together.sum(axis=1), 1, atol=1e-5)
    assert np.allclose(together[-1:], forest.probabilities(texts[-1:]))


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["good", "bad"], ["positive", "negative"]),
        (["one", "two", "three"], ["neutral"] * 3),
        (["", "!", "\ud800"], ["neutral", "positive", "negative"]),
    ],
)
def test_very_little_data_still_trains(texts, labels):
    assert set(new_model("sentisead-forest").fit(texts, labels).predict(UNSEEN)) <= set(labels)


@pytest.mark.parametrize("name", ["senticr", "senti4sd", "sentisead-forest"])
def test_no_data_is_refused(name):
    with pytest.raises(NitmendError, match="texts"):
        new_model(name).fit([], [])


def test_a_newer_format_is_refused(folder):
    manifest = folder / "stacker" / "model.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(NitmendError, match=r"format 2.*Upgrade"):
        load_model(folder)


@pytest.mark.parametrize("name", ["model.json", "stacker/arrays.npz", "detectors/model.json"])
@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\x00", "half", None])
def test_a_damaged_file_gives_one_line(folder, name, content):
    path = folder / name
    whole = path.read_bytes()
    path.unlink()
    if content is not None:
        path.write_bytes(whole[: len(whole) // 2] if content == "half" else content)
    with pytest.raises(NitmendError, match=r"damaged|has no model.json") as caught:
        load_model(folder)
    assert "\n" not in str(caught.value)


def test_pickled_arrays_are_never_loaded(folder):
    np.savez(folder / "stacker" / "arrays.npz", classes=np.array([{}], dtype=object))
    with pytest.raises(NitmendError, match="allow_pickle"):
        load_model(folder)


def test_a_part_of_a_model_and_an_unknown_method_are_named(folder):
    with pytest.raises(NitmendError, match="whole folder"):
        load_model(folder / "stacker")
    with pytest.raises(NitmendError, match=r"no method 'magic'.*senticr"):
        new_model("magic")
