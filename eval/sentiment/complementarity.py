"""Sentisead's Table 3: how often one detector is right where another is wrong."""

from collections.abc import Mapping, Sequence

import numpy as np

ANY = "any"


def corrections(
    truth: Sequence[str], labels: Mapping[str, Sequence[str]], wrong: str, by: str, *, polar: bool
) -> list[bool]:
    """For each polar (or neutral) unit that `wrong` mislabels, whether `by` labels it rightly.

    Either may be `ANY`, for at least one of the detectors.
    """
    right = {name: np.array(said) == truth for name, said in labels.items()}
    table = np.array(list(right.values()))
    missed = ~table.all(axis=0) if wrong == ANY else ~right[wrong]
    mended = np.asarray(table.any(axis=0) if by == ANY else right[by])
    return [bool(hit) for hit in mended[missed & ((np.array(truth) != "neutral") == polar)]]
