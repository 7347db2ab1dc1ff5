"""Every labelled comment that the shipped model learns from, is tuned on or is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from eval.datasets import revision
from eval.datasets.sentiment import load_pooled
from eval.datasets.splits import Splits, normalise, split_by
from eval.datasets.toxicity import load_incivility, load_toxicr
from models.tone.prose import prose

WRITTEN = Path(__file__).with_name("written")


@dataclass(frozen=True)
class Sample:
    source: str
    markdown: str
    text: str
    """Its prose."""
    sentiment: str | None = None
    """A sentiment, or "non-negative"."""
    toxic: bool | None = None


def load_corpus(data_dir: Path) -> Splits[Sample]:
    """The test rows are whole. No other row shares its prose with a later part, in any task."""
    sources = [_public(data_dir), _reviews(data_dir), _written()]
    train, valid, test = (
        [sample for source in sources for sample in getattr(source, part)]
        for part in ("train", "valid", "test")
    )
    valid = _unseen(valid, test)
    return Splits(_unseen(train, [*valid, *test]), valid, test)


def _unseen(samples: list[Sample], later: list[Sample]) -> list[Sample]:
    seen = {normalise(sample.text) for sample in later}
    return [sample for sample in samples if sample.text and normalise(sample.text) not in seen]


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


def _written() -> Splits[Sample]:
    """Model-written and model-labelled: a file per label, a comment per line."""
    samples = []
    for path in sorted(WRITTEN.glob("*.txt")):
        toxic = path.stem == "toxic"
        for line in path.read_text(encoding="utf-8").splitlines():
            text = line.replace("\\n", "\n")
            samples.append(_sample("written", text, "negative" if toxic else path.stem, toxic))
    parts = split_by(samples, lambda sample: normalise(sample.text), valid=0.2, test=0)
    return Splits(parts.train, parts.valid, [])
