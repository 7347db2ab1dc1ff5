"""Find code by a pattern in its own language, and rewrite it so that precedence is kept."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations

from tree_sitter import Node

from models.revise.code.source import Code
from models.revise.code.splices import Splice, apply
from models.revise.code.trees import count_errors, parse
from models.revise.languages import Language

Captures = dict[str, str]

VARIABLE = re.compile(r"\$\$?([A-Z]+)\b|\$\{([A-Z]+)(:lower)?\}")
_ONE, _RUN = "Any_", "Many_"
_PLACEHOLDER = re.compile(rf"({_ONE}|{_RUN})([A-Z]+)")
_SURROUNDINGS = ("x = %s;", "x = %s", "%s", "%s;")
_SIMPLE = re.compile(r"[\w.$]*")


@cache
def _compiled(language: Language, pattern: str) -> Node:
    text = re.sub(r"(\$\$?)([A-Z]+)\b", lambda m: (_ONE if m[1] == "$" else _RUN) + m[2], pattern)
    language = language.model_copy(update={"embedded": ""}) if language.embedded else language
    for frame in (*language.frames[::-1], "%s\n"):
        for around in _SURROUNDINGS:
            whole = frame % around % text
            tree, start = parse(language, whole), (frame % around).index("%s")
            node = tree and tree.root_node.descendant_for_byte_range(start, start + len(text))
            if tree and node and not tree.root_node.has_error and node.text == text.encode():
                return node
    raise ValueError(f"`{pattern}` is not one piece of {language.name}")


def _parts(node: Node) -> list[Node]:
    """Without a trailing comma, which says nothing."""
    parts = node.children
    return [*parts[:-2], parts[-1]] if len(parts) > 2 and parts[-2].type == "," else parts


def _fits(code: Code, pattern: Node, node: Node, captures: Captures) -> bool:
    written = (pattern.text or b"").decode()
    if variable := _PLACEHOLDER.fullmatch(written):
        text = code.spelling(node)
        return node.is_named and captures.setdefault(variable[2], text) == text
    if not pattern.child_count:
        return code.spelling(node) == written
    return pattern.type == node.type and _all_fit(code, _parts(pattern), _parts(node), captures)


def _all_fit(code: Code, patterns: list[Node], nodes: list[Node], captures: Captures) -> bool:
    for index, pattern in enumerate(patterns):
        variable = _PLACEHOLDER.fullmatch((pattern.text or b"").decode())
        if variable and variable[1] == _RUN:
            stop = len(nodes) - (len(patterns) - index - 1)
            if stop < index:
                return False
            run = nodes[index:stop]
            captures[variable[2]] = code.text[run[0].start_byte : run[-1].end_byte] if run else ""
            patterns, nodes = patterns[:index] + patterns[index + 1 :], nodes[:index] + nodes[stop:]
            break
    return len(patterns) == len(nodes) and all(
        _fits(code, pattern, node, captures) for pattern, node in zip(patterns, nodes, strict=True)
    )


def captures_of(code: Code, pattern: str, node: Node) -> Captures | None:
    """What each `$A` stands for, if the node fits the pattern."""
    compiled = _compiled(code.language, pattern)
    captures: Captures = {}
    return (
        captures if compiled.type == node.type and _fits(code, compiled, node, captures) else None
    )


def nodes_on(code: Code, lines: range) -> Iterator[Node]:
    """The named nodes that touch these lines, each before those inside it."""
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    pending = [code.root] if code.root else []
    while pending:
        node = pending.pop()
        yield node
        pending += [
            n for n in node.named_children[::-1] if n.start_byte < end and n.end_byte > start
        ]


def filled(template: str, captures: Mapping[str, str]) -> list[tuple[str, bool]]:
    """The template's pieces, and for each whether it is one captured node."""
    pieces, position = [], 0
    for found in VARIABLE.finditer(template):
        text = captures[found[1] or found[2]]
        is_node = bool(found[1]) and not found[0].startswith("$$")
        pieces += [(template[position : found.start()], False)]
        pieces += [(text.lower() if found[3] else text, is_node)]
        position = found.end()
    return [*pieces, (template[position:], False)]


def _is_one_node(root: Node, start: int, end: int) -> bool:
    node = root.descendant_for_byte_range(start, end)
    return node is not None and node.byte_range == (start, end)


def in_place_of(code: Code, node: Node, pieces: Sequence[tuple[str, bool]]) -> Splice | None:
    """Put the pieces where the node is, with the fewest parentheses that keep each one whole."""
    if code.root is None:
        return None
    errors = count_errors(code.root)
    loose = [n for n, (text, whole) in enumerate(pieces) if whole and not _SIMPLE.fullmatch(text)]
    choices = [*loose[:3], -1]
    for size in range(len(choices) + 1):
        for wrapped in combinations(choices, size):
            text, spans = "(" * (-1 in wrapped), []
            for index, (piece, whole) in enumerate(pieces):
                piece = f"({piece})" if index in wrapped else piece
                spans += [(len(text), len(text) + len(piece))] * (whole and bool(piece))
                text += piece
            text += ")" * (-1 in wrapped)
            splice = Splice(node.start_byte, node.end_byte, text)
            root = code.revised(apply(code.text, [splice])).root
            spans.append((0, len(text)))
            if root and count_errors(root) <= errors:
                places = ((splice.start + a, splice.start + b) for a, b in spans)
                if all(_is_one_node(root, *place) for place in places):
                    return splice
    return None
