"""The toxicity and incivility datasets, in fixed splits of our own."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from eval.datasets.files import csv_rows, sheet_rows
from eval.datasets.splits import Splits, normalise, split_by, without_leaks

# The other uncivil categories, such as impatience and frustration, attack nobody.
HOSTILE = frozenset({"insulting", "mocking", "vulgarity", "identity attack", "threat"})


@dataclass(frozen=True)
class Comment:
    dataset: str
    text: str
    toxic: bool
    category: str = ""
    thread: str = ""


def load_toxicr(data_dir: Path) -> Splits[Comment]:
    """Each distinct text once. Its copies vote on its label, and a tie is toxic."""
    copies = defaultdict(list)
    for row in sheet_rows(data_dir, "toxicity/toxicr.xlsx"):
        copies[normalise(row["message"])].append(row)
    comments = [
        Comment("toxicr", rows[0]["message"], 2 * sum(r["is_toxic"] for r in rows) >= len(rows))
        for rows in copies.values()
    ]
    return split_by(comments, _text_key, valid=0.1, test=0.2)


def load_incivility(data_dir: Path) -> Splits[Comment]:
    """Split by thread, because replies quote each other."""
    comments = []
    for row in csv_rows(data_dir, "toxicity/incivility.csv"):
        category = row["tbdf"].lower()
        if category.startswith("identity attack"):  # It is spelled in three ways.
            category = "identity attack"
        text, thread = row["comment_body"], row["issue_id"]
        comments.append(Comment("incivility", text, category in HOSTILE, category, thread))
    return without_leaks(split_by(comments, lambda comment: comment.thread, valid=0.15, test=0.25))


def _text_key(comment: Comment) -> str:
    return normalise(comment.text)
