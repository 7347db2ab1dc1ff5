"""CodeBLEU (Ren et al.): the mean of BLEU, keyword-weighted BLEU, syntax match and flow match.

Each example gives counts, and a corpus's score comes from their sums, so languages can be mixed.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node, Parser

from eval.metrics.case import Case
from eval.metrics.codebleu.comments import without_comments
from eval.metrics.codebleu.dataflow import Shape, flow_shapes
from eval.metrics.codebleu.languages import languages
from eval.metrics.intervals import Estimate, bootstrap
from models.revise.code.trees import grammar
from models.revise.languages import language_named, language_of

_ORDERS = range(1, 5)
_PLAIN_WORD_WEIGHT = 0.2
_SMOOTHING = 0.1
# The `codebleu` package takes every reference for two tokens long in its weighted part.
_WEIGHTED_REFERENCE_LENGTH = 2


class Parts(NamedTuple):
    ngrams: float
    weighted_ngrams: float
    syntax: float
    dataflow: float

    @property
    def score(self) -> float:
        """As in the package, a flow match of zero counts as one: it may mean there is no flow."""
        return (self.ngrams + self.weighted_ngrams + self.syntax + (self.dataflow or 1)) / 4


def estimate(cases: Sequence[Case], seed: int) -> Estimate | None:
    """Over the examples that are in one of the nine languages. No answer is an empty one."""
    table = np.array(
        [
            counts(case.predicted or "", case.truth, language)
            for case in cases
            if (language := language_of(case.path).name) in languages()
        ]
    )
    return bootstrap(lambda at: parts(table[at]).score, len(table), seed, 200)


def counts(predicted: str, truth: str, language: str) -> list[tuple[float, float]]:
    """Pairs of what was matched and what there was to match."""
    said, wanted = predicted.split(), truth.split()
    keywords = languages()[language].keywords
    plain, weighted = [], []
    for order in _ORDERS:
        ours, theirs = _ngrams(said, order), _ngrams(wanted, order)
        shared = ours & theirs
        plain.append((float(shared.total()), max(1.0, ours.total())))
        matched, whole = (_weight(grams, keywords) for grams in (shared, theirs))
        weighted.append((matched, max(1.0, whole)))
    (our_trees, our_flow), (trees, flow) = (_structure(c, language) for c in (predicted, truth))
    return [
        *plain,
        (len(said), len(wanted)),
        *weighted,
        (len(said), _WEIGHTED_REFERENCE_LENGTH),
        (sum(count for tree, count in trees.items() if tree in our_trees), trees.total()),
        ((our_flow & flow).total(), flow.total()),
    ]


def parts(table: NDArray[Any]) -> Parts:
    """From the `counts` of each example."""
    sums = table.sum(axis=0)
    syntax, flow = (float(matched / max(whole, 1)) for matched, whole in sums[-2:])
    return Parts(_bleu(sums[:5]), _bleu(sums[5:10]), syntax, flow)


def _bleu(sums: NDArray[Any]) -> float:
    (matched, whole), (length, reference_length) = sums[:-1].T, sums[-1]
    if not matched[0]:
        return 0.0
    brevity = min(0.0, 1 - reference_length / length)
    return float(np.exp(brevity + np.log(np.where(matched, matched, _SMOOTHING) / whole).mean()))


def _ngrams(words: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[at : at + order]) for at in range(len(words) - order + 1))


def _weight(grams: Counter[tuple[str, ...]], keywords: frozenset[str]) -> float:
    return sum(
        count * (1 if len(gram) > 1 or gram[0] in keywords else _PLAIN_WORD_WEIGHT)
        for gram, count in grams.items()
    )


@lru_cache(maxsize=4)
def _structure(code: str, language: str) -> tuple[Counter[str], Counter[Shape]]:
    lines = without_comments(code.strip(), language).split("\n")
    text = "\n".join(filter(str.strip, lines)).encode("utf-8", "surrogatepass")
    root = Parser(grammar(language_named(language).grammar)).parse(text).root_node
    return _subtrees(root), flow_shapes(root, languages()[language])


def _subtrees(root: Node) -> Counter[str]:
    nodes = [root]
    for node in nodes:
        nodes += [child for child in node.children if child.child_count]
    return Counter(map(str, nodes))
