"""How the shipped editor is trained."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from eval.live.threads import LiveThread
from eval.recipes.reviser.rows import bare_request, is_held_out, public_pairs, taught_threads
from models.revise.llm.editor.changes import Outcome
from models.revise.llm.editor.inputs import Reader
from models.revise.llm.editor.lessons import Lesson, lesson_of
from models.revise.llm.editor.network import Network
from models.revise.llm.editor.training import train
from models.revise.llm.tuning import loop
from models.revise.llm.tuning.options import Options
from models.revise.request import Request

OPTIONS = Options(
    base="sentence-transformers/all-MiniLM-L6-v2",
    base_revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    layers=3,
    learning_rate=5e-4,
    epochs=1,
    batch_size=32,
)
_VALIDATION_STRIDE = 10
# How often a row is read. Most authors rewrite freely, and those rows teach the least.
_READINGS = {
    Outcome.MOVED: 3.0,
    Outcome.CUT: 1.6,
    Outcome.RESPACED: 1.6,
    Outcome.UNTOUCHED: 1.4,
    Outcome.REWRITTEN: 1.1,
}
_SHORT = 80
"""Pieces. A longer row is read less often, so that it costs no more than one of this length."""


def train_editor(
    threads: Sequence[LiveThread],
    data_dir: Path,
    out: Path,
    minutes: float | None,
    report: loop.Report,
) -> loop.Outcome:
    tokenizer = base_tokenizer()
    reader = Reader(tokenizer)
    live = lessons(reader, _pairs(taught_threads(threads, data_dir)))
    unseen = [*filter(is_held_out, threads)][::_VALIDATION_STRIDE]
    checks = lessons(reader, _pairs(unseen) if unseen else public_pairs(data_dir, held_out=True))
    course = reading_list([*live, *lessons(reader, public_pairs(data_dir))])
    options = replace(OPTIONS, minutes=minutes)
    return train(base_network(), tokenizer, course, checks, out, options, report)


def base_tokenizer() -> Tokenizer:
    loaded = AutoTokenizer.from_pretrained(OPTIONS.base, revision=OPTIONS.base_revision)
    tokenizer: Tokenizer = loaded.backend_tokenizer
    return tokenizer


def base_network() -> Network:
    torch.manual_seed(OPTIONS.seed)
    return Network.pretrained(OPTIONS.base, OPTIONS.base_revision, OPTIONS.layers or 0)


def _pairs(threads: Iterable[LiveThread]) -> Iterable[tuple[Request, str]]:
    return ((bare_request(thread), thread.later) for thread in threads)


def lessons(reader: Reader, pairs: Iterable[tuple[Request, str]]) -> list[Lesson]:
    return [lesson for pair in pairs if (lesson := lesson_of(reader, *pair))]


def reading_list(taught: Sequence[Lesson]) -> list[Lesson]:
    """A comment that was written many times, such as "ditto", counts for less each time."""
    chance = random.Random(OPTIONS.seed)
    comments = [each.inputs.words[1 : each.code.start].tobytes() for each in taught]
    repeats = Counter(comments)
    course = []
    for lesson, comment in zip(taught, comments, strict=True):
        times = _READINGS[lesson.change.outcome] * min(1, _SHORT / len(lesson))
        course += [lesson] * int(times * repeats[comment] ** -0.25 + chance.random())
    return course
