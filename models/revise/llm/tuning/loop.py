"""The training loop, for any model. It saves its progress, and can end by a time limit."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch

from models.checkpoints import Weights, assign, set_state, state_of
from models.errors import NitmendError
from models.revise.llm.tuning import checkpoint
from models.revise.llm.tuning.checkpoint import Progress
from models.revise.llm.tuning.options import Options

CHECKPOINT_SECONDS = 60
_WARM_UP = 0.04
# Sorting this many batches' rows by length leaves little padding, and the order still random.
_BUCKET = 40


class Row(Protocol):
    def __len__(self) -> int: ...

    @property
    def targets(self) -> int:
        """How many predictions its loss is the sum of."""
        ...


R = TypeVar("R", bound=Row)
Loss = Callable[[Any, Sequence[R]], torch.Tensor]
Report = Callable[[float, float], None]
"""Hears the share that is done, and the last step's loss."""


@dataclass(frozen=True)
class Outcome:
    progress: Progress
    training_rows: int
    validation_rows: int
    too_long: int
    resumed_at: int


def batches_of(rows: Sequence[R], size: int, seed: int) -> list[list[R]]:
    chance = random.Random(seed)
    shuffled = chance.sample(rows, len(rows))
    batches = []
    for start in range(0, len(shuffled), size * _BUCKET):
        bucket = sorted(shuffled[start : start + size * _BUCKET], key=len)
        batches += [bucket[first : first + size] for first in range(0, len(bucket), size)]
    return chance.sample(batches, len(batches))


class Loop:
    def __init__(self, folder: Path, options: Options, data: object) -> None:
        """Resumes a checkpoint in `folder`, if `data` and the options are those of its run."""
        self._folder, self._options = folder, options
        # The time limit is left out, so that a run can resume with more or less of it.
        run = repr((replace(options, minutes=None), data)).encode(errors="replace")
        digest = hashlib.sha256(run).hexdigest()
        self.progress, self._saved = checkpoint.load(folder, digest) or (Progress(digest), {})
        self._resumed_at = self.progress.step
        self._best: Weights = {}

    def run(
        self, model: Any, loss_of: Loss[R], rows: Sequence[R], checks: Sequence[R], report: Report
    ) -> None:
        """Leaves the model with the weights that validate best."""
        options, progress = self._options, self.progress
        self._model, self._loss_of, self._checks = model, loss_of, checks
        self._weights = {name: w for name, w in model.named_parameters() if w.requires_grad}
        self._optimizer = torch.optim.AdamW(
            self._weights.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True
        )
        self._best = self._saved.pop("best", {})
        set_state(self._weights, self._optimizer, self._saved)
        self._folder.mkdir(parents=True, exist_ok=True)
        batches = [
            batch
            for epoch in range(options.epochs)
            for batch in batches_of(rows, options.batch_size, options.seed + epoch)
        ]
        per_epoch = len(batches) // options.epochs
        # Dividing by a constant, not by each batch's tokens, weighs every token alike.
        scale = sum(row.targets for row in rows) / per_epoch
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
            progress.tokens += sum(map(len, batch))
            progress.seconds += time.monotonic() - started
            if progress.step % per_epoch == 0 or done() == 1:
                self._validate()
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                self._save()
                saved_at = time.monotonic()
            report(done(), loss)
        assign(self._weights, self._best)

    def finish(self, training_rows: int, validation_rows: int, too_long: int) -> Outcome:
        """Once the model is saved, the checkpoint is not needed."""
        (self._folder / checkpoint.FILE_NAME).unlink(missing_ok=True)
        return Outcome(self.progress, training_rows, validation_rows, too_long, self._resumed_at)

    def _step(self, batch: Sequence[Any], rate: float, scale: float) -> float:
        # Seeded by the step, so that a resumed run drops out the same units.
        torch.manual_seed(self._options.seed + self.progress.step)
        self._model.train()
        try:
            loss = self._loss_of(self._model, batch)
            (loss / scale).backward()
        except torch.OutOfMemoryError as error:
            raise NitmendError("Out of memory. Lower --batch-size or --max-length.") from error
        if not torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0).isfinite():
            raise NitmendError("Training diverged. Lower --learning-rate.")
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return float(loss.detach()) / sum(row.targets for row in batch)

    @torch.no_grad()
    def _validate(self) -> None:
        if not self._checks:
            return
        self._model.eval()
        batches = batches_of(self._checks, self._options.batch_size, 0)
        loss = sum(float(self._loss_of(self._model, batch)) for batch in batches)
        history = self.progress.validation_losses
        history.append(loss / sum(row.targets for row in self._checks))
        if history[-1] == min(history):
            self._best = {name: weight.detach().clone() for name, weight in self._weights.items()}

    def _save(self) -> None:
        groups = {**state_of(self._weights, self._optimizer), "best": self._best}
        checkpoint.save(self._folder, self.progress, groups)
