"""The idioms that change a statement's blocks: braces, and an `else` that is not needed."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from models.revise.code.cuts import shifted
from models.revise.code.names import declarations_on
from models.revise.code.patterns import nodes_on
from models.revise.code.scopes import word_starts
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.trees import fills
from models.revise.languages.schema import Idiom


def _statements(block: Node) -> list[Node]:
    inner = [node for node in block.named_children if "comment" not in node.type]
    return _statements(inner[0]) if inner and inner[0].type == "statement_list" else inner


def _unwrapped(node: Node) -> Node:
    """Some grammars put a node around what follows `else`."""
    return _statements(node)[-1] if node.type == "else_clause" else node


def _bodies(code: Code, statement: Node) -> list[Node]:
    """What the statement governs, through all of its `else if`s."""
    rules, bodies = code.language.statements, []
    for child in statement.named_children:
        if fills(statement, child, rules.bodies):
            body = _unwrapped(child)
            chained = body.type in rules.conditionals and _follows_else(code, body)
            bodies += _bodies(code, body) if chained else [body]
    return bodies


def _head_end(code: Code, body: Node) -> int:
    """Where the code before the body ends."""
    end = body.start_byte
    while end and code.skeleton[end - 1].isspace():
        end -= 1
    return end


def _follows_else(code: Code, node: Node) -> bool:
    return code.skeleton.endswith("else", 0, _head_end(code, node))


def _governing(code: Code, lines: range) -> Iterator[tuple[Node, list[Node]]]:
    """The conditions and loops that the lines are about, each with its bodies."""
    rules = code.language.statements
    found = [
        (node, _bodies(code, node))
        for node in nodes_on(code, lines)
        if node.type in rules.conditionals | rules.loops
        and not (node.type in rules.conditionals and _follows_else(code, node))
        and not node.has_error
    ]
    for node, bodies in found:
        own = set(code.lines_of(node))
        for body in bodies:
            inside = code.lines_of(body)
            short = len(_statements(body)) == 1 or body.type not in rules.blocks
            nested = any(
                other != node and body.start_byte <= other.start_byte < body.end_byte
                for other, _ in found
            )
            if (
                body.type not in rules.blocks
                and nested
                and inside.start > code.line_at(_head_end(code, body))
            ):
                own -= set(inside)
            elif body.type in rules.blocks and (nested or not short):
                own -= set(inside[1:-1])
        if own & set(lines):
            yield node, bodies


def _indent_step(code: Code) -> str:
    steps = re.findall(r"(?m)^([ \t]*)\S.*[{:]\n\1([ \t]+)\S", code.text[:20_000])
    return min((step for _, step in steps), key=len, default="    ")


def add_braces(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    rules = code.language.statements
    for statement, bodies in _governing(code, lines):
        # The file's own habit decides whether a brace gets a line to itself.
        alone = len(re.findall(r"\)\n[ \t]+\{\n", code.text)) > code.text.count(") {\n")
        margin = code.indent(code.line_at(statement.start_byte))
        bare = [body for body in bodies if body.type not in rules.blocks]
        site = [splice for body in bare for splice in _braced(code, body, margin, alone)]
        for body in bare:
            # A braceless statement inside has to get its own at the same time.
            inner = _bodies(code, body) if body.type in rules.conditionals | rules.loops else []
            deeper = code.indent(code.line_at(body.start_byte))
            if code.line_at(body.start_byte) not in lines:
                for each in (node for node in inner if node.type not in rules.blocks):
                    site = [*_braced(code, each, deeper, alone), *site]
        if site:
            yield _joined(site)


def _joined(splices: list[Splice]) -> list[Splice]:
    """Insertions at one place as one, so that two closing braces are not taken for a repeat."""
    texts: dict[tuple[int, int], str] = {}
    for start, end, text in splices:
        texts[start, end] = texts.get((start, end), "") + text
    return [Splice(*span, text) for span, text in texts.items()]


def _braced(code: Code, body: Node, margin: str, alone: bool) -> list[Splice]:
    head, last = _head_end(code, body), code.line_at(body.end_byte - 1)
    opener = f"\n{margin}{{" if alone else " {"
    if code.line_at(head) == code.line_at(body.start_byte):
        splices = [Splice(head, body.start_byte, f"{opener}\n{margin}{_indent_step(code)}")]
    else:
        head = code.offsets[code.line_at(head) + 1] - 1 if alone else head
        splices = [Splice(head, head, opener)]
    rest = re.compile(r"\s*(else\b|while\b(?=.*;))?").match(code.skeleton, body.end_byte)
    line_end = code.offsets[last + 1] - 1
    follower = rest.start(1) if rest and rest[1] else None
    owned = body.parent is not None and follower is not None and follower < body.parent.end_byte
    if follower is None or not owned:
        end = body.end_byte if code.skeleton[body.end_byte : line_end].strip() else line_end
        return [*splices, Splice(end, end, f"\n{margin}}}")]
    if follower < line_end:
        joint = f"\n{margin}" if alone else " "
        return [*splices, Splice(body.end_byte, follower, f"\n{margin}}}{joint}")]
    return [*splices, Splice(follower, follower, f"}}\n{margin}" if alone else "} ")]


def drop_braces(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    rules = code.language.statements
    for statement, bodies in _governing(code, lines):
        blocks = [body for body in bodies if body.type in rules.blocks]
        # One branch that needs its braces keeps them for all.
        if blocks and all(_can_stand_bare(code, statement, block) for block in blocks):
            yield [splice for block in blocks for splice in _unbraced(code, block)]


def _can_stand_bare(code: Code, statement: Node, block: Node) -> bool:
    inner = block.named_children
    statements = _statements(block)
    if len(statements) != 1 or "declaration" in statements[0].type:
        return False
    if any(code.line_at(node.start_byte) > code.lines_of(statements[0])[-1] for node in inner):
        return False
    # An `else` below would go to an `if` inside.
    dangles = re.compile(r"\s*else\b").match(code.skeleton, block.end_byte)
    return not (dangles and re.search(r"\bif\b", code.skeleton[block.start_byte : block.end_byte]))


def _unbraced(code: Code, block: Node) -> list[Splice]:
    head, closer = _head_end(code, block), block.end_byte - 1
    if code.text[head : block.start_byte].strip():
        head = code.offsets[code.line_at(block.start_byte)] - 1
    opener = Splice(head, block.start_byte + 1)
    line = code.line_at(closer)
    if code.lines[line].strip() == "}":
        return [opener, code.replace_lines(range(line, line + 1))]
    if code.lines[line].lstrip().startswith("}"):
        return [opener, Splice(closer, closer + 1 + (code.text[closer + 1] == " "))]
    return [opener, Splice(len(code.text[:closer].rstrip()), closer + 1)]


def _always_exits(code: Code, node: Node) -> bool:
    rules = code.language.statements
    if node.type in rules.blocks or node.type == "expression_statement":
        inner = _statements(node)
        return bool(inner) and _always_exits(code, inner[-1])
    if node.type in rules.conditionals:
        bodies = _bodies(code, node)
        complete = bool(bodies) and _is_last_else(code, bodies[-1])
        return complete and all(_always_exits(code, body) for body in bodies)
    return node.type in rules.exits


def _else_before(code: Code, body: Node) -> int | None:
    start = max(0, body.start_byte - 400)
    found = re.search(r"\belse:?\s*\Z", code.skeleton[start : body.start_byte])
    return start + found.start() if found else None


def _is_last_else(code: Code, body: Node) -> bool:
    return _else_before(code, body) is not None


def drop_else(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    """Only after branches that never fall through, and where no name changes its scope."""
    rules = code.language.statements
    for node in nodes_on(code, lines):
        if node.type not in rules.conditionals or node.has_error or _follows_else(code, node):
            continue
        holder = node.parent
        if holder is None or fills(holder, node, rules.bodies):
            continue
        bodies = [_inner_block(code, body) for body in _bodies(code, node)]
        for index, body in enumerate(bodies[1:], 1):
            if not _always_exits(code, bodies[index - 1]):
                break
            word = re.compile(r"\s*\}?\s*(else|elif)\b").match(
                code.skeleton, bodies[index - 1].end_byte
            )
            if word is None or not _is_meant(code, lines, node, word.start(1), body):
                continue
            if _keeps_scopes(code, node, word.start(1), body):
                yield _without_else(code, node, bodies[index - 1], word, body)
            break


def _inner_block(code: Code, body: Node) -> Node:
    """The block of an `elif`."""
    return body.child_by_field_name("consequence") or body if "clause" in body.type else body


def _is_meant(code: Code, lines: range, statement: Node, word: int, body: Node) -> bool:
    line = code.line_at(word)
    near = {line - 1, line, line + 1, code.lines_of(body)[-1], code.line_at(statement.start_byte)}
    return bool(near & set(lines))


def _keeps_scopes(code: Code, statement: Node, word: int, body: Node) -> bool:
    scopes = code.language.scopes
    if scopes is None or not scopes.blocks:
        return True
    first = code.line_at(statement.start_byte)
    for name in declarations_on(code, range(first, first + 1)):
        if any(True for _ in word_starts(code.skeleton, name, word, statement.end_byte)):
            return False
    outer = statement.parent
    while outer and outer.parent and outer.type not in scopes.blocks:
        outer = outer.parent
    spans = (
        [(outer.start_byte, statement.start_byte), (statement.end_byte, outer.end_byte)]
        if outer
        else []
    )
    return not any(
        True
        for name in declarations_on(code, code.lines_of(body))
        for span in spans
        for _ in word_starts(code.skeleton, name, *span)
    )


def _without_else(
    code: Code, statement: Node, previous: Node, word: re.Match[str], body: Node
) -> list[Splice]:
    margin = code.indent(code.line_at(statement.start_byte))
    line, start = code.line_at(word.start(1)), word.start(1)
    shares_line = bool(code.text[code.offsets[line] : start].strip())
    if not _is_last_else(code, body) or start < (_else_before(code, body) or 0):
        # `else if` becomes an `if` of its own.
        end = code.text.index("if", start)
        return [
            Splice(previous.end_byte, end, f"\n{margin}") if shares_line else Splice(start, end)
        ]
    parts = body.named_children if body.type in code.language.statements.blocks else [body]
    braced = code.text[body.start_byte] == "{"
    first = code.line_at(body.start_byte if braced else start) + 1
    inside = range(first, code.lines_of(body)[-1] + (not braced))
    if not parts or code.line_at(parts[-1].start_byte) < first:
        kept = [margin + code.text[parts[0].start_byte : parts[-1].end_byte]] if parts else []
    else:
        remark = code.text[body.start_byte + 1 if braced else word.end() : code.offsets[first]]
        kept = [margin + remark.strip(" \t:\n")] if remark.strip(" \t:\n") else []
        kept += shifted(code, inside, code.indent(code.line_at(parts[-1].start_byte)), margin)
    begin = previous.end_byte if shares_line else code.offsets[line] - 1
    end = body.end_byte if braced else code.offsets[code.lines_of(body).stop] - 1
    return [Splice(begin, end, "".join(f"\n{text}" for text in kept))]
