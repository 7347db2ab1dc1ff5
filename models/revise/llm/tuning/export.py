"""Saving a tuned model: as an adapter, or merged for a server to host."""

import json
from pathlib import Path
from typing import Any

import peft
import transformers
from safetensors.torch import save_file

from models.chat.folder import Tuning, read_tuning, write_tuning
from models.chat.weights import end_tokens, load_for_answering

PROMPT_FILE = "prompt.jinja"
# Only what defines the adapter: peft warns of, or refuses, the keys of its other versions.
_CONFIG_KEYS = ("peft_type", "task_type", "r", "lora_alpha", "lora_dropout", "use_dora")


def save_adapter(model: Any, folder: Path, tuning: Tuning, prompt: str) -> None:
    """In peft's own layout, at half precision."""
    weights = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    halved = {name: weight.detach().cpu().half().contiguous() for name, weight in weights.items()}
    save_file(halved, folder / "adapter_model.safetensors", {"format": "pt"})
    config = model.peft_config["default"]
    fields = {key: getattr(config, key) for key in (*_CONFIG_KEYS, "fan_in_fan_out")} | {
        "base_model_name_or_path": tuning.base,
        "target_modules": sorted({name.rpartition(".")[2] for name in config.target_modules}),
        "exclude_modules": config.exclude_modules,
    }
    (folder / "adapter_config.json").write_text(json.dumps(fields, indent=2) + "\n", "utf-8")
    _describe(folder, tuning, Path(prompt))


def save_merged(adapter: Path, folder: Path) -> None:
    """A whole model whose chat template and greedy decoding are those of its training."""
    model, tokenizer = load_for_answering(str(adapter))
    ends = end_tokens(model, tokenizer)
    model.generation_config = transformers.GenerationConfig(
        do_sample=False, eos_token_id=ends, pad_token_id=ends[0]
    )
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    if tuning := read_tuning(str(adapter)):
        _describe(folder, tuning, adapter / PROMPT_FILE)


def _describe(folder: Path, tuning: Tuning, prompt: Path) -> None:
    if tuning.prompt == PROMPT_FILE:
        (folder / PROMPT_FILE).write_bytes(prompt.read_bytes())
    write_tuning(folder, tuning)
