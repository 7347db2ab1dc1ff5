"""Take lines out so that what is left still holds together."""

import re
from collections.abc import Iterable

from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.units import Outline, Unit, unit_at
from models.revise.code.zones import Zone


def without_lines(code: Code, lines: range) -> Splice:
    """Remove them, and the blank lines that would be left doubled or at the edge of a block."""
    start, stop = lines.start, lines.stop
    first, last = start, stop
    while code.is_blank(first - 1):
        first -= 1
    while code.is_blank(last):
        last += 1
    closes = last == len(code.lines) or Outline(code).says(code.language.blocks.closes, last)
    if closes and last == stop:
        start = first
    elif start == 0 or (first == start and code.lines[start - 1].endswith(("{", ":"))):
        stop = last
    else:
        stop += min(start - first, last - stop)
    return code.replace_lines(range(start, stop))


def shifted(code: Code, lines: Iterable[int], old: str, new: str) -> list[str]:
    """The lines with the margin `new` for `old`. A string that spans lines stays as it is."""

    def moved(line: int) -> str:
        text, offset = code.lines[line], code.offsets[line]
        start, _, zone = code.region_at(offset)
        fixed = (zone == Zone.STRING and start < offset) or not text.strip()
        return text if fixed or not text.startswith(old) else new + text[len(old) :]

    return [moved(line) for line in lines]


def removal(code: Code, lines: range) -> list[Splice] | None:
    """Remove the whole unit on these lines. None where that would leave a hole in another."""
    unit = unit_at(code, lines)
    if unit is None:
        return None
    outline = Outline(code)
    if unit.kind == "comment" or code.language.prose:
        return [without_lines(code, unit.lines)]
    if handed_on := _without_first_key(outline, unit, lines):
        return handed_on
    if unit.head < lines.start and outline.says(outline.blocks.continues, lines.start):
        return None
    parent = outline.parent(unit.head)
    if parent is not None and _is_sole_body(outline, unit, parent):
        head = outline.start(parent)
        branches = outline.end(head) > unit.lines.stop + outline.says(
            outline.blocks.closes, unit.lines.stop
        )
        if branches or head != parent or not _means_nothing_empty(outline, head):
            return None
        return removal(code, range(head, head + 1))
    return [without_lines(code, unit.lines), *_without_last_comma(outline, unit)]


def _means_nothing_empty(outline: Outline, head: int) -> bool:
    is_key = outline.code.language.checks.reader == "yaml"
    return outline.says(r"if\b|IF\b", head) or (is_key and not outline.says("-", head))


def _is_sole_body(outline: Outline, unit: Unit, parent: int) -> bool:
    """Whether the head above cannot stand without this unit."""
    if outline.above(unit.lines.start) != parent:
        return False
    following = outline.below(unit.lines.stop - 1)
    if following is not None and outline.parent(following) == parent:
        return False
    if outline.blocks.needs_body:
        return not outline.says(outline.blocks.item, parent) or outline.bare(parent).endswith(":")
    return is_braceless_head(outline, parent)


def is_braceless_head(outline: Outline, line: int) -> bool:
    text = outline.bare(line)
    return re.fullmatch(r"(?:\} ?)?(?:(?:else )?(?:if|for|while) ?\(.*\)|else)", text) is not None


def _without_first_key(outline: Outline, unit: Unit, lines: range) -> list[Splice] | None:
    """One key of a list item goes, and the next takes over its dash."""
    code = outline.code
    marker = re.match(outline.blocks.item, outline.bare(unit.head))
    if not marker or lines != range(unit.head, unit.head + 1):
        return None
    margin = code.indent(unit.head) + marker[0]
    keys = [n for n in range(unit.head + 1, unit.lines.stop) if outline.counts(n)]
    if not keys or outline.depth(keys[0]) != len(margin):
        return None
    return [Splice(code.offsets[unit.head], code.offsets[keys[0]] + len(margin), margin)]


def _without_last_comma(outline: Outline, unit: Unit) -> list[Splice]:
    """The last of a list had no comma, so the one that becomes the last gives up its own."""
    before = outline.above(unit.lines.start)
    if (
        before is None
        or not outline.bare(before).endswith(",")
        or outline.bare(unit.lines.stop - 1).endswith(",")
        or not outline.says(r"[)\]}]", unit.lines.stop)
    ):
        return []
    comma = outline.code.skeleton.rindex(",", 0, outline.code.offsets[before + 1])
    return [Splice(comma, comma + 1)]


def unwrapped(code: Code, lines: range) -> list[Splice] | None:
    """Keep the body of the `if`, `try` or the like on these lines, and drop the rest of it.

    None where it has an `else`, its head declares something, or its body jumps away.
    """
    unit, outline = unit_at(code, lines), Outline(code)
    if unit is None or not unit.body or not outline.says(outline.blocks.guard, unit.head):
        return None
    head = " ".join(map(outline.bare, range(unit.head, unit.body.start)))
    others = range(unit.body.stop, unit.lines.stop)
    if re.search(r":=|[^=!<>]=[^=~]| as \w|\blet\b", head) and "[" not in head[:5]:
        return None
    if any(outline.says(r"(?i)(?:\} ?)?(?:el(?:se|if|sif)|finally|ensure)", n) for n in others):
        return None
    if any(
        outline.says(r"(?:return|throw|raise|continue|break|goto|exit)\b", n) for n in unit.body
    ):
        return None
    inner = next((n for n in unit.body if outline.counts(n)), unit.body.start)
    body = shifted(code, unit.body, code.indent(inner), code.indent(unit.head))
    return [code.replace_lines(range(unit.head, unit.lines.stop), body)]
