"""Which lines of the source a block of code stands for, and how it differs from them."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from models.revise.edit import Edit
from models.revise.reading.indentation import indent_of, reindented

WORD = re.compile(r"\w+|[^\w\s]")
_ALIKE = 0.5
_MAX_PAIRINGS = 2500
_ELISION = re.compile(
    r"\W*(\.\.\.|…)\W*|\s*(//|#|/\*|<!--|--|\.\.\.|\()\W*"
    r"(the )?(rest of|remaining|existing|other|previous|unchanged|same as|more|some|your)\b.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Alignment:
    edits: list[Edit]
    """Between the first and the last line that the block shares with the source."""
    head: Edit
    tail: Edit
    """The shown lines and the block's lines that lie before and after those. Often context that
    the model left out, or a wrapper that it added."""
    layout: list[Edit]
    """Blank lines and indentation that changed away from any real edit."""
    shared_lines: int


def similarity(old: str, new: str) -> float:
    return SequenceMatcher(None, WORD.findall(old), WORD.findall(new), autojunk=False).ratio()


def is_elision(line: str) -> bool:
    return bool(_ELISION.fullmatch(line))


def align(source: list[str], block: list[str], shown: range, commented: range) -> Alignment:
    pairs = _paired(source, block, shown, commented)
    if not pairs:
        return _in_place_of(commented, source, block)
    block = reindented(block, source, pairs)
    edits, layout = [], []
    for index, (s, b) in enumerate(pairs):
        if source[s].strip() != block[b].strip():
            edits.append(Edit(s, s + 1, (block[b],)))
        elif indent_of(source[s]) != indent_of(block[b]):
            layout.append(Edit(s, s + 1, (block[b],)))
        if index + 1 < len(pairs):
            next_s, next_b = pairs[index + 1]
            gap = _without_shared_blanks(source, Edit(s + 1, next_s, tuple(block[b + 1 : next_b])))
            if any(map(is_elision, gap.lines)) or (gap.start == gap.stop and not gap.lines):
                continue
            blank = not "".join([*source[gap.start : gap.stop], *gap.lines]).strip()
            (layout if blank else edits).append(gap)
    (first_s, first_b), (last_s, last_b) = pairs[0], pairs[-1]
    head = Edit(min(shown.start, first_s), first_s, tuple(block[:first_b]))
    tail = Edit(last_s + 1, max(shown.stop, last_s + 1), tuple(block[last_b + 1 :]))
    return Alignment(edits, head, tail, layout, len(pairs))


def _in_place_of(commented: range, source: list[str], block: list[str]) -> Alignment:
    filled_source = [s for s in commented if source[s].strip()]
    filled_block = [b for b, line in enumerate(block) if line.strip()]
    lines = reindented(block, source, list(zip(filled_source[:1], filled_block[:1], strict=False)))
    start, stop = commented.start, commented.stop
    edits = [] if any(map(is_elision, lines)) else [Edit(start, stop, tuple(lines))]
    return Alignment(edits, Edit(start, start, ()), Edit(stop, stop, ()), [], 0)


def _without_shared_blanks(source: list[str], edit: Edit) -> Edit:
    start, stop, lines = edit.start, edit.stop, list(edit.lines)
    while start < stop and lines and not source[start].strip() and not lines[0]:
        start, lines = start + 1, lines[1:]
    while start < stop and lines and not source[stop - 1].strip() and not lines[-1]:
        stop, lines = stop - 1, lines[:-1]
    return Edit(start, stop, tuple(lines))


def _paired(
    source: list[str], block: list[str], shown: range, commented: range
) -> list[tuple[int, int]]:
    """Pairs of equal or similar lines, in order, that best explain the block."""
    # A model may repeat lines that it was not shown, such as the brace that closes them.
    reach = range(max(0, shown.start - len(block)), min(len(source), shown.stop + len(block)))
    ours = [s for s in reach if source[s].strip()]
    theirs = [b for b, line in enumerate(block) if line.strip()]
    weights = _weights(source, block, ours, theirs, shown, commented)
    # The best chain ending in each pair. Skipping lines costs a little, so that a stray brace is
    # not matched far away.
    chains: dict[tuple[int, int], tuple[float, tuple[int, int] | None]] = {}
    for (s, b), weight in sorted(weights.items()):
        best: tuple[float, tuple[int, int] | None] = (weight, None)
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
) -> dict[tuple[int, int], float]:
    words = {s: set(WORD.findall(source[s])) for s in ours if s in shown}
    known = {source[s].strip() for s in ours}
    weights = {}
    for b in theirs:
        text = block[b].strip()
        their_words = set(WORD.findall(text))
        for s in ours:
            if source[s].strip() == text:
                weight = 1.0 if any(map(str.isalnum, text)) else 0.4
                weight += 0.01 * (indent_of(source[s]) == indent_of(block[b]))
            elif s not in shown or is_elision(text) or (text in known and s not in commented) or 3 * len(words[s] & their_words) < len(words[s] | their_words) * 0.75:
                continue
            elif (alike := similarity(source[s], text)) >= _ALIKE:
                weight = 0.8 * alike * alike
            else:
                continue
            weights[s, b] = (weight + 0.03 * (s in commented)) * (1 if s in shown else 0.5)
    # Chaining is quadratic in these, and a block of repeated lines has very many.
    offset = shown.start
    nearest = sorted(weights, key=lambda pair: abs(pair[0] - offset - pair[1]))[:_MAX_PAIRINGS]
    return {pair: weights[pair] for pair in nearest}
