"""The models that the settings name, each opened on first use and then kept."""

import threading
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bot.settings import Policy, Settings
from models.chat.protocol import ChatModel
from models.revise.llm.editor.folder import editor_named
from models.tone.verdict import ToneClassifier

if TYPE_CHECKING:
    from models.revise.llm.generator import Generator
    from models.revise.reviser import Reviser


_Tool = TypeVar("_Tool")


def _kept(make: Callable[["Toolkit"], _Tool]) -> "cached_property[_Tool]":
    """A cached property that is made once, even when threads ask for it together."""

    @wraps(make)
    def once(toolkit: "Toolkit") -> _Tool:
        with toolkit._opening:
            kept: dict[str, _Tool] = vars(toolkit)
            if make.__name__ not in kept:
                kept[make.__name__] = make(toolkit)
            return kept[make.__name__]

    return cached_property(once)


class Toolkit:
    """Safe to share between threads.

    Imports are late because most events need only some of these, and start-up is the cost.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._opening = threading.RLock()

    @property
    def has_model(self) -> bool:
        """Of language. The editor is none."""
        return self._settings.model is not None and self.editor_folder is None

    @cached_property
    def editor_folder(self) -> Path | None:
        return editor_named(self._settings.model or "")

    @_kept
    def chat(self) -> ChatModel | None:
        """None too for a model that was tuned to revise code, and follows no other instruction."""
        settings = self._settings
        if settings.model is None or not self.has_model:
            return None
        from models.chat.backends import can_chat, open_chat_model

        if not can_chat(settings.model):
            return None
        return open_chat_model(
            settings.model,
            base_url=settings.openai_base_url,
            api_key=self._api_key,
            timeout=settings.model_timeout,
        )

    @_kept
    def generator(self) -> "Generator | None":
        settings = self._settings
        if settings.model is None or not self.has_model:
            return None
        from models.revise.llm.opening import open_generator

        return open_generator(
            settings.model,
            base_url=settings.openai_base_url,
            api_key=self._api_key,
            timeout=settings.model_timeout,
            examples=settings.examples,
            shots=settings.shots,
            persona=settings.persona,
            prompt=settings.prompt,
        )

    @_kept
    def reviser(self) -> "Reviser":
        from models.revise.reviser import Reviser

        if self.editor_folder is None:
            return Reviser(self.generator, self._settings.ranker)
        from models.revise.llm.editor.runtime import Editor

        return Reviser(ranker=self._settings.ranker, editor=Editor(self.editor_folder))

    def min_confidence(self, policy: Policy) -> float:
        chosen = policy.min_confidence
        return self.reviser.min_confidence if chosen is None else chosen

    @_kept
    def shipped_classifier(self) -> ToneClassifier:
        from models.tone.load import load_classifier

        return load_classifier(None, None)

    @_kept
    def tone_asks_model(self) -> bool:
        from models.tone.load import asks_chat_model

        return asks_chat_model(self._settings.tone_model)

    def classifier(self, chat: ChatModel | None = None) -> ToneClassifier:
        """The configured one. If it prompts a language model, it does so through `chat`."""
        from models.tone.load import load_classifier

        if self.tone_asks_model:
            return load_classifier(self._settings.tone_model, chat or self.chat)
        return self._own_classifier

    def quick_classifier(self) -> ToneClassifier:
        """The configured one, for a file of comments and never for a review."""
        from models.tone.load import load_classifier

        chat = self.chat if self.tone_asks_model else None
        return load_classifier(self._settings.tone_model, chat, quick=True)

    @_kept
    def _own_classifier(self) -> ToneClassifier:
        from models.tone.load import load_classifier

        name = self._settings.tone_model
        return load_classifier(name, None) if name else self.shipped_classifier

    @property
    def _api_key(self) -> str | None:
        key = self._settings.openai_api_key
        return key.get_secret_value() if key else None
