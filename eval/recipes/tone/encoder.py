"""Fine-tune the small encoder, pass by pass. A finished pass is not repeated."""

from collections.abc import Sequence
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.curriculum import PASSES, lessons
from models.tone.small.finetune import BATCH, fine_tune
from models.tone.small.network import Network
from models.tone.small.windows import Windower

BASE = "sentence-transformers/all-MiniLM-L6-v2"


def train_encoder(samples: Sequence[Sample], work: Path) -> tuple[Network, Tokenizer]:
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    network, tokenizer = Network(BASE), AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    for number, plan in enumerate(PASSES):
        checkpoint = work / f"pass-{number + 1}.safetensors"
        if checkpoint.exists():
            network.load_state_dict(load_file(checkpoint))
            continue
        course = lessons(samples, Windower(tokenizer), number)
        steps = fine_tune(network, course, plan.first_rate, plan.last_rate)
        title = f"Pass {number + 1} of {len(PASSES)}"
        for _ in track(steps, title, len(course) / BATCH, console=Console(stderr=True)):
            pass
        save_file(network.state_dict(), checkpoint)
    return network, tokenizer
