"""Model-written test sentences that probe the toxicity score, a group at a time."""

import tomllib
from pathlib import Path

from eval.datasets.toxicity import Comment


def load_probes() -> list[Comment]:
    """Each one's category is its group."""
    return [*_read("harmless.toml", toxic=False), *_read("attacks.toml", toxic=True)]


def _read(name: str, *, toxic: bool) -> list[Comment]:
    groups = tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    return [
        Comment("probes", text, toxic, category=group)
        for group, texts in groups.items()
        for text in texts
    ]
