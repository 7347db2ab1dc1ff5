"""Statements and expressions, found by indentation and brackets.

A fragment seldom parses, and most files have no grammar here, so the shapes that an edit may
replace or remove are read from the layout. The syntax check has the last word.
"""

import re
from collections.abc import Iterator

from models.revise.literal.code import CLOSERS, OPENERS, Code, Zone
from models.revise.literal.words import CONTROL, DECLARERS, KEYWORDS, is_name, vocabulary

ACCESSORS = vocabulary(". ?. -> ::")
LOGICAL = vocabulary("&& || and or")
COMPARISONS = vocabulary("== != === !== <= >= < >")
_LOOSEST_FIRST = (
    vocabulary(", ;"),
    vocabulary("= := += -= => return throw raise if elif while unless case assert yield"),
    vocabulary("? :"),
    LOGICAL,
    COMPARISONS | {"+"},
)
_CLOSING_LINE = re.compile(r"\s*(?:[)\]}]|end\b|(?:else|elif|elsif|except|catch|finally|rescue)\b)")
_MAX_DEPTH = 12


def _width(code: Code, line: int) -> int:
    return len(code.indent(line).expandtabs(4))


def statement_from(code: Code, first: int, *, branches: bool = True) -> range:
    """The line, what is indented under it, and what closes it, with or without `else` parts."""
    width, last = _width(code, first), first
    for line in range(first + 1, code.context.stop):
        if code.is_blank(line):
            continue
        text = code.lines[line].strip()
        if _width(code, line) > width or (_width(code, line) == width and text == "{"):
            last = line
        elif _width(code, line) == width and _CLOSING_LINE.match(text):
            closes = text[0] in CLOSERS or text.startswith("end")
            if closes and last == first and not code.lines[first].rstrip().endswith(OPENERS):
                break
            if not closes and not branches:
                break
            last = line
            if text.startswith("}") and not branches:
                break
        else:
            break
    return range(first, last + 1)


def parent_line(code: Code, line: int) -> int | None:
    """The line that this one is indented under, or that it closes."""
    width = _width(code, line) + bool(_CLOSING_LINE.match(code.lines[line]))
    for above in range(line - 1, code.context.start - 1, -1):
        text = code.lines[above].strip()
        if text and text != "{" and _width(code, above) < width:
            return above
    return None


def starts_statement(code: Code, line: int) -> bool:
    text = code.lines[line].strip()
    return bool(text) and text != "{" and not _CLOSING_LINE.match(text)


def comment_run(code: Code, line: int) -> range:
    first = last = line
    while code.is_comment(first - 1):
        first -= 1
    while code.is_comment(last + 1):
        last += 1
    return range(first, last + 1)


def angle_end(code: Code, opener: int) -> int | None:
    """The `>` that ends the type arguments opened here, if they are type arguments."""
    depth = 0
    for index in range(opener, min(opener + 40, len(code.tokens))):
        token = code.tokens[index]
        depth += (token == "<") - (token == ">")
        if depth <= 0:
            return index if index > opener else None
        if not is_name(token) and token not in ("<", ">", ",", ".", "?", "[", "]", "::", "*"):
            return None
    return None


def links(code: Code, start: int) -> list[range]:
    """The parts of the chain that starts here: `a`, `b(c)` and `d[e]` in `a.b(c).d[e]`."""
    parts: list[range] = []
    index = start + (code.token(start) == "new")
    while is_name(code.token(index)) and not code.zones[index]:
        index += 1
        if code.token(index) == "<" and code.starts[index] == code.ends[index - 1]:
            index = (angle_end(code, index) or index - 1) + 1
        while code.token(index) in ("(", "[") and index in code.partner:
            index = code.partner[index] + 1
        parts.append(range(start, index))
        if code.token(index) not in ACCESSORS:
            break
        start = index = index + 1
    return parts


def chains(code: Code, lines: range) -> Iterator[list[range]]:
    tokens = code.code_on(lines)
    for index in tokens:
        token, previous = code.tokens[index], code.token(index - 1)
        continued = previous in ACCESSORS and not code.zones[index - 1]
        if previous == "new" or (token in CONTROL and token != "new" and not continued):
            continue
        # A chain that began above these lines is read from its first link on them.
        if (not continued or index <= tokens[0] + 1) and (parts := links(code, index)):
            yield parts[:12]


def split(code: Code, span: range, separators: frozenset[str]) -> list[range]:
    """The pieces of `span` between the separators that no bracket encloses."""
    pieces, start, index = [], span.start, span.start
    while index < span.stop:
        token = code.tokens[index]
        if token == "<" and not code.zones[index]:
            index = angle_end(code, index) or index
        if index < code.partner.get(index, -1):
            index = code.partner[index]
        elif code.tokens[index] == token and token in separators and not code.zones[index]:
            pieces.append(range(start, index))
            start = index + 1
        index += 1
    return [piece for piece in (*pieces, range(start, span.stop)) if piece]


def inside(code: Code, opener: int) -> range:
    return range(opener + 1, code.partner.get(opener, opener + 1))


def arguments(code: Code, opener: int) -> list[range]:
    return split(code, inside(code, opener), frozenset(","))


def body_of(code: Code, lines: range) -> range:
    """The tokens on these lines, less a trailing comment and a final `;`, `,`, `:` or `{`."""
    span = code.tokens_on(lines)
    stop = span.stop
    while stop > span.start and code.zones[stop - 1] == Zone.COMMENT:
        stop -= 1
    return range(span.start, stop - (stop > span.start and code.tokens[stop - 1] in ";,:{"))


def _operands(code: Code, span: range, level: int = 0) -> Iterator[range]:
    if level < len(_LOOSEST_FIRST):
        for piece in split(code, span, _LOOSEST_FIRST[level]):
            yield piece
            yield from _operands(code, piece, level + 1)


def expressions(code: Code, lines: range) -> dict[range, int]:
    """Spans that could be replaced whole: 2 for a complete one, 1 for part of a chain."""
    spans: dict[range, int] = {}
    for parts in chains(code, lines):
        for position, first in enumerate(parts):
            for last in parts[position:]:
                spans[range(first.start, last.stop)] = 1
                spans[range(first.start, last.start + 1)] = 1
        spans[range(parts[0].start, parts[-1].stop)] = 2
    wholes = [
        inside(code, index) for index in code.code_on(lines) if code.tokens[index] in ("(", "[")
    ]
    for line in lines:
        wholes.append(body_of(code, range(line, line + 1)))
        if starts_statement(code, line) and not code.lines[line].rstrip().endswith(("{", ":")):
            wholes.append(body_of(code, statement_from(code, line)[:_MAX_DEPTH]))
    for whole in set(wholes):
        if whole:
            spans[whole] = 2
            spans.update(dict.fromkeys(_operands(code, whole), 2))
    spans.update(dict.fromkeys(prose_spans(code, lines), 2))
    return spans


def prose_spans(code: Code, lines: range) -> Iterator[range]:
    """Each string with and without its quotes, and each comment line's words."""
    for line in lines:
        tokens = code.tokens_on(line)
        index = tokens.start
        while index < tokens.stop:
            if not code.zones[index]:
                index += 1
                continue
            _, end, zone = code.region_at(code.starts[index])
            stop = max(index + 1, min(tokens.stop, code.tokens_between(0, end).stop))
            if zone == Zone.STRING:
                yield from filter(None, (range(index, stop), range(index + 1, stop - 1)))
            else:
                words = [i for i in range(index, stop) if code.tokens[i][0].isalnum()]
                if words:
                    yield range(words[0], words[-1] + 1)
                    yield range(words[0], words[-1] + 1 + (code.token(words[-1] + 1) == "."))
            index = stop


def declares(code: Code, index: int) -> bool:
    """Whether the name here looks as if it is being declared."""
    token, previous, following = code.tokens[index], code.token(index - 1), code.token(index + 1)
    if code.zones[index] or not is_name(token) or token in KEYWORDS:
        return False
    first_on_line = not index or "\n" in code.text[code.ends[index - 1] : code.starts[index]]
    if following == ":=" or (first_on_line and following == "=" and code.comment_marker == "#"):
        return True
    if first_on_line:
        return False
    if previous in DECLARERS or (previous == "for" and following == "in"):
        return True
    typed = (is_name(previous) and previous not in CONTROL) or previous in (">", "]")
    pointer = previous in "*&" and is_name(code.token(index - 2)) and following in ("=", ",")
    return (typed or pointer) and following in ("=", ";", ",", ")", "(", ":", "{")
