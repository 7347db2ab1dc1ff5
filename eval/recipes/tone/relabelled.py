"""The sentiment of whole issue and review comments that came with none. Only ids are kept here.

They are model-labelled, from the prose alone, and comments of mixed feeling were left out. The
training rows are those of which an earlier model was least sure. The validation rows of the
locked threads are a random sample.
"""

from pathlib import Path

_LABELS = Path(__file__).with_name("relabelled.tsv")


def load_relabelled() -> dict[str, str]:
    """Each label, under its comment's `comment_id`."""
    return dict(line.split("\t") for line in _LABELS.read_text(encoding="utf-8").splitlines())
