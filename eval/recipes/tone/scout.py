"""Train the scout: it copies the student's logits, window by window, and sees no label."""

from collections.abc import Sequence
from pathlib import Path

import torch
from scipy.special import expit

from eval.recipes.tone import encoder
from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.curriculum import SCOUT_PASSES
from models.tone.scout import Scout
from models.tone.small.encoder import SmallEncoder
from models.tone.small.finetune import Lesson
from models.tone.small.network import Network
from models.tone.small.restore import restore
from models.tone.small.shrink import shrink
from models.tone.small.windows import Windower
from models.tone.verdict import SENTIMENTS

_LAYERS, _WIDTH = 2, 128
# On validation rows these leave the encoder a third of the text. No limits that save time keep
# every alert, which is why the scout has to be asked for.
_LEAST_SURENESS, _MOST_TOXICITY = 0.7, 0.1


def train_scout(samples: Sequence[Sample], student: SmallEncoder, work: Path) -> Scout:
    known: dict[tuple[int, ...], Lesson] = {}

    def lessons(chosen: Sequence[Sample], windower: Windower) -> list[Lesson]:
        texts = [sample.text for sample in chosen]
        windows = [tuple(window) for cut in windower.windows(texts) for window in cut]
        if new := [window for window in dict.fromkeys(windows) if window not in known]:
            said = student.read_windows([[list(window)] for window in new]).logits.tolist()
            known.update(zip(new, map(_copying, new, said), strict=True))
        return [known[window] for window in windows]

    network = Network(encoder.BASE)
    restore(network, student.folder)
    torch.manual_seed(0)
    shrink(network, _LAYERS, _WIDTH)
    trained = encoder.train_encoder(
        network, encoder.BASE, samples, SCOUT_PASSES, work / "scout", lessons
    )
    return Scout(trained.folder, _LEAST_SURENESS, _MOST_TOXICITY)


def _copying(window: Sequence[int], logits: Sequence[float]) -> Lesson:
    chances = {head: (float(chance), 1.0) for head, chance in enumerate(expit(logits))}
    return Lesson([list(window)], frozenset(SENTIMENTS), chances, hints=dict(enumerate(logits)))
