"""Training a language model's LoRA or DoRA adapter, on a CPU or a GPU."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import torch

from models.chat.folder import SHIPPED, SHIPPED_ADAPTER, Tuning, read_tuning
from models.chat.weights import PLAIN_TEMPLATE, load_base
from models.errors import NitmendError
from models.revise.llm.prompts.catalog import built_in
from models.revise.llm.prompts.protocol import TUNED
from models.revise.llm.tuning.batches import answer_loss, encode_lessons
from models.revise.llm.tuning.export import PROMPT_FILE, save_adapter
from models.revise.llm.tuning.lessons import Lesson
from models.revise.llm.tuning.loop import Loop, Outcome, Report
from models.revise.llm.tuning.options import Options


def train(
    training: Sequence[Lesson],
    validation: Sequence[Lesson],
    folder: Path,
    options: Options,
    report: Report = lambda done, loss: None,
) -> Outcome:
    """Save the adapter that validates best in `folder`, resuming any checkpoint that is there."""
    loop = Loop(folder, options, (training, validation))
    torch.manual_seed(options.seed)
    model, tokenizer, tuning = _adapted(options)
    longest = min(options.max_length, getattr(model.config, "max_position_embeddings", 1 << 20))
    rows, checks = (encode_lessons(tokenizer, part, longest) for part in (training, validation))
    if not rows:
        raise NitmendError(f"Every row is longer than {longest} tokens. Raise --max-length.")
    loop.run(model, answer_loss, rows, checks, report)
    save_adapter(model, folder, tuning, options.prompt)
    too_long = len(training) + len(validation) - len(rows) - len(checks)
    return loop.finish(len(rows), len(checks), too_long)


def _adapted(options: Options) -> tuple[Any, Any, Tuning]:
    start = SHIPPED_ADAPTER if options.base == SHIPPED else Path(options.base)
    earlier = read_tuning(str(start)) if (start / "adapter_config.json").is_file() else None
    if earlier:
        base, revision = earlier.base, earlier.base_revision
    else:
        base = str(start.resolve()) if start.is_dir() else options.base
        revision = options.base_revision
    model, tokenizer = load_base(base, revision)
    prompt = built_in(options.prompt) or PROMPT_FILE
    if prompt == TUNED:
        tokenizer.chat_template = PLAIN_TEMPLATE
    tuning = Tuning(
        base=base,
        base_revision=revision,
        prompt=prompt,
        persona=options.persona,
        plain=prompt == TUNED,
    )
    if earlier:
        return peft.PeftModel.from_pretrained(model, start, is_trainable=True), tokenizer, tuning
    config = peft.LoraConfig(
        task_type="CAUSAL_LM",
        target_modules="all-linear",
        r=options.rank,
        lora_alpha=options.alpha,
        lora_dropout=options.dropout,
        use_dora=options.method == "dora",
    )
    if options.layers:
        frozen = "|".join(map(str, range(model.config.num_hidden_layers - options.layers)))
        config.exclude_modules = rf".*\.(layers|h|blocks)\.({frozen})\..*"
    return peft.get_peft_model(model, config), tokenizer, tuning
