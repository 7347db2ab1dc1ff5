"""What the encoder reads in each pass, and what each comment teaches it."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from eval.recipes.tone.corpus import Sample
from models.tone.small.finetune import Lesson
from models.tone.small.heads import CRITICAL, TOXIC, UNCIVIL
from models.tone.small.windows import Window, Windower
from models.tone.verdict import SENTIMENTS


@dataclass(frozen=True)
class Pass:
    first_rate: float
    last_rate: float
    shares: Mapping[str, float]
    """How many times over each pool is read."""


# Lin's three sets are in no pass: they show how the model travels to other labellers.
PASSES = (
    Pass(
        1.4e-4,
        1.0e-4,
        {
            "github": 1, "code": 1, "so-calefato": 0.7, "toxic": 1, "borderline": 1,
            "harmless": 0.2, "hostile": 1, "frustrated": 1, "civil": 0.2, "reviews": 0.2,
            "written": 1,
        },
    ),
    Pass(
        1.1e-4,
        5.5e-5,
        {
            "github": 1, "code": 1.5, "jira-ortu": 0.5, "toxic": 1, "borderline": 0.7,
            "harmless": 0.1, "hostile": 1, "frustrated": 0.4, "civil": 0.2, "reviews": 0.2,
            "written": 1.5, "joined": 0.4,
        },
    ),
    Pass(
        6e-5,
        0.0,
        {
            "github": 1, "code": 1.5, "so-calefato": 0.2, "jira-ortu": 0.15, "toxic": 0.8,
            "borderline": 0.6, "harmless": 0.1, "hostile": 1, "frustrated": 0.2, "civil": 0.15,
            "reviews": 0.15, "written": 2, "joined": 0.3,
        },
    ),
)  # fmt: skip

_LABELLERS = {"so-calefato": 1, "jira-ortu": 2, "hostile": 3, "frustrated": 3}
_MOST_WINDOWS = 3
_BORDERLINE_SHARE = 0.25
_JOINED = 1000


def lessons(samples: Sequence[Sample], windower: Windower, number: int) -> list[Lesson]:
    chance = random.Random(number)
    pools = _pools(samples, chance)
    chosen: list[Sample] = []
    for name, share in PASSES[number].shares.items():
        pool = pools[name]
        chosen += pool * int(share) + chance.sample(pool, round(len(pool) * (share % 1)))
    chance.shuffle(chosen)
    windows = windower.windows([sample.text for sample in chosen])
    return [
        _lesson(sample, cut)
        for sample, cut in zip(chosen, windows, strict=True)
        if len(cut) <= _MOST_WINDOWS
    ]


def _pools(samples: Sequence[Sample], chance: random.Random) -> dict[str, list[Sample]]:
    pools = defaultdict(list)
    for sample in samples:
        pools[sample.source].append(sample)
    pools["toxic"] = [sample for sample in pools["toxicr"] if sample.toxic]
    harmless = _most_toxic_looking_first(pools["toxicr"])
    cut = round(len(harmless) * _BORDERLINE_SHARE)
    pools["borderline"], pools["harmless"] = harmless[:cut], harmless[cut:]
    pools["joined"] = _joined([*pools["github"], *pools["written"] * 4], chance)
    return pools


def _most_toxic_looking_first(samples: Sequence[Sample]) -> list[Sample]:
    """The harmless comments. Those that fool a word counter teach the most."""
    words = TfidfVectorizer(min_df=2).fit_transform([sample.text for sample in samples])
    counter = LogisticRegression().fit(words, [sample.toxic for sample in samples])
    order = np.argsort(-counter.decision_function(words), kind="stable")
    return [samples[index] for index in order if not samples[index].toxic]


def _joined(samples: Sequence[Sample], chance: random.Random) -> list[Sample]:
    """The sets' texts are short. A whole comment often has one felt sentence among plain ones."""
    plain = [sample.text for sample in samples if sample.sentiment == "neutral"]
    joined = []
    for sample in chance.sample(samples, min(_JOINED, len(samples))):
        parts = [sample.text, *chance.sample(plain, chance.randint(1, 3))]
        chance.shuffle(parts)
        joined.append(replace(sample, source="joined", text="\n".join(parts)))
    return joined


def _lesson(sample: Sample, windows: Sequence[Window]) -> Lesson:
    allowed = {None: SENTIMENTS, "non-negative": ("neutral", "positive")}.get(
        sample.sentiment, (sample.sentiment,)
    )
    return Lesson(
        windows,
        frozenset(name for name in SENTIMENTS if name in allowed),
        _targets(sample),
        _LABELLERS.get(sample.source, 0),
    )


def _targets(sample: Sample) -> dict[int, tuple[float, float]]:
    toxic, negative = float(bool(sample.toxic)), sample.sentiment == "negative"
    if sample.source == "toxicr":
        return {TOXIC: (toxic, 1.0)}
    if sample.source == "hostile":
        return {TOXIC: (1.0, 0.7), UNCIVIL: (1.0, 1.5)}
    if sample.source == "frustrated":
        return {UNCIVIL: (0.4, 0.5)}
    if sample.toxic is not None:
        # "Civil" comments come from heated threads, and their labellers missed some swearing.
        return {TOXIC: (toxic, 0.4 if sample.source == "civil" else 1.0), UNCIVIL: (toxic, 1.0)}
    targets = {} if negative else {TOXIC: (0.0, 0.2), UNCIVIL: (0.0, 0.2)}
    if sample.source == "code":
        targets[CRITICAL] = (float(negative), 1.0)
    return targets
