"""Train the teacher, then the student, pass by pass. A finished pass is not repeated."""

from collections.abc import Sequence
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from eval.datasets.splits import sample
from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.curriculum import STUDENT_PASSES, TEACHER_PASSES, Pass, lessons, reading_list
from models.tone.small.encoder import SmallEncoder
from models.tone.small.export import export
from models.tone.small.finetune import BATCH, fine_tune
from models.tone.small.network import Network
from models.tone.small.prune import prune
from models.tone.small.restore import restore
from models.tone.small.windows import Windower

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_FEED_FORWARD_SHARE = 0.4
_TYPICAL = 600


def train_teacher(samples: Sequence[Sample], work: Path) -> SmallEncoder:
    torch.manual_seed(0)
    return _train(Network(BASE), samples, TEACHER_PASSES, work / "teacher", None)


def train_student(samples: Sequence[Sample], teacher: SmallEncoder, work: Path) -> SmallEncoder:
    """The student starts as the teacher, with narrower layers."""
    torch.manual_seed(0)
    network = Network(BASE)
    restore(network, teacher.folder)
    windows = [cut[0] for cut in teacher.windower.windows(_typical(samples))]
    prune(network, _FEED_FORWARD_SHARE, windows)
    return _train(network, samples, STUDENT_PASSES, work / "student", teacher)


def _train(
    network: Network,
    samples: Sequence[Sample],
    passes: Sequence[Pass],
    folder: Path,
    teacher: SmallEncoder | None,
) -> SmallEncoder:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    for number, plan in enumerate(passes):
        checkpoint = folder / f"pass-{number + 1}.safetensors"
        if checkpoint.exists():
            network.load_state_dict(load_file(checkpoint))
            continue
        course = lessons(reading_list(samples, plan, number), Windower(tokenizer), teacher)
        steps = fine_tune(network, course, plan.first_rate, plan.last_rate)
        title = f"The {folder.name}'s pass {number + 1} of {len(passes)}"
        for _ in track(steps, title, len(course) / BATCH, console=Console(stderr=True)):
            pass
        save_file(network.state_dict(), checkpoint)
    export(network, tokenizer, _typical(samples), folder / "encoder")
    return SmallEncoder(folder / "encoder")


def _typical(samples: Sequence[Sample]) -> list[str]:
    return [each.text for each in sample(samples, _TYPICAL)]
