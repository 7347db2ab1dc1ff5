"""Labels for whole issue and review comments that came with none. Only ids are kept here.

They are model-labelled, from the prose alone. They cover the locked threads' comments of up to 750
characters, test rows apart, and others of whose sentiment an earlier model was least sure.
"""

from pathlib import Path

from eval.live.conversations import Labels, read_labels

_LABELS = Path(__file__).with_name("relabelled.tsv")


def load_relabelled() -> dict[str, Labels]:
    return read_labels(_LABELS)
