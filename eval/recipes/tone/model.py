"""The whole shipped tone model, from the public data, the written examples and live comments."""

from dataclasses import replace
from pathlib import Path

from eval.datasets.splits import Splits
from eval.recipes.tone.corpus import Sample
from eval.recipes.tone.curriculum import hinted_texts
from eval.recipes.tone.encoder import train_student
from eval.recipes.tone.scout import train_scout
from eval.recipes.tone.stacking import build
from eval.recipes.tone.teacher import opinions_of, train_teacher


def rebuild(corpus: Splits[Sample], work: Path, out: Path, start: Path | None) -> None:
    hints = opinions_of(train_teacher(corpus.train, work), hinted_texts(corpus.train), work)
    student = train_student(corpus.train, hints, start, work)
    replace(build(student, corpus), scout=train_scout(corpus.train, student, work)).save(out)
