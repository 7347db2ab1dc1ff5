"""Every sentiment model by name, and any saved one by its folder."""

from collections.abc import Sequence
from pathlib import Path

from models.chat.protocol import ChatModel
from models.errors import NitmendError
from models.tone.detectors.panel import DETECTORS, Panel, new_detector
from models.tone.ensembles.majority import ELECTORATES, Majority
from models.tone.ensembles.sentisead import Sentisead
from models.tone.ensembles.stacker import STACKING_LEARNERS, Stacker
from models.tone.ensembles.transformer import TransformerEnsemble
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.pretrained.frozen import FROZEN_LEARNERS, FrozenEmbeddings
from models.tone.prompted import PromptedClassifier
from models.tone.sentiment_model import SEED, SentimentModel
from models.tone.storage import kind_of

DEFAULT_ENCODER = "distilbert"

FORESTS = {
    "b": (True, False, False),
    "n": (False, False, False),
    "b+": (True, True, True),
    "bne+": (True, True, False),
    "bnp+": (True, False, True),
    "n+": (False, True, True),
    "nne+": (False, True, False),
    "nnp+": (False, False, True),
}
"""The paper's forests, and whether each has the bag of words, partial polarity and entropy."""

STACKERS = {
    **{f"sentisead-{learner}": (learner, *FORESTS["b"]) for learner in STACKING_LEARNERS},
    **{f"sentisead-forest-{name}": ("forest", *uses) for name, uses in FORESTS.items()},
}

MODEL_NAMES = (
    *DETECTORS,
    *ELECTORATES,
    *STACKERS,
    TransformerEnsemble.kind,
    FineTunedEncoder.kind,
    *(f"frozen-{learner}" for learner in FROZEN_LEARNERS),
    PromptedClassifier.kind,
)

_SAVED: dict[str, type[SentimentModel]] = {
    model.kind: model
    for model in (
        *DETECTORS.values(),
        Majority,
        Sentisead,
        TransformerEnsemble,
        FineTunedEncoder,
        FrozenEmbeddings,
    )
}


def new_model(
    name: str,
    encoder: str | None = None,
    seed: int = SEED,
    *,
    peers: Sequence[str] = (),
    chat: ChatModel | None = None,
    prompt: int = 0,
    shots: int = 3,
) -> SentimentModel:
    """An unfitted model. Each takes the options that concern it."""
    if name not in MODEL_NAMES:
        raise NitmendError(f"There is no method {name!r}. Choose from {', '.join(MODEL_NAMES)}.")
    encoder = encoder or DEFAULT_ENCODER
    if name in DETECTORS:
        return new_detector(name, seed)
    if name in ELECTORATES:
        return Majority(Panel(ELECTORATES[name], seed))
    if name in STACKERS:
        return Sentisead(Panel(seed=seed), Stacker(*STACKERS[name], seed=seed))
    if name == TransformerEnsemble.kind:
        ensembler, *others = (sentisead_encoder(source, seed) for source in (encoder, *peers))
        return TransformerEnsemble(Panel(seed=seed), ensembler, others)
    if name == FineTunedEncoder.kind:
        return FineTunedEncoder(encoder, seed=seed)
    if name == PromptedClassifier.kind:
        return PromptedClassifier(chat, prompt, shots, seed=seed)
    return FrozenEmbeddings(encoder, name.removeprefix("frozen-"), seed)


def sentisead_encoder(source: str, seed: int = SEED) -> FineTunedEncoder:
    """An encoder with the training settings of the Sentisead paper."""
    return FineTunedEncoder(source, epochs=4, batch_size=16, seed=seed)


def load_model(folder: Path, chat: ChatModel | None = None) -> SentimentModel:
    kind = kind_of(folder)
    if kind == PromptedClassifier.kind:
        return PromptedClassifier.load(folder, chat)
    if kind not in _SAVED:
        raise NitmendError(
            f"{folder} holds a {kind!r}, which this Nitmend cannot use as a classifier. "
            "Give the whole folder that `nitmend train tone` saved, or upgrade Nitmend."
        )
    return _SAVED[kind].load(folder)
