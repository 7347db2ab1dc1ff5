"""Whole issue and pull request messages, from Bitcoin Core's backup. Only ids are kept here.

4,200 are model-labelled, from the prose alone: 600 at random, the 1,800 that an earlier tone model
found most toxic, and 1,800 of whose sentiment it was unsure.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bot.history.gerrit.git import Repository
from eval.datasets.splits import Splits, split_by
from eval.live.projects import mirror_of

PROJECT = "bitcoin-data/github-meta-backup"
CIVIL, HEATED, HOSTILE = "civil", "heated", "hostile"
_LABELS = Path(__file__).with_name("conversations.tsv")
_LONGEST = 700
# Pull requests hold most of the messages, and the calmer ones.
_PULL_STRIDE = 4


@dataclass(frozen=True)
class Message:
    body: str
    sentiment: str | None = None
    """None also where the feeling is mixed."""
    manner: str | None = None
    """`HEATED` is where maintainers would differ on whether they want an alert."""


class Labels(NamedTuple):
    sentiment: str | None
    manner: str | None = None


def comment_id(body: str) -> str:
    return hashlib.sha256(body.encode(errors="replace")).hexdigest()[:12]


def read_labels(path: Path) -> dict[str, Labels]:
    """A line has a `comment_id`, a sentiment or "mixed", and perhaps a manner."""
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {key: Labels(None if felt == "mixed" else felt, *manner) for key, felt, *manner in rows}


def load_conversations(mirrors: Path) -> Splits[Message]:
    """Each distinct short message."""
    labels = read_labels(_LABELS)
    messages = [Message(body, *labels.get(comment_id(body), ())) for body in _bodies(mirrors)]
    return split_by(messages, lambda message: message.body, valid=0.2, test=0.2)


def _bodies(mirrors: Path) -> list[str]:
    repository = Repository(mirror_of(PROJECT, mirrors))
    issues, pulls = (
        repository.run("ls-tree", "-r", "--name-only", "HEAD", folder).split()
        for folder in ("issues", "pulls")
    )
    stored = (repository.read(f"HEAD:{path}") for path in [*issues, *pulls[::_PULL_STRIDE]])
    bodies = dict.fromkeys(
        event["body"]
        for file in stored
        if file
        for event in json.loads(file.content)["events"]
        if event.get("event") == "commented" and 0 < len(event.get("body") or "") <= _LONGEST
    )
    repository.close()
    return list(bodies)
