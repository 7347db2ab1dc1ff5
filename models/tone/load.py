"""Open the classifier that the `tone_model` setting names."""

import re
from functools import cache
from pathlib import Path

from models.chat.protocol import ChatModel
from models.errors import NitmendError
from models.tone.adapted import Adapted
from models.tone.classifier import Classifier
from models.tone.detectors.panel import UNSUPERVISED, new_detector
from models.tone.ensemble import SHIPPED, Ensemble
from models.tone.prompted import PromptedClassifier
from models.tone.sentiment_model import SentimentModel
from models.tone.storage import MANIFEST, kind_of
from models.tone.verdict import ToneClassifier

_PROMPTED = re.compile(r"prompted(?::([0-9])(?::([0-9]))?)?")
_HUB_PREFIX = "hf:"


@cache
def shipped_ensemble() -> Ensemble:
    return Ensemble.load(SHIPPED)


def load_classifier(
    spec: str | None, chat: ChatModel | None, *, quick: bool = False
) -> ToneClassifier:
    if not spec or spec == "shipped":
        return Classifier(shipped_ensemble(), quick=quick)
    if chat is None and asks_chat_model(spec):
        raise NitmendError(
            f"The tone model {spec} needs a language model that can chat. Set NITMEND_MODEL."
        )
    if _saved_kind(spec) == Ensemble.kind:
        return Classifier(Ensemble.load(_folder(spec)), quick=quick)
    return Classifier(shipped_ensemble(), _sentiment_model(spec, chat), quick)


def asks_chat_model(spec: str | None) -> bool:
    if not spec or spec == "shipped" or spec in UNSUPERVISED:
        return False
    return bool(_PROMPTED.fullmatch(spec)) or _saved_kind(spec) == PromptedClassifier.kind


def _sentiment_model(spec: str, chat: ChatModel | None) -> SentimentModel:
    from models.tone.catalog import load_model
    from models.tone.pretrained.finetuned import FineTunedEncoder

    if spec in UNSUPERVISED:
        return new_detector(spec)
    if prompted := _PROMPTED.fullmatch(spec):
        return PromptedClassifier(chat, int(prompted[1] or 0), int(prompted[2] or 0))
    if spec.startswith(_HUB_PREFIX):
        return FineTunedEncoder.published(spec.removeprefix(_HUB_PREFIX))
    if _saved_kind(spec) == Adapted.kind:
        return Adapted.load(_folder(spec))
    if _folder(spec).is_dir():
        return load_model(_folder(spec), chat)
    raise NitmendError(
        f"There is no tone model {spec!r}. Give a folder that `nitmend train tone` saved, or one "
        f"of shipped, {', '.join(UNSUPERVISED)}, prompted[:PROMPT[:SHOTS]] and hf:NAME."
    )


def _folder(spec: str) -> Path:
    return Path(spec).expanduser() if spec.startswith("~/") else Path(spec)


def _saved_kind(spec: str) -> str | None:
    """A reserved name wins over a folder of that name, which `./NAME` still reaches."""
    if spec in UNSUPERVISED or _PROMPTED.fullmatch(spec) or spec.startswith(_HUB_PREFIX):
        return None
    return kind_of(_folder(spec)) if (_folder(spec) / MANIFEST).is_file() else None
