"""Turn a formatted or concatenated string into one with its values inside."""

import re
from collections.abc import Iterator
from string import Formatter
from typing import NamedTuple

from tree_sitter import Node

from models.revise.code.patterns import nodes_on
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.languages.schema import Idiom

_LITERAL = re.compile(r"""[uU]?(["'])((?:(?!\1)[^\\\n]|\\.)*)\1""")
_PERCENT = re.compile(r"%%|%(\d*\.\d+f|[sr]|f|d)|%")
_WHOLE_NUMBER = re.compile(r"(?:len|int)\([^()]*\)|\d+")


class Hole(NamedTuple):
    code: str
    suffix: str = ""
    """A conversion or a format, with its `!` or `:`."""


Pieces = list[str | Hole]


def interpolate(code: Code, lines: range, idiom: Idiom) -> Iterator[list[Splice]]:
    for node in nodes_on(code, lines):
        if node.has_error or len(code.lines_of(node)) > 5:
            continue
        pieces = _concatenated(code, node) or _percent(code, node) or _formatted(code, node)
        if pieces and (text := _written(code, node, pieces, *idiom.template)):
            yield [Splice(node.start_byte, node.end_byte, text)]


def _content(code: Code, node: Node | None) -> str | None:
    found = _LITERAL.fullmatch(code.spelling(node))
    return found[2] if found else None


def _operands(code: Code, node: Node, sign: str) -> tuple[Node, Node] | None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    is_sign = code.spelling(node.child_by_field_name("operator")) == sign
    return (left, right) if left and right and is_sign else None


def _concatenated(code: Code, node: Node) -> Pieces | None:
    terms = [node]
    while pair := _operands(code, terms[0], "+"):
        terms[:1] = pair
    contents = [_content(code, term) for term in terms]
    # `a + b + "c"` may add two numbers first.
    if len(terms) < 2 or contents[:2] == [None, None] or _is_left_of_plus(code, node):
        return None
    return [
        Hole(re.sub(r"^(?:str)?\(([^()]*(?:\([^()]*\))?[^()]*)\)$", r"\1", code.spelling(term)))
        if content is None
        else content
        for term, content in zip(terms, contents, strict=True)
    ]


def _is_left_of_plus(code: Code, node: Node) -> bool:
    pair = node.parent and _operands(code, node.parent, "+")
    return bool(pair and pair[0] == node)


def _percent(code: Code, node: Node) -> Pieces | None:
    pair = _operands(code, node, "%")
    if pair is None or (text := _content(code, pair[0])) is None:
        return None
    listed = pair[1].type in ("tuple", "parenthesized_expression")
    values = [code.spelling(each) for each in (pair[1].named_children if listed else [pair[1]])]
    pieces: Pieces = []
    position = 0
    for found in _PERCENT.finditer(text):
        pieces.append(text[position : found.start()])
        position = found.end()
        if found[0] == "%%":
            pieces.append("%")
        elif not found[1] or not values:
            return None
        elif found[1] == "d":
            # `%d` cuts a fraction off, and prints a truth value as a digit.
            value = values.pop(0)
            pieces.append(Hole(value if _WHOLE_NUMBER.fullmatch(value) else f"int({value})"))
        else:
            pieces.append(Hole(values.pop(0), {"s": "", "r": "!r"}.get(found[1], f":{found[1]}")))
    return None if values else [*pieces, text[position:]]


def _formatted(code: Code, node: Node) -> Pieces | None:
    callee, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if not callee or not arguments or not code.spelling(callee).endswith(".format"):
        return None
    if (text := _content(code, callee.child(0))) is None:
        return None
    values: dict[str, str] = {}
    for index, argument in enumerate(arguments.named_children):
        name, value = argument.child_by_field_name("name"), argument.child_by_field_name("value")
        keyword = name and value and argument.type == "keyword_argument"
        values[code.spelling(name) if keyword else str(index)] = code.spelling(
            value if keyword else argument
        )
    pieces: Pieces = []
    used: list[str] = []
    try:
        fields = list(Formatter().parse(text))
    except ValueError:
        return None
    for literal, field, spec, conversion in fields:
        pieces.append(literal)
        if field is None:
            continue
        slot = field or str(len(used))
        # A call that the text names twice would be made twice.
        if slot not in values or "{" in (spec or "") or (slot in used and "(" in values[slot]):
            return None
        used.append(slot)
        suffix = (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
        pieces.append(Hole(values[slot], suffix))
    return pieces if set(used) == set(values) else None


def _written(code: Code, node: Node, pieces: Pieces, string: str, hole: str) -> str | None:
    """None where a value holds what cannot stand inside the string."""
    values = "".join(piece.code for piece in pieces if isinstance(piece, Hole))
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    if not values or re.search(r"[\\\n#{}]|\blambda\b|:=|^\*", values) or "\\N" in text:
        return None
    opener = hole.partition("%s")[0]

    def escaped(plain: str) -> str:
        if len(opener) > 1:
            return plain.replace(opener, f"\\{opener}")
        return plain.replace("{", "{{").replace("}", "}}")

    inside = "".join(
        escaped(piece) if isinstance(piece, str) else hole % (piece.code + piece.suffix)
        for piece in pieces
    )
    own = next(mark for mark in code.spelling(node) if mark in "\"'")
    quotes = [string[-1]] if string[-1] not in "\"'" else [own, *"\"'"]
    for quote in quotes:
        if quote not in values and not re.search(rf"(?<!\\){quote}", text):
            return string.replace(string[-1], quote) % inside
    return None
