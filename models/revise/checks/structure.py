"""Faults after which the file still parses, and means something else."""

import re
from collections.abc import Iterator
from functools import partial

from models.revise.checks.revision import Revision
from models.revise.code.calls import arguments
from models.revise.code.cuts import is_braceless_head
from models.revise.code.source import Code
from models.revise.code.units import Outline
from models.revise.code.zones import Zone
from models.revise.languages.schema import Format

_MAX_HUNKS = 200


def _misleads(outline: Outline, line: int) -> bool:
    """Whether a head with no braces governs other lines than those indented under it."""
    if not is_braceless_head(outline, line) or (body := outline.below(line)) is None:
        return False
    if outline.bare(body).startswith("{") or outline.bare(line).count("(") > outline.bare(
        line
    ).count(")"):
        return False
    if outline.depth(body) <= outline.depth(line):
        return True
    following = outline.below(outline.end(body) - 1)
    return following is not None and outline.depth(following) > outline.depth(line)


def _misleading_heads(code: Code, places: list[range]) -> int:
    outline, heads = Outline(code), set[int]()
    for lines in places[:_MAX_HUNKS]:
        heads.update(range(max(0, lines.start - 3), min(len(code.lines), lines.stop + 1)))
    return sum(_misleads(outline, line) for line in heads)


def keeps_blocks(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    if before.language.prose or not revision.touches_code:
        return None
    if before.language.blocks.brackets and not before.language.blocks.needs_body:
        old = _misleading_heads(before, [hunk.old for hunk in revision.hunks])
        if _misleading_heads(after, [hunk.new for hunk in revision.hunks]) > old:
            return "the revision changes which lines an `if` or a loop without braces governs"
    if not before.language.blocks.needs_body:
        return None
    outline, revised = Outline(before), Outline(after)
    for old_lines, new_lines in revision.hunks[:_MAX_HUNKS]:
        gone = [line for line in old_lines if outline.counts(line)]
        if not gone or any(map(revised.counts, new_lines)):
            continue
        if fault := _orphans(outline, gone) or _empties(outline, gone):
            return fault
    return None


def _orphans(outline: Outline, gone: list[int]) -> str | None:
    """Lines whose head is removed would join the block or the item above."""
    following = outline.below(gone[-1])
    parent = None if following is None else outline.parent(following)
    if parent not in gone or parent is None:
        return None
    if outline.says(outline.blocks.item, parent):
        return "the revision takes the dash from a list item, which joins the one above"
    if outline.bare(parent).endswith(":"):
        return "the revision would merge a block into the one before it"
    return None


def _empties(outline: Outline, gone: list[int]) -> str | None:
    head, following = outline.above(gone[0]), outline.below(gone[-1])
    if head is None or outline.parent(gone[0]) != head or not outline.bare(head).endswith(":"):
        return None
    if following is not None and outline.parent(following) == head:
        return None
    if any(map(outline.is_comment, range(head, gone[0]))):
        return None
    return "the revision leaves a block with nothing in it"


def _misfits(code: Code, rule: Format, lines: range) -> Iterator[int]:
    """The calls around these lines whose format string wants other values than it gets."""
    start = code.offsets[max(0, lines.start - 4)]
    end = code.offsets[min(len(code.lines), lines.stop + 1)]
    for call in re.compile(rf"(?<![\w.])(?:{rule.call})\(").finditer(code.skeleton, start, end):
        spans = arguments(code, call.end() - 1) or []
        shapes = [code.skeleton[a:b].strip() for a, b in spans]
        at = next((n for n, shape in enumerate(shapes) if '"' in shape), None)
        if at is None or not re.fullmatch(r'"[\s"+]*', shapes[at]):
            continue
        values = [shape for shape in shapes[at + 1 :] if not re.match(r"\w+=[^=]", shape)]
        first = code.skeleton.index('"', spans[at][0])
        text = code.text[first : spans[at][1]]
        if re.search(r"%[-.\d]*[*(\[]|%\d+\$", text) or code.region_at(first).zone != Zone.STRING:
            continue
        if any(value.startswith("*") or value.endswith(("...", "__")) for value in values):
            continue
        holes = list(filter(None, re.findall(rule.placeholder, text)))
        counted = len(holes) <= len(values) <= len(holes) + rule.spare
        if not counted or any(map(partial(_is_mistyped, code, rule), holes, values)):
            yield call.start()


def _is_mistyped(code: Code, rule: Format, hole: str, value: str) -> bool:
    """Whether a hole for text gets a name that the file declares as a number."""
    name = re.search(r"\w+$", value)
    if not (name and rule.number and hole.endswith("s")):
        return False
    return re.search(rule.number.replace("NAME", name[0]), code.skeleton, re.M) is not None


def fills_formats(revision: Revision) -> str | None:
    hunks = revision.hunks[:_MAX_HUNKS]
    for rule in revision.before.language.checks.formats:
        new = {call for hunk in hunks for call in _misfits(revision.after, rule, hunk.new)}
        old = {call for hunk in hunks for call in _misfits(revision.before, rule, hunk.old)}
        if len(new) > len(old):
            return "the revision leaves a format string that does not fit its arguments"
    return None
