"""What kind of change a comment's wording foretells: one linear model for each tag."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.revise.ranking.choices import Slate
from models.revise.ranking.features import Features
from models.revise.ranking.trees import Floats

_REPORTED = ("shape:delete_lines", "small", "large", "scattered")


@dataclass(frozen=True)
class Wording:
    terms: tuple[str, ...]
    tags: tuple[str, ...]
    weights: Floats
    """A row for each term, a column for each tag."""
    bias: Floats
    usual: Floats
    """Each tag's log odds over all comments."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def features(self, slate: Slate) -> list[Features]:
        rows = sorted(self._rows[term] for term in slate.terms if term in self._rows)
        odds = self.weights[rows].sum(axis=0) / np.sqrt(len(slate.terms) + 1) + self.bias
        lifts = dict(zip(self.tags, (odds - self.usual).tolist(), strict=True))
        shared = {f"foretold.{tag}": lifts[tag] + 10 for tag in _REPORTED if tag in lifts}
        described = []
        for tags in slate.tags:
            own = {tag: lifts[tag] for tag in sorted(tags) if tag in lifts}
            tokens = [lift for tag, lift in own.items() if tag[0] in "+-"] or [0]
            found = {
                "foretold.all": sum(own.values()),
                "foretold.shape": sum(
                    lift for tag, lift in own.items() if tag.startswith("shape:")
                ),
                "foretold.zone": sum(lift for tag, lift in own.items() if tag.startswith("in:")),
                "foretold.best_token": max(tokens),
                "foretold.worst_token": min(tokens),
            }
            described.append(shared | {name: lift + 10 for name, lift in found.items()})
        return described
