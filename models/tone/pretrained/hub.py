"""Open a Hugging Face encoder by name or folder, and run it over texts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from models.errors import NitmendError
from models.tone.sentiment_model import Matrix

ENCODERS = {
    "albert": "albert/albert-base-v2",
    "bert": "google-bert/bert-base-uncased",
    "distilbert": "distilbert/distilbert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "xlnet": "xlnet/xlnet-base-cased",
}
"""Short names for the papers' encoders."""

MAX_TOKENS = 256
_TOKENS_AT_ONCE = 1024
# Padding to a group's longest text may add this much work before a new group pays.
_PADDING_ALLOWED = 96


def open_encoder(
    source: str | Path, head: str, seed: int | None = None, **options: Any
) -> tuple[Any, Any]:
    """The tokenizer, and the network under the `transformers` auto class named by `head`.

    The seed fixes a new head's weights, and the dropout of the training that follows.
    """
    try:
        import torch
        import transformers
    except ImportError as error:
        raise NitmendError(
            "A Hugging Face encoder needs torch and transformers. "
            "Install Nitmend with its `local` extra."
        ) from error
    from safetensors import SafetensorError

    if seed is not None:
        torch.manual_seed(seed)
    # The library would take a missing folder for a name, and ask the hub about it.
    if isinstance(source, Path) and not source.is_dir():
        raise NitmendError(f"The encoder's folder {source} is missing. Restore it or train again.")
    name = ENCODERS.get(source, source) if isinstance(source, str) else source
    try:
        with quiet():
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            network = getattr(transformers, head).from_pretrained(
                name, trust_remote_code=False, dtype=torch.float32, **options
            )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise NitmendError(
            f"Cannot open the encoder {source} ({cause}). Give a Hugging Face name or a folder."
        ) from error
    if tokenizer.pad_token is None:
        raise NitmendError(f"{source} is not a text encoder. Give one such as distilbert.")
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    return tokenizer, network.eval()


def save_encoder(tokenizer: Any, network: Any, folder: Path) -> None:
    try:
        with quiet():
            network.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
    except OSError as error:
        raise NitmendError(
            f"Cannot save the model in {folder}: {error.strerror}. Choose another folder."
        ) from error


@contextmanager
def quiet() -> Iterator[None]:
    """Hold back the library's reports about new classification heads, which are expected."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def tokenize(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    limit = min(MAX_TOKENS, tokenizer.model_max_length)
    # The tokenizer refuses the lone surrogates that JSON can carry.
    valid = [text.encode("utf-8", "replace").decode("utf-8") for text in texts]
    return list(tokenizer(valid, truncation=True, max_length=limit)["input_ids"]) if valid else []


def similar_lengths(tokens: Sequence[Sequence[int]], among: Sequence[int]) -> Iterator[list[int]]:
    """Split the indices into groups that need little padding."""
    group: list[int] = []
    real = 0
    for index in sorted(among, key=lambda index: len(tokens[index])):
        cells = len(tokens[index]) * len(group)
        if group and (cells > _TOKENS_AT_ONCE or cells - real > _PADDING_ALLOWED):
            yield group
            group, real = [], 0
        group.append(index)
        real += len(tokens[index])
    if group:
        yield group


def padded(tokenizer: Any, tokens: Sequence[Sequence[int]], device: Any) -> Any:
    return tokenizer.pad({"input_ids": tokens}, return_tensors="pt").to(device)


def mixed_precision(device: Any) -> Any:
    """bfloat16 speeds up training on hardware that has it, and slows it elsewhere."""
    import torch

    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16) if native else nullcontext()


def infer(
    tokenizer: Any, network: Any, texts: Sequence[str], width: int, pick: Callable[[Any], Any]
) -> Matrix:
    """A row of `width` numbers per text, picked from the network's output."""
    import torch

    tokens = tokenize(tokenizer, texts)
    result = np.empty((len(texts), width), dtype=np.float32)
    with torch.inference_mode():
        for group in similar_lengths(tokens, range(len(tokens))):
            batch = padded(tokenizer, [tokens[index] for index in group], network.device)
            result[group] = pick(network(**batch)).float().cpu().numpy()
    return result


def first_position(body: Any) -> int:
    """RoBERTa numbers its positions from after the padding token's id."""
    return int(getattr(body.embeddings, "padding_idx", -1)) + 1
