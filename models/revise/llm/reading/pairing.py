"""Matching the lines of a block of code with the equal or similar lines of the source."""

import re
from difflib import SequenceMatcher

from models.revise.code.placeholders import is_elision
from models.revise.llm.reading.indentation import Pair, indent_of

WORD = re.compile(r"\w+|[^\w\s]")
_ALIKE = 0.5
_MAX_PAIRS = 800
_MAX_WORDS = 200


def has_words(line: str) -> bool:
    return any(map(str.isalnum, line)) and line.strip() != "end"


def paired(source: list[str], block: list[str], shown: range, commented: range) -> list[Pair]:
    """Pairs of equal or similar lines, in order, that best explain the block."""
    # A model may repeat lines that it was not shown, such as the brace that closes them.
    reach = range(max(0, shown.start - len(block)), min(len(source), shown.stop + len(block)))
    ours = [s for s in reach if source[s].strip()]
    theirs = [b for b, line in enumerate(block) if line.strip()]
    weights = _weights(source, block, ours, theirs, shown, commented)
    # The best chain ending in each pair. Skipping lines costs a little, so that a stray brace is
    # not matched far away.
    chains: dict[Pair, tuple[float, Pair | None]] = {}
    for (s, b), weight in sorted(weights.items()):
        best: tuple[float, Pair | None] = (weight, None)
        for (before_s, before_b), (score, _) in chains.items():
            if before_s < s and before_b < b:
                total = score + weight - 0.02 * (s - before_s - 1) - 0.01 * (b - before_b - 1)
                if total > best[0]:
                    best = (total, (before_s, before_b))
        chains[s, b] = best
    pairs = []
    pair = max(chains, key=lambda end: chains[end][0], default=None)
    while pair:
        pairs.append(pair)
        pair = chains[pair][1]
    return pairs[::-1]


def _weights(
    source: list[str],
    block: list[str],
    ours: list[int],
    theirs: list[int],
    shown: range,
    commented: range,
) -> dict[Pair, float]:
    words = {s: WORD.findall(source[s])[:_MAX_WORDS] for s in ours if s in shown}
    places: dict[str, list[int]] = {}
    for s in ours:
        places.setdefault(source[s].strip(), []).append(s)
    weights = {}
    for b in theirs:
        text = block[b].strip()
        equal = places.get(text, [])
        for s in equal:
            level = indent_of(source[s]) == indent_of(block[b])
            weights[s, b] = (1.0 if has_words(text) else 0.3) + 0.15 * level
        if is_elision(text) or any(s in commented for s in equal):
            continue
        their_words = WORD.findall(text)[:_MAX_WORDS]
        # A line that the source has elsewhere can only be a new form of a commented one.
        for s in (s for s in words if s in commented or not equal):
            if (alike := _similarity(words[s], their_words)) >= _ALIKE:
                weights[s, b] = 0.8 * alike * alike
    # Chaining is quadratic in these, and a block of repeated lines has very many.
    likeliest = sorted(weights, key=lambda p: (-weights[p], abs(p[0] - shown.start - p[1])))
    return {
        (s, b): (weights[s, b] + 0.03 * (s in commented)) * (1 if s in shown else 0.5)
        for s, b in likeliest[:_MAX_PAIRS]
    }


def _similarity(old: list[str], new: list[str]) -> float:
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0.0
