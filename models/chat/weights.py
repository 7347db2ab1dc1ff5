"""Loading a transformers model, and putting messages in its own format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import peft
import torch
import transformers
from safetensors import SafetensorError

from models.chat.folder import read_tuning
from models.chat.protocol import Message, ModelError

# A line feed after each message, and nothing else. For models that have no chat format, and for
# those tuned without one.
PLAIN_TEMPLATE = (
    "{% for message in messages %}{{ message['content'] }}"
    "{{ eos_token if message['role'] == 'assistant' else '\\n' }}{% endfor %}"
)


def load_base(location: str, revision: str | None = None) -> tuple[Any, Any]:
    """A model and its tokenizer. No code and no pickle from the model's publisher is run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = torch.accelerator.current_accelerator(check_available=True)
    options = {"revision": revision, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(location, **options)
        # Half precision is slower than single on most processors.
        half = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
        model = transformers.AutoModelForCausalLM.from_pretrained(
            location,
            dtype=torch.bfloat16 if half else torch.float32,
            use_safetensors=True,
            **options,
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise _cannot_load(location, error) from error
    tokenizer.chat_template = tokenizer.chat_template or PLAIN_TEMPLATE
    return model.to(device or "cpu"), tokenizer


def load_for_answering(location: str) -> tuple[Any, Any]:
    """A whole model, or an adapter merged into its base."""
    if not (Path(location) / "adapter_config.json").is_file():
        return load_base(location)
    tuning = read_tuning(location)
    try:
        base = (
            tuning.base
            if tuning
            else peft.PeftConfig.from_pretrained(location).base_model_name_or_path
        )
        model, tokenizer = load_base(base, tuning.base_revision if tuning else None)
        if not (Path(location) / "adapter_model.safetensors").is_file():
            raise FileNotFoundError
        model = peft.PeftModel.from_pretrained(model, location).merge_and_unload()
    except (OSError, ValueError, TypeError, KeyError, RuntimeError, SafetensorError) as error:
        raise _cannot_load(location, error) from error
    if tuning and tuning.plain:
        tokenizer.chat_template = PLAIN_TEMPLATE
    return model.eval(), tokenizer


def _cannot_load(location: str, error: Exception) -> ModelError:
    return ModelError(
        f"Cannot load the model {location} ({type(error).__name__}). It must be a causal language "
        "model with safetensors weights, in a folder or on a reachable Hugging Face hub.",
        unavailable=True,
    )


def encode_prompt(tokenizer: Any, messages: Sequence[Message]) -> list[int]:
    turns = [{"role": message.role, "content": message.content} for message in messages]
    try:
        text = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
    except jinja2.TemplateError as error:
        raise ModelError(
            "The model's chat format refuses these messages. Turn persona off.", unavailable=True
        ) from error
    return encode(tokenizer, text)


def encode(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False))


def end_tokens(model: Any, tokenizer: Any) -> list[int]:
    """The tokenizer's own comes first."""
    configured = model.generation_config.eos_token_id
    ends = [tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])]
    return [token for token in dict.fromkeys(ends) if token is not None]
