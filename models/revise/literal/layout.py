"""Fitting new lines to the file's indentation."""

from collections import Counter
from itertools import pairwise

from models.revise.literal.code import Code


def _leading(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def indent_unit(code: Code) -> str:
    indents = [code.indent(n) for n in code.context if not code.is_blank(n)]
    if code.language == "go" or 2 * sum("\t" in each for each in indents) > sum(map(bool, indents)):
        return "\t"
    steps = Counter(len(b) - len(a) for a, b in pairwise(indents) if 1 < len(b) - len(a) <= 4)
    return " " * (steps.most_common(1)[0][0] if steps else 4)


def reindented(code: Code, text: str, line: int) -> list[str]:
    """The text's lines, as deep as this line of the file, and nested as the file nests."""
    lines = [each.rstrip() for each in text.strip("\n").split("\n")]
    widths = [len(_leading(each).expandtabs(4)) for each in lines]
    filled = [width for width, each in zip(widths, lines, strict=True) if each]
    if len(filled) > 1 and not filled[0] and min(filled[1:]) > 4:
        # Copied from an editor, starting at the first letter.
        opens = lines[0].endswith(("{", ":", "(", "[")) and lines[-1].strip()[0] not in ")]}"
        widths[0] = filled[0] = min(filled[1:]) - 4 * opens
    margin = filled[0] if filled else 0
    steps = [b - a for a, b in pairwise(filled) if b > a]
    step, unit, base = min(steps, default=4), indent_unit(code), code.indent(line)
    if not 1 < step <= 4 or any(each % step for each in steps):
        step, unit = (4, unit) if unit == "\t" else (1, " ")

    def indent(width: int) -> str:
        levels, rest = divmod(width - margin, step)
        return (base + unit * levels if levels >= 0 else base[: levels * len(unit)]) + " " * rest

    return [each and indent(w) + each.lstrip() for w, each in zip(widths, lines, strict=True)]


def continued(code: Code, text: str, line: int) -> str:
    """Text that starts in the middle of this line, with its further lines indented."""
    return "\n".join(reindented(code, text, line)).lstrip() if "\n" in text else text


def shifted(code: Code, lines: range, levels: int) -> list[str]:
    """These lines, one level deeper (1) or shallower (-1)."""
    unit = indent_unit(code)
    if levels > 0:
        return [code.lines[n] and unit + code.lines[n] for n in lines]
    return [code.lines[n].removeprefix(unit) for n in lines]
