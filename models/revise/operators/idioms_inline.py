"""Inline a variable that is used once."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from models.revise.code.cuts import without_lines
from models.revise.code.declarations import Declaration, declarations_at, is_reassigned
from models.revise.code.patterns import in_place_of
from models.revise.code.scopes import Bindings, Occurrence
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.units import Outline
from models.revise.languages.schema import Idiom

_LITERAL = re.compile(r'"+|-?[\d.]+\w?')


def inline(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    above = Outline(code).above(lines.start)
    found = declarations_at(code, lines)
    if not found and above is not None:
        # The comment is on the use, below the declaration.
        found = declarations_at(code, range(Outline(code).start(above), above + 1))
    for declaration in found:
        if site := _inlined(code, declaration):
            yield site


def _inlined(code: Code, declaration: Declaration) -> list[Splice] | None:
    first, last = code.line_at(declaration.start), code.line_at(declaration.end - 1)
    whole = code.skeleton[code.offsets[first] : code.offsets[last + 1]]
    assignment = re.compile(r"\w+(?:: [^=\n]+)?\s*:?=\s*").match(code.text, declaration.name_start)
    front = code.text[code.offsets[first] : declaration.name_start]
    private = re.search(code.language.names.private, front)
    if assignment is None or re.search(r"[(;]|^\s*(?:if|for)\b|\w, $", front) or code.root is None:
        return None
    if declaration.sort != "local" and not (private and declaration.sort in ("field", "global")):
        return None
    end = code.offsets[first] + len(whole.rstrip().removesuffix(";"))
    value = code.root.descendant_for_byte_range(assignment.end(), end)
    if value is None or value.byte_range != (assignment.end(), end) or "initializer" in value.type:
        return None
    use = _only_use(code, declaration)
    if use is None or is_reassigned(code, declaration) or not _can_wait(code, value, use, last):
        return None
    text = code.spelling(value)
    splice = in_place_of(code, use.path[-1], [(text, False)])
    return [without_lines(code, range(first, last + 1)), splice] if splice else None


def _only_use(code: Code, declaration: Declaration) -> Occurrence | None:
    bindings = Bindings(code, declaration.name)
    own = next(each for each in bindings.occurrences if each.start == declaration.name_start)
    uses = [
        each
        for each in bindings.occurrences
        if each is not own
        and (each.is_bare or declaration.sort != "local")
        and (found := bindings.declaration_of(each))
        and found.scope == own.scope
    ]
    if len(uses) != 1 or uses[0].kind or not uses[0].is_bare:
        return None
    shorthand = bindings.rules.shorthands & {node.type for node in uses[0].path[-2:]}
    addressed = code.text.endswith("&", 0, uses[0].start) or code.region_at(uses[0].start).zone
    return None if shorthand or addressed else uses[0]


def _can_wait(code: Code, value: Node, use: Occurrence, last_line: int) -> bool:
    """Whether the value is the same, and worked out as often, where it is used."""
    if _LITERAL.fullmatch(code.skeleton[value.start_byte : value.end_byte]):
        return True
    outline, scopes = Outline(code), code.language.scopes
    following = outline.below(last_line)
    if (
        following is None
        or scopes is None
        or not following <= code.line_at(use.start) < outline.end(following)
    ):
        return False
    rules = code.language.statements
    apart = scopes.closures | scopes.functions | rules.blocks
    later = [node for node in use.path if node.start_byte >= code.offsets[following]]
    iterated = re.search(r"(?:\bin|\bof|\brange|:) $", code.text[max(0, use.start - 8) : use.start])
    repeats = any(node.type in rules.loops for node in later) and not iterated
    guarded = re.search(
        r"&&|\|\||\?|\b(?:and|or|else)\b", code.skeleton[code.offsets[following] : use.start]
    )
    return not (repeats or guarded or any(node.type in apart for node in later))
