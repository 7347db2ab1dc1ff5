"""Rewrite code by one of its language's idioms."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from models.revise.code.patterns import Captures, captures_of, filled, in_place_of, nodes_on
from models.revise.code.source import NAME, Code
from models.revise.code.splices import Splice, difference, overlap
from models.revise.code.trees import fills, path_to
from models.revise.code.zones import Zone
from models.revise.comment.intents import Action, Intent
from models.revise.languages.schema import Idiom, Rewrite
from models.revise.operators import idioms_blocks, idioms_inline, idioms_java, idioms_strings
from models.revise.operators.edit import Edit

Site = list[Splice]

_PROCEDURES: dict[str, Callable[[Code, range, Idiom], Iterator[Site]]] = {
    "add braces": idioms_blocks.add_braces,
    "drop braces": idioms_blocks.drop_braces,
    "drop else": idioms_blocks.drop_else,
    "import by name": idioms_java.import_by_name,
    "import statically": idioms_java.import_statically,
    "pass exception": idioms_java.pass_exception,
    "inline": idioms_inline.inline,
    "interpolate": idioms_strings.interpolate,
}
MAX_SITES = 20
"""With more places than this, the comment is not about all of them."""
_LONGEST_MATCH = 2000


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    idiom = code.language.idioms.get(intent.offered)
    if intent.action is not Action.IDIOM or idiom is None or not code.commented:
        return
    beside = range(max(0, code.commented.start - 1), min(len(code.lines), code.commented.stop + 1))
    on_lines = _sites(code, idiom, [code.commented])
    lines, distance = (code.commented, 0) if on_lines else (beside, 1)
    if not (sites := on_lines or _sites(code, idiom, [beside])):
        return
    if idiom.procedure.startswith("import"):
        sites = [each for each in sites if _is_named(code, each[0], intent.named)] or sites
    if intent.everywhere and code.changed:
        sites = _sites(code, idiom, [lines, *code.changed]) or sites
    evidence = {f"idiom.{intent.offered}": 1.0, "distance": distance, "sites": len(sites)}
    yield Edit([splice for site in sites for splice in site], "idiom", idiom.summary, evidence)
    alike = len({code.text[start:end] for site in sites for start, end, _ in site}) == 1
    for site in sites if 1 < len(sites) <= 4 and not (intent.everywhere or alike) else ():
        yield Edit(site, "idiom", idiom.summary, {**evidence, "sites": 1, "rivals": len(sites) - 1})


def _is_named(code: Code, qualifier: Splice, named: str) -> bool:
    name = NAME.match(code.text, qualifier.end)
    return name is not None and name[0] in NAME.findall(named)


def _sites(code: Code, idiom: Idiom, places: list[range]) -> list[Site]:
    sites: list[Site] = []
    taken: list[Splice] = []
    for lines in places:
        lines = range(min(lines.start, len(code.lines)), min(lines.stop, len(code.lines)))
        for site in _found(code, idiom, lines):
            idle = all(code.text[start:end] == text for start, end, text in site)
            if not idle and site not in sites and not overlap([*taken, *site]):
                sites.append(site)
                taken += site
            if len(sites) > MAX_SITES:
                return []
    return sites


def _found(code: Code, idiom: Idiom, lines: range) -> Iterator[Site]:
    if idiom.procedure:
        yield from _PROCEDURES[idiom.procedure](code, lines, idiom)
    structural = [rule for rule in idiom.rewrites if rule.match or rule.node]
    for node in nodes_on(code, lines) if structural else ():
        if node.end_byte - node.start_byte <= _LONGEST_MATCH and not node.has_error:
            rewritten = (_rewritten(code, rule, node, lines) for rule in structural)
            if splice := next(filter(None, rewritten), None):
                yield [_trimmed(code, splice)]
    for rule in idiom.rewrites:
        if rule not in structural:
            yield from ([_trimmed(code, splice)] for splice in _by_text(code, rule, lines))


def _rewritten(code: Code, rule: Rewrite, node: Node, lines: range) -> Splice | None:
    if rule.node and node.type not in rule.node:
        return None
    captures: Captures | None = captures_of(code, rule.match, node) if rule.match else {}
    if captures is None or code.root is None:
        return None
    if rule.text:
        if (found := re.fullmatch(rule.text, code.spelling(node))) is None:
            return None
        captures |= found.groupdict("")
    if not all(re.fullmatch(wanted, captures[name], re.S) for name, wanted in rule.where.items()):
        return None
    path = path_to(code.root, node.start_byte, node.end_byte)
    above = path[: path.index(node)] if node in path else path
    if rule.slot and not (above and fills(above[-1], node, rule.slot)):
        return None
    if any(outer.type in rule.outside for outer in above):
        return None
    pieces = filled(rule.to, captures)
    plain = Splice(node.start_byte, node.end_byte, "".join(text for text, _ in pieces))
    # A long call around the commented line is meant only if what changes is on or beside it.
    start, end, _ = _trimmed(code, plain)
    if code.line_at(start) >= lines.stop or code.line_at(end) < lines.start - 1:
        return None
    return in_place_of(code, node, pieces) if rule.match else plain


def _by_text(code: Code, rule: Rewrite, lines: range) -> Iterator[Splice]:
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    for found in re.compile(rule.text, re.M).finditer(code.text, start, end):
        region = code.region_at(found.start())
        whole_string = region.zone == Zone.STRING and region[:2] == found.span()
        if whole_string or region.zone == (Zone.PROSE if code.language.prose else Zone.CODE):
            text = "".join(piece for piece, _ in filled(rule.to, found.groupdict("")))
            yield Splice(*found.span(), text)


def _trimmed(code: Code, splice: Splice) -> Splice:
    """Without what it leaves as it is, so that a match inside another can change too."""
    old, new = code.text[splice.start : splice.end], splice.text
    start, old_end, new_end = difference(old, new)
    return Splice(splice.start + start, splice.start + old_end, new[start:new_end])
