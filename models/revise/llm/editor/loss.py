"""How far the network is from what authors did."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from models.revise.llm.editor.changes import MARKS, WRITTEN
from models.revise.llm.editor.inputs import Inputs
from models.revise.llm.editor.lessons import Lesson
from models.revise.llm.editor.opinion import Logits, choices

_MARK_WEIGHT = 1.5


def batched(rows: Sequence[Inputs]) -> list[torch.Tensor]:
    """Each of the fields, padded with zeros."""
    fields = []
    for arrays in zip(*rows, strict=True):
        padded = np.zeros((len(rows), *max(array.shape for array in arrays)), np.int64)
        for slot, array in zip(padded, arrays, strict=True):
            slot[tuple(map(slice, array.shape))] = array
        fields.append(torch.from_numpy(padded))
    return fields


def loss_of(network: Any, batch: Sequence[Lesson]) -> torch.Tensor:
    device = next(network.parameters()).device
    inputs = (field.to(device) for field in batched([lesson.inputs for lesson in batch]))
    outcomes, own, tables = (output.cpu() for output in network(*inputs))
    labels = torch.tensor([lesson.change.outcome for lesson in batch])
    loss = cross_entropy(outcomes, labels, reduction="sum") + _marks_loss(own, batch)
    for lesson, *logits in zip(batch, outcomes, own, tables, strict=True):
        if lesson.change.moves:
            loss = loss - _log_chance(Logits(*logits), lesson)
    return loss


def _marks_loss(own: torch.Tensor, batch: Sequence[Lesson]) -> torch.Tensor:
    """Every thread teaches these, also where no move makes the author's change."""
    marked, weights = np.zeros((2, *own.shape[:2], len(MARKS)), np.float32)
    for row, lesson in enumerate(batch):
        # A long row has more pieces to mark, but hardly more to teach.
        weights[row, lesson.code.start : len(lesson), :WRITTEN] = (len(lesson.code) + 1) ** -0.5
        weights[row, 1 : lesson.code.start, WRITTEN] = lesson.code.start**-0.5
        for place, mark in lesson.change.marks:
            marked[row, place, mark] = 1
    targets = torch.from_numpy(marked), torch.from_numpy(_MARK_WEIGHT * weights)
    return binary_cross_entropy_with_logits(own[..., : len(MARKS)], *targets, reduction="sum")


def _log_chance(logits: Logits, lesson: Lesson) -> torch.Tensor:
    """Of any move that makes the author's change."""
    totals = []
    for move in lesson.change.moves:
        steps = (choices(logits, lesson.code, move[:step]) for step in range(len(move)))
        chances = [
            values[allowed.start : allowed.stop].log_softmax(0)[place - allowed.start]
            for place, (values, allowed) in zip(move, steps, strict=True)
        ]
        totals.append(torch.stack(chances).sum())
    return torch.stack(totals).logsumexp(0)
