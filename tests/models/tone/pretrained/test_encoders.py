import shutil
import sys
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from models.errors import NitmendError
from models.tone.catalog import load_model, new_model
from models.tone.pretrained import hub, packed, quick_layers
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.pretrained.frozen import FROZEN_LEARNERS, Embedder
from tests.models.tone.small_corpus import LABELS, TEXTS, UNSEEN
from tests.models.tone.tiny_encoders import ARCHITECTURES, tiny_encoder

QUICK = {"epochs": 20, "batch_size": 18, "learning_rate": 0.005}


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("bert"))


def accuracy(model):
    return np.mean(np.array(model.predict(TEXTS)) == LABELS)


def assert_survives_saving(model, folder):
    model.save(folder)
    assert np.allclose(load_model(folder).probabilities(UNSEEN), model.probabilities(UNSEEN))
    assert {path.suffix for path in folder.rglob("*.*")} <= {".json", ".npz", ".safetensors"}


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_learns_and_ignores_padding(architecture, tmp_path):
    source = tiny_encoder(tmp_path / "source", architecture)
    model = FineTunedEncoder(source, **QUICK).fit(TEXTS, LABELS)
    assert accuracy(model) > 0.9
    assert_survives_saving(model, tmp_path / "saved")
    embed = Embedder(source)
    assert np.allclose(embed(["Great", TEXTS[0]])[0], embed(["Great"])[0], atol=1e-4)


def test_a_seed_repeats_a_run_and_odd_texts_are_read(bert):
    texts = ["", "\ud800", "slow " * 5000]
    first, second = (FineTunedEncoder(bert, epochs=1).fit(TEXTS, LABELS) for _ in range(2))
    assert (first.probabilities(texts) == second.probabilities(texts)).all()
    assert first.predict([]) == []


def test_asking_between_epochs_leaves_the_training_as_it_was(bert):
    asked = FineTunedEncoder(bert, **QUICK)
    first, *_, last = asked.train(TEXTS, LABELS, UNSEEN)
    whole = FineTunedEncoder(bert, **QUICK).fit(TEXTS, LABELS).probabilities(UNSEEN)
    assert (asked.probabilities(UNSEEN) == whole).all()
    with hub.mixed_precision(asked._network.device):
        assert (last == asked.probabilities(UNSEEN)).all()
    assert not np.allclose(first, whole, atol=0.1)


@pytest.mark.parametrize("architecture", ["albert", "bert", "roberta"])
def test_a_packed_batch_gives_the_logits_and_gradients_of_a_padded_one(architecture, tmp_path):
    source = tiny_encoder(tmp_path, architecture, num_hidden_layers=3)
    tokenizer, network = hub.open_encoder(source, "AutoModelForSequenceClassification")
    tokens = hub.tokenize(tokenizer, ["", "Great", *TEXTS[::7]])
    packed_logits = packed.packed_logits(network, tokens)
    padded_logits = network(**hub.padded(tokenizer, tokens, "cpu")).logits
    torch.testing.assert_close(packed_logits, padded_logits, atol=1e-7, rtol=1e-4)
    weights = list(network.parameters())
    slopes = (torch.autograd.grad(each.sum(), weights) for each in (packed_logits, padded_logits))
    torch.testing.assert_close(*slopes)


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_quick_dropout_drops_its_share_everywhere_and_keeps_the_mean(share):
    torch.manual_seed(0)
    dropout, ones = quick_layers.QuickDropout(share), torch.ones(20_001, 4)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([share] * 4, abs=0.015)
    assert dropped.mean().item() == pytest.approx(1, abs=0.015)
    assert not dropout(ones).equal(dropped)
    assert dropout(torch.ones(3, 3)).shape == (3, 3)
    assert dropout.eval()(ones).equal(ones)


@pytest.mark.parametrize("architecture", ["albert", "bert"])
def test_quick_layers_change_no_answer(architecture, tmp_path):
    tokenizer, network = hub.open_encoder(tiny_encoder(tmp_path, architecture), "AutoModel")
    batch = hub.padded(tokenizer, hub.tokenize(tokenizer, TEXTS[::7]), "cpu")
    before = network(**batch).last_hidden_state
    quick_layers.swap_in(network)
    assert any(isinstance(layer, quick_layers.QuickDropout) for layer in network.modules())
    torch.testing.assert_close(network(**batch).last_hidden_state, before)


@pytest.mark.parametrize("architecture", ["albert", "bert", "roberta"])
def test_training_the_used_words_alone_gives_the_same_model(architecture, tmp_path, monkeypatch):
    source = tiny_encoder(tmp_path, architecture)
    monkeypatch.setattr(hub, "mixed_precision", lambda device: nullcontext())

    def trained():
        model = FineTunedEncoder(source, **QUICK | {"epochs": 2})
        return model.fit(TEXTS[::13], LABELS[::13]).probabilities(TEXTS)

    quick = trained()
    monkeypatch.setattr(quick_layers.UsedWords, "standing_in", lambda *_: nullcontext())
    assert np.allclose(quick, trained(), atol=1e-4)


def test_the_answers_after_an_epoch_are_close_to_full_precision(bert):
    model = FineTunedEncoder(bert, **QUICK)
    assert np.allclose(model.train(TEXTS, LABELS, TEXTS)[-1], model.probabilities(TEXTS), atol=0.05)


def test_two_classes_leave_the_third_at_zero_even_when_published(bert, tmp_path):
    model = FineTunedEncoder(bert, **QUICK).fit(TEXTS[:18] + TEXTS[36:], LABELS[:18] + LABELS[36:])
    model.save(tmp_path)
    published = FineTunedEncoder.published(str(tmp_path / "encoder"))
    assert not published.probabilities(UNSEEN)[:, 1].any()
    assert published.predict(UNSEEN[::2]) == ["negative", "positive"]
    with pytest.raises(NitmendError, match="not sentiments"):
        FineTunedEncoder.published(bert)


@pytest.mark.parametrize("learner", FROZEN_LEARNERS)
def test_frozen_embeddings(learner, bert, tmp_path):
    model = new_model(f"frozen-{learner}", bert).fit(TEXTS, LABELS)
    assert accuracy(model) > 0.8
    assert_survives_saving(model, tmp_path)


def test_a_transformer_as_ensembler_with_a_peer(bert, tmp_path):
    model = new_model("sentisead-transformer", bert, peers=[bert])
    model.ensembler = FineTunedEncoder(bert, **QUICK)
    assert accuracy(model.fit(TEXTS, LABELS)) > 0.9
    assert_survives_saving(model, tmp_path)


def test_a_broken_or_missing_encoder_gives_one_line(bert, tmp_path):
    FineTunedEncoder(bert, epochs=1).fit(TEXTS, LABELS).save(tmp_path)
    (tmp_path / "encoder" / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(NitmendError, match="Cannot open the encoder"):
        load_model(tmp_path)
    shutil.rmtree(tmp_path / "encoder")
    with pytest.raises(NitmendError, match="is missing"):
        load_model(tmp_path)


def test_a_missing_extra_is_named(bert, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(NitmendError, match="`local` extra"):
        Embedder(bert)


@pytest.mark.parametrize("split", [hub.similar_lengths, packed.rows])
@given(st.lists(st.integers(1, 256)))
def test_grouping_loses_no_text(split, lengths):
    groups = split([[0] * length for length in lengths], range(len(lengths)))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
