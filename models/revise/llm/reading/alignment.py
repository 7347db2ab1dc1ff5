"""Which lines of the source a block of code stands for, and how it differs from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from models.revise.code.placeholders import is_elision
from models.revise.llm.edit import Edit
from models.revise.llm.reading.indentation import Pair, indent_of, reindented, width_of
from models.revise.llm.reading.pairing import has_words, paired

_WRAPPER = re.compile(
    r"\s*((public|private|protected|static|final|async|export|pub) )*"
    r"(class|def|func|fn|function|namespace|module|impl|void|int main)\b"
)
_PREAMBLE = re.compile(r"\s*(<\?php\s*$|(import|package|using|use|#include|from \S+ import) )")


@dataclass(frozen=True)
class Alignment:
    edits: list[Edit]
    """Between the first and the last line that the block shares with the source."""
    head: Edit
    tail: Edit
    """The shown lines and the block's lines that lie before and after those. Often context that
    the model left out, or braces that it closed. A plain wrapper is already gone."""
    layout: list[Edit]
    """Blank lines and indentation that changed away from any real edit."""
    shared_lines: int


def align(source: list[str], block: list[str], shown: range, commented: range) -> Alignment:
    pairs = paired(source, block, shown, commented)
    # A shared brace says too little about where the block belongs.
    if not any(has_words(block[b]) or s in commented for s, b in pairs):
        return _in_place_of(commented, source, block)
    moved = reindented(block, source, pairs, _anchor(source, block, pairs))
    if moved != block:
        # Closing braces are told apart by their indentation, which is only now comparable.
        block, pairs = moved, paired(source, moved, shown, commented)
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
    before, after = block[:first_b], block[last_b + 1 :]
    if _wraps(before):
        before, after = [], []
    elif not _PREAMBLE.match(source[first_s]) and any(map(_PREAMBLE.match, before)):
        before = [line for line in before if line and not _PREAMBLE.match(line)]
    head = Edit(min(shown.start, first_s), first_s, tuple(before))
    tail = Edit(last_s + 1, max(shown.stop, last_s + 1), tuple(after))
    return Alignment(edits, head, tail, layout, len(pairs))


def _in_place_of(commented: range, source: list[str], block: list[str]) -> Alignment:
    first = next((s for s in commented if source[s].strip()), None)
    lines = block if first is None else reindented(block, source, [], (first, 0))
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


def _anchor(source: list[str], block: list[str], pairs: list[Pair]) -> Pair:
    """The pair of lines whose indentation the rest of the block is measured from."""
    (s, b), *rest = [pair for pair in pairs if has_words(block[pair[1]])] or pairs
    if b == 0 and not indent_of(block[0]) and rest and not "".join(block[1 : rest[0][1]]).strip():
        return rest[0]
    # A new `if` or `try` around the first shared line takes that line's place.
    if (s, b) == pairs[0] and width_of(block[0]) < width_of(block[b]) and not _wraps(block[:b]):
        return s, 0
    return s, b


def _wraps(head: Sequence[str]) -> bool:
    """Whether these lines open a class or a function that the source does not have there."""
    text = "".join(head)
    opens = text.count("{") > text.count("}") or text.rstrip().endswith(":")
    return bool(head) and (opens or "class " in text) and any(map(_WRAPPER.match, head))
