"""Writing an answer's lines in the file's own indentation."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_TAB_WIDTH = 4
Pair = tuple[int, int]


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def width_of(line: str) -> int:
    return len(indent_of(line).expandtabs(_TAB_WIDTH))


def reindented(
    block: Sequence[str], source: Sequence[str], pairs: Sequence[Pair], anchor: Pair
) -> list[str]:
    """Move the block so that the `anchor` lines agree. Pairs are like lines, `(source, block)`."""
    nearby = source[max(0, anchor[0] - 60) : anchor[0] + 60]
    ours, theirs = _step(nearby), _step(block)
    levels = {width_of(source[s]) for s, _ in pairs}
    if len(levels) > 1 and not any(indent_of(line) for line in block if line.strip()):
        widths = _rebuilt(block, source, pairs, ours or _TAB_WIDTH)
    else:
        options = [
            _moved(block, width_of(source[anchor[0]]), width_of(block[anchor[1]]), scale)
            for scale in ([ours / theirs, 1] if ours and theirs else [1])
        ]
        widths = max(options, key=lambda w: sum(w[b] == width_of(source[s]) for s, b in pairs))
    # The file's own spelling of each width, which may mix tabs and spaces.
    like = [source[s] for s, _ in [*pairs, anchor]]
    spelled = {width_of(line): indent_of(line) for line in [*nearby, *like] if line.strip()}
    indents = next(filter(None, map(_indents, (like, nearby, block))), [])
    tabs = sum(indent[0] == "\t" for indent in indents) * 2 > len(indents)
    paired = {b: source[s] for s, b in pairs}

    def indent(index: int, width: int) -> str:
        if index in paired and width_of(paired[index]) == width:
            return indent_of(paired[index])
        if width in spelled and spelled[width].startswith("\t") == tabs:
            return spelled[width]
        return "\t" * (width // _TAB_WIDTH) + " " * (width % _TAB_WIDTH) if tabs else " " * width

    # Models often strip the opening line alone.
    if 0 in paired and not indent_of(block[0]):
        widths[0] = width_of(paired[0])
    return [
        indent(index, width) + line.lstrip(" \t") if line.strip() else ""
        for index, (line, width) in enumerate(zip(block, widths, strict=True))
    ]


def _indents(lines: Sequence[str]) -> list[str]:
    return [indent_of(line) for line in lines if line.strip() and indent_of(line)]


def _step(lines: Sequence[str]) -> int | None:
    """The usual width of one level, judged where a block opens."""
    filled = [line for line in lines if line.strip()]
    rises = Counter(
        rise
        for before, after in pairwise(filled)
        if _opens(before) and (rise := width_of(after) - width_of(before)) > 1
    )
    return min(rises, key=lambda rise: (-rises[rise], rise)) if rises else None


def _opens(line: str) -> bool:
    return line.rstrip().endswith(("{", ":", " do"))


def _moved(block: Sequence[str], target: int, origin: int, scale: float) -> list[int]:
    return [max(0, target + round((width_of(line) - origin) * scale)) for line in block]


def _rebuilt(
    block: Sequence[str], source: Sequence[str], pairs: Sequence[Pair], step: int
) -> list[int]:
    """Widths for a block that has lost all of its indentation."""
    known = {b: width_of(source[s]) for s, b in pairs}
    widths, width = [], known[pairs[0][1]]
    for index, line in enumerate(block):
        width = known.get(index, max(0, width - step * line.startswith("}")))
        widths.append(width)
        width += step * _opens(line)
    return widths
