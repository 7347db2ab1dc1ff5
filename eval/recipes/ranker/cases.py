"""Training cases: the options for a comment, and what became of each."""

import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from eval.datasets.revision import TRAINING_SETS, for_bot, load, narrowed
from eval.live.threads import LiveThread
from models.revise.adoption import Fate, fate
from models.revise.code.source import TOKEN
from models.revise.comment.ditto import is_ditto
from models.revise.comment.learned import buckets, intent_buckets
from models.revise.comment.reader import GUESSED_REMOVAL
from models.revise.lines import Span
from models.revise.ranking.options import Option, Slate
from models.revise.ranking.whole import finished
from models.revise.request import Request

_MAX_STAND_IN_LINES = 4
_DIGEST_DIGITS = 10


@dataclass(frozen=True)
class Example:
    key: object
    group: str
    """The organisation, or the public dataset. Each is left out in turn."""
    request: Request
    later: str
    live: bool = False


@dataclass(frozen=True)
class Choice:
    """An option that passed the checks."""

    option: Option
    buckets: list[int]
    fate: Fate
    digest: str
    """Of the revised file, by which a label names it."""


@dataclass(frozen=True)
class Case:
    key: object
    group: str
    live: bool
    buckets: list[int]
    outcomes: dict[str, bool]
    choices: list[Choice]


def live_example(thread: LiveThread) -> Example:
    return Example(thread.key, thread.organisation, thread.request, thread.later, live=True)


def public_examples(data_dir: Path) -> Iterator[Example]:
    """They bring GitHub's way of writing. Where no lines are marked, the changed ones stand in."""
    for name in TRAINING_SETS:
        for row in for_bot(load(data_dir, name)):
            request = (row if row.has_range else narrowed(row)).request
            if row.has_range or request.end_line - request.start_line < _MAX_STAND_IN_LINES:
                yield Example(row.id, name, request, row.revised)


def outcomes_of(example: Example) -> dict[str, bool]:
    """What the author did to the commented lines: the learned reader's labels."""
    request = example.request
    span = Span(request.start_line, request.end_line)
    old, new = request.source.split("\n"), example.later.split("\n")
    edits = [
        each
        for each in Levenshtein.opcodes(old, new)
        if each.tag != "equal" and each.src_start <= span.last and each.src_end >= span.first
    ]
    before = TOKEN.findall("\n".join(x for e in edits for x in old[e.src_start : e.src_end]))
    after = TOKEN.findall("\n".join(x for e in edits for x in new[e.dest_start : e.dest_end]))
    added = {token.lower() for token in set(after) - set(before) if token[-1].isalnum()}
    return {
        "changed": bool(edits),
        "deleted": bool(before) and not after and bool(example.later),
        "trimmed": 0 < len(after) < len(before) and not added,
        "quoted": bool(added) and all(word in request.comment.lower() for word in added),
    }


def fate_of(example: Example, slate: Slate, option: Option) -> tuple[Fate, str] | None:
    """With the revision's digest. None if it fails a check."""
    whole = finished(slate, option.edit)
    if whole.fault:
        return None
    return fate(example.request.source, whole.revised, example.later), digest_of(whole.revised)


def digest_of(revised: str) -> str:
    return hashlib.sha1(revised.encode(errors="replace")).hexdigest()[:_DIGEST_DIGITS]


def case_of(example: Example) -> Case:
    lot, request = zlib.crc32(str(example.key).encode()), example.request
    if lot % 3 == 0 and not is_ditto(request.comment):
        # `suggest` may be given none of this, and its absence must not look like a public row.
        request = replace(request, changed=None, precedents=())
    slate = Slate(request)
    reading, choices = slate.reading, []
    # Every comment allows the guess, so a sample of them teaches as much.
    guesses = not example.live or lot % 8 == 0
    intents = (*reading.intents, *[GUESSED_REMOVAL] * guesses)
    for option in () if reading.objection else slate.options(intents):
        if judged := fate_of(example, slate, option):
            found = intent_buckets(option.intent, reading.terms)
            choices.append(Choice(option, found, *judged))
    labels = outcomes_of(example)
    return Case(example.key, example.group, example.live, buckets(reading.terms), labels, choices)
