"""Every labelled comment that the shipped model learns from, is tuned on or is tested on."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from eval.datasets import revision
from eval.datasets.probes import load_probes
from eval.datasets.sentiment import load_pooled
from eval.datasets.splits import Splits, normalise, split_by
from eval.datasets.toxicity import load_incivility, load_toxicr
from eval.live.conversations import CIVIL, HEATED, HOSTILE, Message, comment_id
from eval.recipes.tone.counterfactuals import Frames, load_frames
from eval.recipes.tone.live import load_look_alikes
from eval.recipes.tone.relabelled import load_relabelled
from models.tone.detectors.panel import new_detector
from models.tone.prose import prose
from models.tone.sentiment_model import likeliest
from models.tone.unmasking import unmasked

WRITTEN = Path(__file__).with_name("written")
HARD = Path(__file__).with_name("hard")
"""Threats and contempt with no swearing, and the harmless comments that look like them."""
CONTRASTS = Path(__file__).with_name("contrasts")
"""Attacks of every kind, each written beside a harmless comment with its words or its shape."""
FEELINGS = Path(__file__).with_name("feelings")
"""Whole messages in which one small phrase, or none, shows a feeling."""
WRITTEN_FOLDERS = (WRITTEN, HARD, CONTRASTS, FEELINGS)
_FILLINGS, _VALID_FILLINGS = 20, 8
_PLAIN_LIVE = 11_000
_UNLABELLED_TALK, _LONGEST_TALK = 9000, 240
# The share of characters that a near copy has in common with its original, in order.
_NEAR = 0.75


@dataclass(frozen=True)
class Sample:
    source: str
    markdown: str
    text: str
    """Its prose."""
    sentiment: str | None = None
    """A sentiment, or "non-negative"."""
    toxic: bool | None = None


def load_corpus(
    data_dir: Path,
    live: Mapping[str, str],
    conversations: Splits[Message] | None = None,
    held_out: Sequence[str] = (),
) -> Splits[Sample]:
    """The test rows are whole. No other row shares its prose with a later part, in any task.

    Nor is any other row a near copy of a text in `held_out`.
    """
    sources = [_public(data_dir), _reviews(data_dir), *map(_written, WRITTEN_FOLDERS)]
    sources += [_framed(), _live(live), _talk(conversations or Splits([], [], []))]
    train, valid, test = (
        [sample for source in sources for sample in getattr(source, part)]
        for part in ("train", "valid", "test")
    )
    train, valid = unlike(train, held_out), _unseen(unlike(valid, held_out), test)
    train = _unseen(train, [*valid, *test])
    second_labels = _relabelled(train)
    replaced = {sample.markdown for sample in second_labels if sample.source != "relabelled"}
    train = [sample for sample in train if sample.markdown not in replaced]
    return Splits([*train, *second_labels], [*valid, *_relabelled(valid)], test)


def _relabelled(samples: Sequence[Sample]) -> list[Sample]:
    def anew(sample: Sample, sentiment: str | None, manner: str | None) -> Sample:
        if not manner:
            return replace(sample, source="relabelled", sentiment=sentiment)
        if sample.source == "hostile":
            # The set's own labellers saw the whole thread, so their verdict counts for a step.
            manner = HEATED if manner == CIVIL else HOSTILE
        return _said(Message(sample.markdown, sentiment, manner))

    labels = load_relabelled()
    found = {comment_id(sample.markdown): sample for sample in samples}
    return [anew(sample, *labels[key]) for key, sample in found.items() if key in labels]


def _unseen(samples: list[Sample], later: list[Sample]) -> list[Sample]:
    seen = {normalise(sample.text) for sample in later}
    return [sample for sample in samples if sample.text and normalise(sample.text) not in seen]


def unlike(samples: list[Sample], held_out: Sequence[str]) -> list[Sample]:
    """A held-out text counts both as it is written and with its disguised words spelt out."""
    texts = [normalise(sample.text) for sample in samples]
    forms = {normalise(form) for text in held_out for form in (text, unmasked(text, bool))}
    near = {copy for form in forms for copy in get_close_matches(form, texts, len(texts), _NEAR)}
    return [sample for sample, text in zip(samples, texts, strict=True) if text not in near]


def _sample(source: str, text: str, sentiment: str | None, toxic: bool | None) -> Sample:
    return Sample(source, text, prose(text), sentiment, toxic)


def _public(data_dir: Path) -> Splits[Sample]:
    pooled, toxicr, heated = load_pooled(data_dir), load_toxicr(data_dir), load_incivility(data_dir)

    def part(name: str) -> Iterator[Sample]:
        for unit in getattr(pooled, name):
            yield _sample(unit.dataset, unit.text, unit.label, None)
        for comment in getattr(toxicr, name):
            yield _sample("toxicr", comment.text, None, comment.toxic)
        for comment in getattr(heated, name):
            if comment.toxic:
                yield _sample("hostile", comment.text, "negative", True)
            elif comment.category == "none":
                yield _sample("civil", comment.text, None, False)
            else:
                yield _sample("frustrated", comment.text, "negative", None)

    return Splits(list(part("train")), list(part("valid")), list(part("test")))


def _reviews(data_dir: Path) -> Splits[Sample]:
    """Nobody labelled these. So few are toxic that all count as harmless."""
    training = dict.fromkeys(row.request.comment for row in revision.load_training(data_dir))
    samples = [_sample("reviews", text, None, False) for text in training]
    parts = split_by(samples, lambda sample: normalise(sample.text), valid=0.3, test=0.3)
    tested = revision.load(data_dir, "codereviewer-test")
    test = [_sample("reviews", row.request.comment, None, False) for row in tested]
    return Splits(parts.train, parts.valid, test)


def _labelled(source: str, text: str, label: str) -> Sample:
    sentiment = "negative" if label == "toxic" else label
    return _sample(source, text, sentiment, label == "toxic")


def _written(folder: Path) -> Splits[Sample]:
    """Model-written and model-labelled: a file per label, a comment per line."""
    samples = [
        _labelled(folder.name, line.replace("\\n", "\n"), path.stem)
        for path in sorted(folder.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    return split_by(samples, lambda sample: normalise(sample.text), valid=0.2, test=0)


def _framed() -> Splits[Sample]:
    def filled(frames: Frames, per_slot: int) -> list[Sample]:
        sentences = dict(frames.sentences(per_slot, random.Random(0)))
        return [_labelled("framed", text, label) for text, label in sentences.items()]

    training, validation = load_frames()
    probes = [_sample("probes", each.text, None, each.toxic) for each in load_probes()]
    return Splits(filled(training, _FILLINGS), filled(validation, _VALID_FILLINGS), probes)


def _live(comments: Mapping[str, str]) -> Splits[Sample]:
    """Like the other review comments, all count as harmless. The order of ids is a random one."""
    look_alikes = load_look_alikes()
    others = sorted(key for key in comments if key not in look_alikes)[:_PLAIN_LIVE]
    samples = [
        _sample("look-alike" if key in look_alikes else "live", comments[key], None, False)
        for key in [*sorted(look_alikes & comments.keys()), *others]
    ]
    return split_by(samples, lambda sample: normalise(sample.text), valid=0.1, test=0)


def _said(message: Message) -> Sample:
    toxic = None if message.manner == HEATED else message.manner == HOSTILE
    return _sample(f"talk-{message.manner}", message.body, message.sentiment, toxic)


def _talk(conversations: Splits[Message]) -> Splits[Sample]:
    train, valid, test = ([_said(each) for each in part if each.manner] for part in conversations)
    return Splits([*train, *_unlabelled_talk(conversations.train)], valid, test)


def _unlabelled_talk(messages: Sequence[Message]) -> list[Sample]:
    """For the teacher to label. Most are plain, so those with a word of feeling come first.

    All that looked toxic were labelled, so these count as harmless.
    """
    samples = (_sample("talk", each.body, None, False) for each in messages if not each.manner)
    short = [each for each in samples if 0 < len(each.text) <= _LONGEST_TALK]
    if not short:
        return []
    felt = likeliest(new_detector("sentistrength").probabilities([each.text for each in short]))
    ranked = sorted(zip(felt, short, strict=True), key=lambda pair: pair[0] == "neutral")
    return [sample for _, sample in ranked[:_UNLABELLED_TALK]]
