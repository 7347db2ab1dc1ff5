"""A fine-tuning that is stopped goes on from its last epoch, and ends as if it had not been."""

import numpy as np
import pytest
from safetensors.torch import load_file, save_file

from eval.runs.memo import Memo
from eval.sentiment.encoders import by_epoch, fine_tuned
from models.checkpoints import FORMAT_VERSION
from models.errors import NitmendError
from models.tone.pretrained.finetuned import FineTunedEncoder
from tests.models.tone.small_corpus import LABELS, TEXTS, UNSEEN
from tests.models.tone.tiny_encoders import ARCHITECTURES, tiny_encoder

TRAINING = TEXTS, LABELS
EPOCHS, STEPS = 3, 3


def recipe_in(folder, architecture="bert"):
    source = tiny_encoder(folder / "source", architecture)
    return FineTunedEncoder(source, EPOCHS, batch_size=len(TEXTS) // STEPS, learning_rate=0.005)


@pytest.fixture
def batches(monkeypatch):
    """Every batch that was trained on. The run is stopped once, within its last epoch."""
    seen, backpropagate = [], FineTunedEncoder._backpropagate

    def counted(model, tokens, targets, batch):
        seen.append(batch)
        if len(seen) == EPOCHS * STEPS:
            raise KeyboardInterrupt
        backpropagate(model, tokens, targets, batch)

    monkeypatch.setattr(FineTunedEncoder, "_backpropagate", counted)
    return seen


def stopped(folder, recipe, protocol=by_epoch):
    memo = Memo(folder / "stopped")
    with pytest.raises(KeyboardInterrupt):
        protocol(memo, recipe, TRAINING, UNSEEN)
    return memo


@pytest.mark.parametrize("protocol", [by_epoch, fine_tuned])
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_only_the_unfinished_epoch_is_trained_again(architecture, protocol, batches, tmp_path):
    recipe = recipe_in(tmp_path, architecture)
    memo = stopped(tmp_path, recipe, protocol)
    resumed = protocol(memo, recipe, TRAINING, UNSEEN)
    assert batches[EPOCHS * STEPS :] == batches[(EPOCHS - 1) * STEPS : EPOCHS * STEPS]
    whole = protocol(Memo(tmp_path / "whole"), recipe, TRAINING, UNSEEN)
    np.testing.assert_allclose(resumed, whole, atol=1e-6)
    assert [path.suffix for path in memo.folder.iterdir()] == [".npy"]


def test_other_training_texts_start_from_the_first_epoch(batches, tmp_path):
    recipe = recipe_in(tmp_path)
    by_epoch(stopped(tmp_path, recipe), recipe, (TEXTS[::-1], LABELS[::-1]), UNSEEN)
    assert len(batches) == 2 * EPOCHS * STEPS


def cut(path):
    path.write_bytes(path.read_bytes()[:-100])


def make_newer(path):
    tensors = {name: value.clone() for name, value in load_file(path).items()}
    save_file(tensors, path, {"format_version": str(FORMAT_VERSION + 1)})


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize(("spoil", "advice"), [(cut, "Delete it"), (make_newer, "Upgrade")])
def test_progress_that_cannot_be_read_is_named_and_kept(spoil, advice, tmp_path):
    recipe = recipe_in(tmp_path)
    memo = stopped(tmp_path, recipe)
    (progress,) = memo.folder.iterdir()
    spoil(progress)
    with pytest.raises(NitmendError, match=f"{progress.name}.*{advice}"):
        by_epoch(memo, recipe, TRAINING, UNSEEN)
    assert progress.exists()


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NitmendError, match=r"Cannot write .*file"):
        by_epoch(Memo(tmp_path / "file"), recipe_in(tmp_path), TRAINING, UNSEEN)
