"""A transformers model on this machine, by Hugging Face name or folder."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from models.chat.folder import locate
from models.chat.protocol import Answer, Message, ModelError, Schema
from models.chat.reasoning import without_reasoning

if TYPE_CHECKING:
    from models.chat.search import Found


class LocalModel:
    """Loaded on first use. The timeout bounds each answer, and not the download or the load."""

    def __init__(self, name: str, *, timeout: float) -> None:
        self.name = name
        self._location = locate(name)
        self._timeout = timeout
        self._loaded: tuple[Any, Any] | None = None
        # Answers use every core, so running two at once gains nothing.
        self._turn = threading.Lock()

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, schema: Schema | None = None
    ) -> Answer:
        with self._asking(messages) as (model, tokenizer, prompt, room):
            import torch

            from models.chat.weights import end_tokens

            ids = torch.tensor([prompt], device=model.device)
            ends = end_tokens(model, tokenizer)
            deadline = time.monotonic() + self._timeout
            output = model.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                do_sample=False,
                max_new_tokens=min(max_tokens, room),
                max_time=self._timeout,
                eos_token_id=ends,
                pad_token_id=ends[0],
            )[0].tolist()
            text = tokenizer.decode(output[len(prompt) :], skip_special_tokens=True)
        text = without_reasoning(text, messages)
        if output[-1] in ends and text.strip():
            return Answer(text, len(output))
        if time.monotonic() >= deadline:
            raise self._too_slow(len(output))
        problem = "was empty" if output[-1] in ends else "was cut off at its token limit"
        raise ModelError(f"The model's answer {problem}.", unavailable=False, tokens=len(output))

    def likeliest(
        self, messages: Sequence[Message], *, max_tokens: int, guess: Callable[[str], str]
    ) -> tuple[list["Found"], int]:
        """The whole answers with a fair chance, best first, and the tokens spent."""
        with self._asking(messages) as (model, tokenizer, prompt, room):
            from models.chat.search import Search

            deadline = time.monotonic() + self._timeout
            search = Search(model, tokenizer, prompt, min(max_tokens, room), guess)
            found = search.run(deadline)
        if not found and time.monotonic() >= deadline:
            raise self._too_slow(search.tokens)
        return found, search.tokens

    @contextmanager
    def _asking(self, messages: Sequence[Message]) -> Iterator[tuple[Any, Any, list[int], int]]:
        """The model, its tokenizer, the prompt's tokens and the room left after them."""
        with self._turn:
            try:
                from models.chat import weights
            except ImportError as error:
                raise ModelError(missing_extra(error), unavailable=True) from error
            self._loaded = self._loaded or weights.load_for_answering(self._location)
            model, tokenizer = self._loaded
            prompt = weights.encode_prompt(tokenizer, messages)
            room = getattr(model.config, "max_position_embeddings", 1 << 20) - len(prompt)
            if room <= 0:
                raise ModelError(
                    "The prompt is too long for this model. Lower shots, or use a larger context.",
                    unavailable=False,
                )
            try:
                yield model, tokenizer, prompt, room
            except (RuntimeError, MemoryError, ValueError) as error:
                raise ModelError(
                    f"The local model failed ({type(error).__name__}). Check that it is a causal "
                    "language model, and that it fits in memory.",
                    unavailable=True,
                ) from error

    def _too_slow(self, tokens: int) -> ModelError:
        return ModelError(
            f"The local model gave no answer in {self._timeout:g} s. Raise model_timeout, or use "
            "a smaller model.",
            unavailable=True,
            tokens=tokens,
        )


def missing_extra(error: ImportError) -> str:
    return (
        f"Local models need {error.name or 'torch'}. Install Nitmend with its `local` extra: "
        "pip install '.[local]' in a clone."
    )
