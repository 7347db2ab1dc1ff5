"""Narrowing an encoder, and reading an exported one back."""

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

from models.errors import NitmendError
from models.tone.ensemble import SHIPPED
from models.tone.small.encoder import SmallEncoder
from models.tone.small.export import export
from models.tone.small.network import Network
from models.tone.small.prune import prune
from models.tone.small.restore import restore
from models.tone.small.windows import Windower
from tests.models.tone.small_corpus import TEXTS
from tests.models.tone.tiny_encoders import tiny_encoder


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("base"))


@pytest.fixture
def tokenizer(base):
    return AutoTokenizer.from_pretrained(base).backend_tokenizer


@pytest.fixture
def network(base):
    torch.manual_seed(0)
    network = Network(base)
    # Training would set apart the layers' norms and biases, which the export merges when equal.
    with torch.no_grad():
        for parameter in network.parameters():
            parameter += 0.02 * torch.randn_like(parameter)
    return network


def logits_of(network, tokenizer, texts=TEXTS):
    with torch.no_grad():
        return network(Windower(tokenizer).windows(texts)).numpy()


def narrow(network, tokenizer):
    prune(network, 0.5, [cut[0] for cut in Windower(tokenizer).windows(TEXTS)])


def width_of(network):
    return sum(layer.intermediate.dense.out_features for layer in network.body.encoder.layer)


def test_windows_that_share_a_row_do_not_see_each_other(network, tokenizer):
    alone = np.vstack([logits_of(network, tokenizer, [text]) for text in TEXTS[:5]])
    assert logits_of(network, tokenizer)[:5] == pytest.approx(alone, abs=1e-4)


def test_a_narrowed_encoder_says_what_it_said(network, tokenizer, tmp_path):
    before, width = logits_of(network, tokenizer), width_of(network)
    narrow(network, tokenizer)
    export(network, tokenizer, TEXTS, tmp_path)
    assert width_of(network) < width
    assert np.abs(SmallEncoder(tmp_path).read(TEXTS).logits - before).mean() < 0.05


@pytest.mark.parametrize("narrowed", [False, True])
def test_an_exported_encoder_is_restored(base, network, tokenizer, tmp_path, narrowed):
    if narrowed:
        narrow(network, tokenizer)
    export(network, tokenizer, TEXTS, tmp_path)
    restore(again := Network(base), tmp_path)
    assert logits_of(again, tokenizer) == pytest.approx(logits_of(network, tokenizer), abs=0.1)


def test_an_encoder_of_another_base_is_refused(base):
    with pytest.raises(NitmendError, match="another base"):
        restore(Network(base), SHIPPED / "encoder")
