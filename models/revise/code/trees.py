"""Syntax trees in which a byte is a character, so that their offsets are the text's own."""

import importlib
import re
from functools import cache, lru_cache

import tree_sitter
from tree_sitter import Node, Parser, Tree

from models.revise.code.splices import difference
from models.revise.languages import Language

MAX_CHARACTERS = 2_000_000
"""A longer text gets no tree."""
_MAX_DEPTH = 200
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


@cache
def grammar(source: str) -> tree_sitter.Language:
    module, _, function = source.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


def _parser(language: Language, text: str) -> Parser:
    """A new one each time, as threads cannot share one."""
    fragment = language.fragment_grammar and not re.search(language.names.whole_file, text)
    return Parser(grammar(language.fragment_grammar if fragment else language.grammar))


@lru_cache(maxsize=8)
def embedded_spans(language: Language, text: str) -> tuple[tuple[int, int], ...]:
    """The parts of the text that the grammar reads."""
    if not language.embedded:
        return ((0, len(text)),)
    return tuple(found.span(1) for found in re.finditer(language.embedded, text))


def _as_bytes(language: Language, text: str) -> bytes:
    kept, position = [], 0
    for start, end in embedded_spans(language, text):
        kept += [" " * (start - position), text[start:end]]
        position = end
    text = "".join(kept)
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda found: "x" if found[0].isalnum() else "?", text)
    return text.encode("ascii")


def parse(language: Language, text: str) -> Tree | None:
    if not language.grammar or len(text) > MAX_CHARACTERS:
        return None
    return _parser(language, text).parse(_as_bytes(language, text))


def _point(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1


def reparse(language: Language, tree: Tree, old: str, new: str) -> Tree | None:
    """The tree of `new`, for which only the part that differs from `old` is parsed again."""
    if language.embedded or len(new) > MAX_CHARACTERS:
        return parse(language, new)
    start, old_end, new_end = difference(old, new)
    edited = tree.copy()
    edited.edit(
        start, old_end, new_end, _point(old, start), _point(old, old_end), _point(new, new_end)
    )
    return _parser(language, old).parse(_as_bytes(language, new), edited)


def path_to(root: Node, start: int, end: int) -> tuple[Node, ...]:
    """The nodes from the root down to the smallest that holds these characters."""
    target, path, node = root.descendant_for_byte_range(start, end) or root, [root], root
    for _ in range(_MAX_DEPTH):
        if node == target:
            break
        node = node.child_with_descendant(target) or target
        path.append(node)
    return tuple(path)


def count_errors(root: Node) -> int:
    errors, pending = 0, [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error]
        errors += node.is_error or not broken
        pending += broken
    return errors


@cache
def _parents_with_fields(slots: frozenset[str]) -> frozenset[str]:
    return frozenset(slot.partition(".")[0] for slot in slots if "." in slot)


def fills(parent: Node, child: Node, slots: frozenset[str]) -> bool:
    """Whether the child stands in one of these slots."""
    if parent.type in slots:
        return True
    if parent.type not in _parents_with_fields(slots):
        return False
    field = parent.field_name_for_child(parent.children.index(child))
    return f"{parent.type}.{field or '_'}" in slots
