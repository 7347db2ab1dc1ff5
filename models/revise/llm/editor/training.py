"""Training an editor: whole, from a pretrained encoder, or with an adapter on a team's history."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import torch
from tokenizers import Tokenizer

from models.revise.llm.editor.export import export
from models.revise.llm.editor.lessons import Lesson
from models.revise.llm.editor.loss import loss_of
from models.revise.llm.editor.network import Network
from models.revise.llm.tuning.loop import Loop, Outcome, Report
from models.revise.llm.tuning.options import Options

_ADAPTED = ("query", "key", "value", "mixed", "widen", "narrow")


def with_adapter(network: Network, options: Options) -> Any:
    """Only the adapter is trained, so that a short history cannot undo what the editor knows."""
    layers = range(network.shape.layers)[-(options.layers or 0) :]
    torch.manual_seed(options.seed)
    config = peft.LoraConfig(
        target_modules=[f"layers.{number}.{name}" for number in layers for name in _ADAPTED],
        r=options.rank,
        lora_alpha=options.alpha,
        lora_dropout=options.dropout,
        use_dora=options.method == "dora",
    )
    return peft.get_peft_model(network, config)


def train(
    model: Any,
    tokenizer: Tokenizer,
    training: Sequence[Lesson],
    validation: Sequence[Lesson],
    folder: Path,
    options: Options,
    report: Report,
) -> Outcome:
    """Save the editor that validates best in `folder`, resuming any checkpoint that is there."""
    marks = [(zlib.crc32(each.inputs.words.tobytes()), each.change.outcome) for each in training]
    loop = Loop(folder, options, (marks, len(validation)))
    device = torch.accelerator.current_accelerator(check_available=True)
    loop.run(model.to(device or "cpu"), loss_of, training, validation, report)
    export(model if isinstance(model, Network) else model.merge_and_unload(), tokenizer, folder)
    return loop.finish(len(training), len(validation), 0)
