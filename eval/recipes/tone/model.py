"""The whole shipped tone model, from the public data, the written examples and live comments."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from eval.live.threads import LiveThread
from eval.recipes.tone.corpus import load_corpus
from eval.recipes.tone.encoder import train_student, train_teacher
from eval.recipes.tone.live import comments_of
from eval.recipes.tone.stacking import build
from models.tone.small.encoder import SmallEncoder


def rebuild(
    data_dir: Path,
    work: Path,
    out: Path,
    *,
    threads: Iterable[LiveThread],
    held_out: Sequence[str],
    teacher: Path | None,
) -> None:
    """`teacher` is an exported encoder that has had the teacher's passes already."""
    corpus = load_corpus(data_dir, comments_of(threads), held_out)
    taught = SmallEncoder(teacher) if teacher else train_teacher(corpus.train, work)
    build(train_student(corpus.train, taught, work), corpus).save(out)
