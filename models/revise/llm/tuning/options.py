"""What a fine-tuning run can be told."""

from dataclasses import dataclass

from models.revise.llm.prompts.protocol import TUNED

DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M"


@dataclass(frozen=True)
class Options:
    """The method, rank, alpha and dropout default to Pornprasit and Tantithamthavorn's."""

    base: str = DEFAULT_BASE
    base_revision: str | None = None
    prompt: str = TUNED
    persona: bool = False
    method: str = "dora"
    rank: int = 16
    alpha: int = 8
    dropout: float = 0.1
    layers: int | None = None
    """Adapt only this many of the last layers, which spares the rest their backward pass."""
    learning_rate: float = 1e-3
    epochs: int = 2
    minutes: float | None = None
    batch_size: int = 8
    max_length: int = 1024
    seed: int = 0
