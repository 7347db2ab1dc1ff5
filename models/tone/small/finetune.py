"""Train the encoder on comments that each carry only some of the labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from models.tone.pretrained.hub import mixed_precision
from models.tone.small.heads import HEADS, NEGATIVE, POSITIVE
from models.tone.small.network import Network
from models.tone.small.windows import Window
from models.tone.verdict import SENTIMENTS, Sentiment

BATCH = 32
_WARM_UP_STEPS = 40
_HEAD_RATE_FACTOR = 8
_HINT_WEIGHT = 0.2
# No label is certain. Chasing 0 and 1 would leave the network sure of its mistakes.
_DOUBT = 0.01


@dataclass(frozen=True)
class Lesson:
    windows: Sequence[Window]
    sentiments: frozenset[Sentiment]
    """Those that the label allows: two for "non-negative", all three for no label."""
    targets: Mapping[int, tuple[float, float]]
    """For each yes-or-no head that has a label: its probability and its weight."""
    labellers: int = 0
    """Groups above zero get a learnt offset, so that their habits stay out of the model."""
    hints: Mapping[int, float] = field(default_factory=dict)
    """A teacher's logits, for the heads on which it is trusted."""


def fine_tune(
    network: Network,
    lessons: Sequence[Lesson],
    first_rate: float,
    last_rate: float,
    batch_size: int = BATCH,
) -> Iterator[float]:
    """Take the lessons in order, and yield each step's loss."""
    groups = max(lesson.labellers for lesson in lessons) + 1
    offsets = torch.nn.Embedding(groups, HEADS, padding_idx=0, _weight=torch.zeros(groups, HEADS))
    heads = [*network.overall.parameters(), *network.strongest.parameters()]
    factors = (
        (network.body.encoder.parameters(), 1),
        # A word's vector is updated only when the word occurs.
        (network.body.embeddings.word_embeddings.parameters(), 3),
        (heads, _HEAD_RATE_FACTOR),
        (offsets.parameters(), 5 * _HEAD_RATE_FACTOR),
    )
    optimiser = torch.optim.AdamW(
        [{"params": list(parameters), "lr": factor} for parameters, factor in factors],
        betas=(0.9, 0.99),
        fused=True,
    )
    starts = range(0, len(lessons), batch_size)

    def rate(step: int) -> float:
        warmth = min(1.0, (step + 1) / _WARM_UP_STEPS)
        return warmth * (first_rate + (last_rate - first_rate) * step / len(starts))

    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate)
    for start in starts:
        batch = lessons[start : start + batch_size]
        with mixed_precision(torch.device("cpu")):
            logits = network([lesson.windows for lesson in batch])
        loss = _loss(logits + offsets(torch.tensor([each.labellers for each in batch])), batch)
        loss += _HINT_WEIGHT * _distance_from_hints(logits, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        network.zero_grad()
        offsets.zero_grad()
        yield loss.item()


def _loss(logits: torch.Tensor, batch: Sequence[Lesson]) -> torch.Tensor:
    polar = torch.stack([logits[:, NEGATIVE], torch.zeros(len(batch)), logits[:, POSITIVE]], dim=1)
    allowed = torch.tensor([[name in lesson.sentiments for name in SENTIMENTS] for lesson in batch])
    sentiment = polar.logsumexp(1) - polar.masked_fill(~allowed, -torch.inf).logsumexp(1)
    targets, weights = torch.tensor(
        [[lesson.targets.get(head, (0.0, 0.0)) for head in range(HEADS)] for lesson in batch]
    ).unbind(2)
    targets = targets.clamp(_DOUBT, 1 - _DOUBT)
    binary = binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")
    return (sentiment.sum() + binary) / len(batch)


def _distance_from_hints(logits: torch.Tensor, batch: Sequence[Lesson]) -> torch.Tensor:
    hints = torch.tensor([[each.hints.get(h, torch.nan) for h in range(HEADS)] for each in batch])
    given = ~hints.isnan()
    return smooth_l1_loss(logits[given], hints[given], reduction="sum") / len(batch)
