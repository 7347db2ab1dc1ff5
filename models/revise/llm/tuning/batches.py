"""Lessons as tokens, and the loss on their answers alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from models.chat.weights import encode, encode_prompt
from models.revise.llm.tuning.lessons import Lesson


@dataclass(frozen=True)
class Encoded:
    tokens: list[int]
    prompt_length: int

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def targets(self) -> int:
        return len(self.tokens) - self.prompt_length


def encode_lessons(tokenizer: Any, lessons: Sequence[Lesson], max_length: int) -> list[Encoded]:
    """Those that fit. A cut-off answer would teach the model to stop early."""
    rows = []
    for lesson in lessons:
        prompt = encode_prompt(tokenizer, lesson.messages)
        tokens = [*prompt, *encode(tokenizer, lesson.answer), tokenizer.eos_token_id]
        if len(tokens) <= max_length:
            rows.append(Encoded(tokens, len(prompt)))
    return rows


def answer_loss(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    """The summed loss on the answers' tokens."""
    width = max(len(row.tokens) for row in batch)
    # Padding on the right needs no mask: no real token looks ahead.
    ids = torch.tensor([row.tokens + [0] * (width - len(row.tokens)) for row in batch])
    scored = torch.zeros_like(ids, dtype=torch.bool)
    for index, row in enumerate(batch):
        scored[index, row.prompt_length : len(row.tokens)] = True
    ids, scored = ids.to(model.device), scored[:, 1:].to(model.device)
    # A small model's output layer is a fifth of its work, so only the answers go through it.
    hook = model.get_output_embeddings().register_forward_pre_hook(
        lambda _, inputs: (inputs[0][scored][None],)
    )
    try:
        logits = model(input_ids=ids[:, :-1], use_cache=False).logits[0]
    finally:
        hook.remove()
    targets = ids[:, 1:][scored]
    return torch.nn.functional.cross_entropy(logits.float(), targets, reduction="sum")
