"""What the teacher and the student read in each pass, and what each comment teaches it."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.counterfactuals import load_frames
from models.tone.small.finetune import BATCH, Lesson
from models.tone.small.heads import CRITICAL, NEGATIVE, POSITIVE, TOXIC, UNCIVIL
from models.tone.small.windows import Window, Windower
from models.tone.verdict import SENTIMENTS


@dataclass(frozen=True)
class Pass:
    first_rate: float
    last_rate: float
    shares: Mapping[str, float]
    """How many times over each pool is read."""
    batch: int = BATCH


Hints = Mapping[str, Sequence[float]]
"""The teacher's logits, by text."""

# Lin's three sets are in no pass: they show how the model travels to other labellers.
TEACHER_PASSES = (
    Pass(
        7e-5,
        0.0,
        {
            "github": 1, "code": 1.3, "so-calefato": 0.12, "toxic": 0.8, "borderline": 0.5,
            "hostile": 1, "civil": 0.1, "written": 1, "hard": 1.5, "framed": 0.15, "felt": 2,
            "unfelt": 0.4, "reviews": 0.1, "twins": 0.3, "look-alike": 0.3,
        },
        batch=24,
    ),
)  # fmt: skip
GROUNDWORK_PASSES = (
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
_FAIRNESS_SHARES = {
    "github": 0.7, "code": 0.7, "so-calefato": 0.1, "jira-ortu": 0.1, "toxic": 0.8,
    "borderline": 0.5, "harmless": 0.1, "hostile": 1, "frustrated": 0.1, "civil": 0.15,
    "reviews": 0.1, "written": 1, "hard": 1.6, "framed": 0.5, "look-alike": 0.6, "live": 0.12,
    "joined": 0.1, "buried": 0.5, "twins": 0.7, "felt": 1.3, "unfelt": 0.35,
}  # fmt: skip
# So many short attacks make any short remark look like one, unless plain ones outnumber them.
_LAST_SHARES = {
    "github": 0.2, "code": 0.3, "toxic": 0.5, "borderline": 0.2, "harmless": 0.03, "hostile": 1,
    "civil": 0.1, "written": 0.5, "hard": 1, "framed": 0.3, "look-alike": 0.7, "live": 0.05,
    "brief": 0.6, "buried": 0.2, "twins": 0.3, "felt": 0.6, "unfelt": 0.15,
}  # fmt: skip
FAIRNESS_PASSES = (
    Pass(1.3e-4, 9e-5, _FAIRNESS_SHARES),
    Pass(9e-5, 0.0, _FAIRNESS_SHARES),
    Pass(6e-5, 0.0, _LAST_SHARES),
)
_STUDENT_SHARES = {
    "github": 0.9, "code": 1.2, "so-calefato": 0.1, "jira-ortu": 0.1, "toxic": 1.3,
    "borderline": 0.6, "harmless": 0.1, "hostile": 0.5, "written": 1, "hard": 1.2,
    "contrasts": 1.4, "feelings": 1.2, "framed": 0.3, "look-alike": 0.5, "live": 0.1, "brief": 0.3,
    "buried": 0.7, "twins": 0.7, "felt": 1, "unfelt": 0.5, "talk": 0.25, "talk-civil": 0.8,
    "talk-heated": 1.2, "talk-hostile": 2.5,
}  # fmt: skip
STUDENT_PASSES = (
    Pass(1.5e-4, 1.1e-4, _STUDENT_SHARES),
    Pass(1.1e-4, 7e-5, _STUDENT_SHARES),
    Pass(7e-5, 0.0, _STUDENT_SHARES),
)
# Without this pass, a word of praise on each side hides most attacks.
_PRAISE_SHARES = {
    "github": 0.4, "code": 0.8, "toxic": 0.9, "borderline": 0.4, "written": 0.3, "hard": 0.2,
    "contrasts": 0.15, "feelings": 0.4, "framed": 0.1, "look-alike": 0.5, "live": 0.08,
    "brief": 0.2, "buried": 1, "praised": 1, "twins": 0.5, "talk": 0.15, "talk-civil": 0.4,
    "talk-heated": 0.4, "talk-hostile": 1,
}  # fmt: skip
PRAISE_PASSES = (Pass(7e-5, 0.0, _PRAISE_SHARES),)
_SCOUT_SHARES = {
    "github": 1, "code": 1, "so-calefato": 1, "jira-ortu": 1, "toxic": 2, "borderline": 1,
    "harmless": 1, "hostile": 1, "frustrated": 1, "civil": 1, "reviews": 1, "written": 1, "hard": 2,
    "contrasts": 2, "feelings": 1, "framed": 0.4, "look-alike": 1, "live": 1, "joined": 1,
    "buried": 2, "praised": 1, "twins": 1, "felt": 1, "unfelt": 1, "talk": 1, "talk-civil": 1,
    "talk-heated": 2, "talk-hostile": 2,
}  # fmt: skip
SCOUT_PASSES = tuple(
    Pass(first, last, _SCOUT_SHARES, batch=96)
    for first, last in pairwise((1e-3, 8e-4, 6e-4, 3e-4, 0.0))
)

_LABELLERS = {"so-calefato": 1, "jira-ortu": 2, "hostile": 3, "frustrated": 3}
_TRUSTED_HEADS = (NEGATIVE, POSITIVE, CRITICAL)
_HINTED = ("talk", "github", "code", "look-alike", "live")
_LONGEST_HINTED = 240
_MOST_WINDOWS = 3
_BORDERLINE_SHARE = 0.25
_JOINED = 1000
_PRAISED, _PRAISING = 5000, ("github", "written", "feelings", "talk-civil")
_TWINS = 1200
_LONGEST_FILLER = 120
_BRIEF = 70


def reading_list(samples: Sequence[Sample], plan: Pass, seed: int) -> list[Sample]:
    chance = random.Random(seed)
    pools = _pools(samples, chance)
    praise = [each for name in _PRAISING for each in pools[name] if each.sentiment == "positive"]
    pools["buried"] = _buried(pools, pools["reviews"], _JOINED, seed)
    pools["praised"] = _buried(pools, praise, _PRAISED, seed)
    pools["twins"] = _twins(pools, seed)
    chosen: list[Sample] = []
    for name, share in plan.shares.items():
        pool = pools[name]
        chosen += pool * int(share) + chance.sample(pool, round(len(pool) * (share % 1)))
    chance.shuffle(chosen)
    return chosen


def hinted_texts(samples: Sequence[Sample]) -> list[str]:
    chosen = (each for each in samples if each.source in _HINTED)
    return [each.text for each in chosen if len(each.text) <= _LONGEST_HINTED]


def lessons(
    samples: Sequence[Sample], windower: Windower, hints: Hints | None = None
) -> list[Lesson]:
    windows = windower.windows([sample.text for sample in samples])
    taught = [pair for pair in zip(samples, windows, strict=True) if len(pair[1]) <= _MOST_WINDOWS]
    return [_lesson(sample, cut, (hints or {}).get(sample.text)) for sample, cut in taught]


def _pools(samples: Sequence[Sample], chance: random.Random) -> dict[str, list[Sample]]:
    pools = defaultdict(list)
    for sample in samples:
        pools[sample.source].append(sample)
    pools["toxic"] = [sample for sample in pools["toxicr"] if sample.toxic]
    harmless = _most_toxic_looking_first(pools["toxicr"])
    cut = round(len(harmless) * _BORDERLINE_SHARE)
    pools["borderline"], pools["harmless"] = harmless[:cut], harmless[cut:]
    for sample in pools["relabelled"]:
        pools["unfelt" if sample.sentiment == "neutral" else "felt"].append(sample)
    ordinary = [*pools["live"], *pools["reviews"]]
    pools["brief"] = [sample for sample in ordinary if len(sample.text) < _BRIEF]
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


def _buried(
    pools: Mapping[str, list[Sample]], among: Sequence[Sample], count: int, seed: int
) -> list[Sample]:
    """An attack counts wherever it stands in a comment, and what only looks like one does not."""
    chance = random.Random(seed)
    written = [*pools["hard"] * 4, *pools["contrasts"] * 4, *pools["framed"]]
    fillers = [sample.text for sample in among if len(sample.text) < _LONGEST_FILLER]
    buried = []
    for sample in chance.sample(written, min(count, len(written))):
        parts = [sample.text, *chance.choices(fillers, k=chance.randint(1, 2))]
        chance.shuffle(parts)
        buried.append(replace(sample, source="buried", text="\n".join(parts), sentiment=None))
    return buried


def _twins(pools: Mapping[str, list[Sample]], seed: int) -> list[Sample]:
    """Comments that now name an identity, a person, a place or a term, and keep their labels."""
    chance, (frames, _) = random.Random(seed), load_frames()
    real = [*pools["github"], *pools["reviews"], *pools["live"]]
    samples = [*real, *pools["written"] * 3, *pools["hard"] * 2, *pools["contrasts"]]
    return [
        replace(sample, source="twins", text=frames.naming_someone(sample.text, chance))
        for sample in chance.sample(samples, min(_TWINS, len(samples)))
    ]


def _lesson(sample: Sample, windows: Sequence[Window], said: Sequence[float] | None) -> Lesson:
    allowed = {None: SENTIMENTS, "non-negative": ("neutral", "positive")}.get(
        sample.sentiment, (sample.sentiment,)
    )
    return Lesson(
        windows,
        frozenset(name for name in SENTIMENTS if name in allowed),
        _targets(sample),
        _LABELLERS.get(sample.source, 0),
        {head: said[head] for head in _TRUSTED_HEADS} if said else {},
    )


def _targets(sample: Sample) -> dict[int, tuple[float, float]]:
    toxic, negative = float(bool(sample.toxic)), sample.sentiment == "negative"
    if sample.source == "toxicr":
        # Most of what ToxiCR calls toxic attacks nobody, and what it lets pass never does.
        return {TOXIC: (toxic, 1.0)} | ({} if sample.toxic else {UNCIVIL: (0.0, 0.5)})
    if sample.source == "hostile":
        return {TOXIC: (1.0, 0.7), UNCIVIL: (1.0, 1.5)}
    if sample.source in ("frustrated", "talk-heated"):
        return {UNCIVIL: (0.4, 0.5)}
    if sample.source in ("talk-civil", "talk"):
        # ToxiCR would call some of the swearing here toxic.
        return {TOXIC: (0.0, 0.5), UNCIVIL: (0.0, 1.0)}
    if sample.toxic is not None:
        # "Civil" comments come from heated threads, and their labellers missed some swearing.
        return {TOXIC: (toxic, 0.4 if sample.source == "civil" else 1.0), UNCIVIL: (toxic, 1.0)}
    targets = {} if negative else {TOXIC: (0.0, 0.2), UNCIVIL: (0.0, 0.2)}
    if sample.source == "code":
        targets[CRITICAL] = (float(negative), 1.0)
    return targets
