"""Train an encoder pass by pass. A stopped run goes on from its last checkpoint."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from eval.datasets.splits import sample
from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.curriculum import (
    FAIRNESS_PASSES,
    GROUNDWORK_PASSES,
    PRAISE_PASSES,
    STUDENT_PASSES,
    Hints,
    Pass,
    lessons,
    reading_list,
)
from models.tone.small.encoder import SmallEncoder
from models.tone.small.export import export
from models.tone.small.finetune import Lesson, fine_tune
from models.tone.small.network import Network
from models.tone.small.prune import prune
from models.tone.small.restore import restore
from models.tone.small.windows import Windower

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_FEED_FORWARD_SHARE = 0.4
_TYPICAL = 600
_CHECKPOINT_STEPS = 100

Teaching = Callable[[Sequence[Sample], Windower], list[Lesson]]


def train_student(
    samples: Sequence[Sample], hints: Hints, start: Path | None, work: Path
) -> SmallEncoder:
    """`start` is a student to go on from. With none, the base is trained and then narrowed."""
    torch.manual_seed(0)
    network, hinted = Network(BASE), partial(lessons, hints=hints)
    if start:
        restore(network, start)
    else:
        whole = train_encoder(network, BASE, samples, GROUNDWORK_PASSES, work / "groundwork")
        windows = [cut[0] for cut in whole.windower.windows(_typical(samples))]
        torch.manual_seed(0)
        prune(network, _FEED_FORWARD_SHARE, windows)
        train_encoder(network, BASE, samples, FAIRNESS_PASSES, work / "narrowed", hinted)
    before = deepcopy(network.state_dict())
    train_encoder(network, BASE, samples, STUDENT_PASSES, work / "student", hinted)
    # The last passes learn some examples by heart. Halfway back, the network does better on others.
    after = network.state_dict()
    network.load_state_dict({name: (before[name] + after[name]) / 2 for name in after})
    return train_encoder(network, BASE, samples, PRAISE_PASSES, work / "praised", hinted)


def train_encoder(
    network: Network,
    base: str,
    samples: Sequence[Sample],
    passes: Sequence[Pass],
    folder: Path,
    teaching: Teaching = lessons,
) -> SmallEncoder:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    checkpoint, reached = folder / "checkpoint.safetensors", (0, 0)
    if checkpoint.exists():
        state = load_file(checkpoint)
        reached = tuple(state.pop("reached").tolist())
        network.load_state_dict(state)

    def save(number: int, step: int) -> None:
        draft = checkpoint.with_suffix(".part")
        save_file({**network.state_dict(), "reached": torch.tensor([number, step])}, draft)
        draft.replace(checkpoint)

    for number, plan in list(enumerate(passes))[reached[0] :]:
        course = teaching(reading_list(samples, plan, number), Windower(tokenizer))
        done, total = reached[1] * (number == reached[0]), len(course) / plan.batch
        rate = plan.first_rate + (plan.last_rate - plan.first_rate) * done / total
        steps = fine_tune(network, course[done * plan.batch :], rate, plan.last_rate, plan.batch)
        title = f"The {folder.name}'s pass {number + 1} of {len(passes)}"
        shown = track(steps, title, total - done, console=Console(stderr=True))
        for step, _ in enumerate(shown, done + 1):
            if step % _CHECKPOINT_STEPS == 0 and step < total:
                save(number, step)
        save(number + 1, 0)
    export(network, tokenizer, _typical(samples), folder / "encoder")
    return SmallEncoder(folder / "encoder")


def _typical(samples: Sequence[Sample]) -> list[str]:
    return [each.text for each in sample(samples, _TYPICAL)]
