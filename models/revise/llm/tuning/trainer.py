"""Training a LoRA or DoRA adapter, on a CPU or a GPU."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import peft
import torch

from models.chat.folder import SHIPPED, SHIPPED_ADAPTER, Tuning, read_tuning
from models.chat.weights import PLAIN_TEMPLATE, load_base
from models.errors import NitmendError
from models.revise.llm.prompts.catalog import built_in
from models.revise.llm.prompts.protocol import TUNED
from models.revise.llm.tuning import checkpoint
from models.revise.llm.tuning.batches import Encoded, answer_loss, batches_of, encode_lessons
from models.revise.llm.tuning.checkpoint import Progress, Weights
from models.revise.llm.tuning.export import PROMPT_FILE, save_adapter
from models.revise.llm.tuning.lessons import Lesson
from models.revise.llm.tuning.options import Options

CHECKPOINT_SECONDS = 60
_WARM_UP = 0.04


@dataclass(frozen=True)
class Outcome:
    progress: Progress
    training_rows: int
    validation_rows: int
    too_long: int
    resumed_at: int


def train(
    training: Sequence[Lesson],
    validation: Sequence[Lesson],
    folder: Path,
    options: Options,
    report: Callable[[float, float], None] = lambda done, loss: None,
) -> Outcome:
    """Save the adapter that validates best in `folder`, resuming any checkpoint that is there."""
    # The time limit is left out, so that a run can resume with more or less of it.
    run = repr((replace(options, minutes=None), training, validation))
    digest = hashlib.sha256(run.encode(errors="replace")).hexdigest()
    saved = checkpoint.load(folder, digest)
    torch.manual_seed(options.seed)
    model, tokenizer, tuning = _adapted(options)
    longest = min(options.max_length, getattr(model.config, "max_position_embeddings", 1 << 20))
    rows, checks = (encode_lessons(tokenizer, part, longest) for part in (training, validation))
    if not rows:
        raise NitmendError(f"Every row is longer than {longest} tokens. Raise --max-length.")
    folder.mkdir(parents=True, exist_ok=True)
    loop = _Loop(model, checks, folder, options, Progress(digest))
    if saved:
        loop.restore(*saved)
    resumed_at = loop.progress.step
    loop.run(rows, report)
    save_adapter(model, folder, tuning, options.prompt)
    (folder / checkpoint.FILE_NAME).unlink(missing_ok=True)
    too_long = len(training) + len(validation) - len(rows) - len(checks)
    return Outcome(loop.progress, len(rows), len(checks), too_long, resumed_at)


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


class _Loop:
    def __init__(
        self, model: Any, checks: list[Encoded], folder: Path, options: Options, progress: Progress
    ) -> None:
        self._model, self._checks, self._folder, self._options = model, checks, folder, options
        self.progress = progress
        self._weights = {name: w for name, w in model.named_parameters() if w.requires_grad}
        self._optimizer = torch.optim.AdamW(
            self._weights.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True
        )
        self._best: Weights = {}

    def run(self, rows: list[Encoded], report: Callable[[float, float], None]) -> None:
        options, progress = self._options, self.progress
        batches = [
            batch
            for epoch in range(options.epochs)
            for batch in batches_of(rows, options.batch_size, options.seed + epoch)
        ]
        per_epoch = len(batches) // options.epochs
        # Dividing by a constant, not by each batch's tokens, weighs every token alike.
        scale = sum(len(row.tokens) - row.prompt_length for row in rows) / per_epoch
        limit = options.minutes * 60 if options.minutes else math.inf

        def done() -> float:
            return min(1.0, max(progress.step / len(batches), progress.seconds / limit))

        if not progress.step:
            self._validate()
        saved_at = time.monotonic()
        while done() < 1:
            started = time.monotonic()
            batch = batches[progress.step]
            warm = min(1.0, (done() + 1 / len(batches)) / _WARM_UP)
            loss = self._step(batch, options.learning_rate * warm * (1 - done()), scale)
            progress.step += 1
            progress.rows += len(batch)
            progress.tokens += sum(len(row.tokens) for row in batch)
            progress.seconds += time.monotonic() - started
            if progress.step % per_epoch == 0 or done() == 1:
                self._validate()
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                self._save()
                saved_at = time.monotonic()
            report(done(), loss)
        self._assign(self._best)

    def _step(self, batch: list[Encoded], rate: float, scale: float) -> float:
        # Seeded by the step, so that a resumed run drops out the same units.
        torch.manual_seed(self._options.seed + self.progress.step)
        self._model.train()
        try:
            loss, tokens = answer_loss(self._model, batch)
            (loss / scale).backward()
        except torch.OutOfMemoryError as error:
            raise NitmendError("Out of memory. Lower --batch-size or --max-length.") from error
        if not torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0).isfinite():
            raise NitmendError("Training diverged. Lower --learning-rate.")
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return float(loss.detach()) / tokens

    @torch.no_grad()
    def _validate(self) -> None:
        if not self._checks:
            return
        self._model.eval()
        batches = batches_of(self._checks, self._options.batch_size, 0)
        losses, counts = zip(*(answer_loss(self._model, batch) for batch in batches), strict=True)
        history = self.progress.validation_losses
        history.append(float(sum(losses)) / sum(counts))
        if history[-1] == min(history):
            self._best = {name: weight.detach().clone() for name, weight in self._weights.items()}

    def _save(self) -> None:
        groups = {"weights": self._weights, "best": self._best}
        for name, weight in self._weights.items():
            for moment, value in self._optimizer.state[weight].items():
                groups.setdefault(moment, {})[name] = value
        checkpoint.save(self._folder, self.progress, groups)

    def restore(self, progress: Progress, groups: dict[str, Weights]) -> None:
        self.progress = progress
        self._assign(groups.pop("weights"))
        self._best = groups.pop("best", {})
        for moment, values in groups.items():
            for name, value in values.items():
                weight = self._weights[name]
                self._optimizer.state[weight][moment] = value.to(weight.device)

    @torch.no_grad()
    def _assign(self, weights: Weights) -> None:
        for name, value in weights.items():
            self._weights[name].copy_(value)
