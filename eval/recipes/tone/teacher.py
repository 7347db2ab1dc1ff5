"""The teacher: a base-size encoder, too slow to ship, whose opinions the student copies."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.curriculum import TEACHER_PASSES
from eval.recipes.tone.encoder import train_encoder
from eval.runs.files import write_whole
from models.tone.small.encoder import SmallEncoder
from models.tone.small.network import Network

TEACHER = "FacebookAI/roberta-base"
_FROZEN_LAYERS = 5
_BATCH = 1000


def train_teacher(samples: Sequence[Sample], work: Path) -> SmallEncoder:
    torch.manual_seed(0)
    network = Network(TEACHER)
    network.freeze(_FROZEN_LAYERS)
    return train_encoder(network, TEACHER, samples, TEACHER_PASSES, work / "teacher")


def opinions_of(teacher: SmallEncoder, texts: Iterable[str], work: Path) -> dict[str, list[float]]:
    """Each text's logits. They are saved as they come, so a stopped run resumes."""
    path = work / "opinions.json"
    said: dict[str, list[float]] = json.loads(path.read_bytes()) if path.exists() else {}
    new = [text for text in dict.fromkeys(texts) if text not in said]
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        said.update(zip(batch, teacher.read(batch).logits.tolist(), strict=True))
        write_whole(path, json.dumps(said))
    return said
