"""Writing an answer's lines in the file's own indentation."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_TAB_WIDTH = 4


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _width(line: str) -> int:
    return len(indent_of(line).expandtabs(_TAB_WIDTH))


def _step(lines: Sequence[str]) -> int | None:
    """The usual width of one level."""
    widths = [_width(line) for line in lines if line.strip()]
    rises = Counter(after - before for before, after in pairwise(widths) if after - before > 1)
    return min(rises, key=lambda rise: (-rises[rise], rise)) if rises else None


def reindented(
    answer: Sequence[str], source: Sequence[str], anchors: Sequence[tuple[int, int]]
) -> list[str]:
    """Move the whole answer so that most `(source, answer)` pairs of like lines agree."""
    pairs = [(source[s], answer[a]) for s, a in anchors]
    if not pairs:
        return list(answer)
    ours, theirs = _step(source), _step(answer)
    scales = [1.0] if not ours or not theirs else [1.0, ours / theirs]
    # The first to be seen wins a tie, which favours no scaling and the opening line.
    votes = Counter(
        (scale, _width(old) - round(_width(new) * scale)) for scale in scales for old, new in pairs
    )
    (scale, shift), _ = votes.most_common(1)[0]
    # The file's own spelling of each width, which may mix tabs and spaces.
    spelled = {_width(line): indent_of(line) for line in source if line.strip()}
    spelled |= {_width(old): indent_of(old) for old, _ in pairs}
    styles = [indent for old, _ in pairs if (indent := indent_of(old))]
    styles = styles or [indent for indent in spelled.values() if indent]
    tabs = sum(indent.startswith("\t") for indent in styles) * 2 > len(styles)

    def moved(line: str) -> str:
        if not line.strip():
            return ""
        if not styles and not shift:
            return line
        width = max(0, round(_width(line) * scale) + shift)
        levels, rest = divmod(width, _TAB_WIDTH)
        indent = spelled.get(width, "\t" * levels + " " * rest if tabs else " " * width)
        return indent + line.lstrip(" \t")

    lines = [moved(line) for line in answer]
    # Models often strip the opening line alone.
    first_source, first_answer = anchors[0]
    if first_answer == 0 and not indent_of(answer[0]):
        lines[0] = indent_of(source[first_source]) + answer[0]
    return lines
