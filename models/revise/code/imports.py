"""Read, add and drop a file's imports, by the language's `imports` patterns."""

import re
from collections.abc import Collection
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from models.revise.code.cuts import without_lines
from models.revise.code.literals import holes_in
from models.revise.code.scopes import word_starts
from models.revise.code.source import Code, per_text
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone


class Item(NamedTuple):
    name: str
    start: int
    end: int


class Statement(NamedTuple):
    lines: range
    head: str
    """What stands before the items."""
    items: tuple[Item, ...]


@per_text
def imports_of(code: Code) -> list[Statement]:
    """The top-level ones."""
    rules = code.language.imports
    if rules is None:
        return []
    statements = []
    for found in re.finditer(rules.statement, code.text, re.M):
        if code.region_at(found.start()).zone:
            continue
        items = tuple(
            Item(item[item.lastindex or 0], *item.span())
            for item in re.compile(rules.item).finditer(code.text, *found.span("items"))
            if code.region_at(item.start()).zone != Zone.COMMENT
        )
        lines = range(code.line_at(found.start()), code.line_at(found.end() - 1) + 1)
        statements.append(Statement(lines, code.text[found.start() : found.start("items")], items))
    return statements


@per_text
def imported_names(code: Code) -> frozenset[str]:
    return frozenset(item.name for statement in imports_of(code) for item in statement.items)


def is_imported(code: Code, name: str) -> bool:
    return name in imported_names(code)


def is_used(code: Code, name: str) -> bool:
    """Whether anything but the imports mentions the name.

    Comments and strings count, as a doc link or a quoted annotation needs the import too. They
    do not where an unused import is an error.
    """
    own = {line for statement in imports_of(code) for line in statement.lines}
    for start in word_starts(code.text, name):
        member = code.text.endswith(".", 0, start) and not code.text.endswith("..", 0, start)
        if member or code.line_at(start) in own:
            continue
        region = code.region_at(start)
        if not region.zone or any(a <= start < b for a, b in holes_in(code, region)):
            return True
        before = code.text[max(region.start, start - 60) : start]
        if not code.language.names.must_use and re.search(r"""[{\["'<]$|@\w+ $|\{.*""", before):
            return True
    return False


def without_imports(code: Code, statement: Statement, names: Collection[str]) -> list[Splice]:
    items = statement.items
    kept = [item for item in items if item.name not in names]
    if not kept:
        return [without_lines(code, statement.lines)]
    splices = []
    for index, item in enumerate(items):
        if item in kept:
            continue
        line = code.line_at(item.start)
        if code.lines[line].strip(" \t,") == code.text[item.start : item.end]:
            splices.append(code.replace_lines(range(line, line + 1)))
        elif item.start < kept[-1].start:
            gap = re.compile(r",\s*").match(code.text, item.end)
            splices.append(Splice(item.start, gap.end() if gap else item.end))
        elif "{" in code.text[items[index - 1].end : item.start]:
            splices.append(Splice(items[index - 1].end, code.text.index("}", item.end) + 1))
            break
        else:
            splices.append(Splice(items[index - 1].end, item.end))
    return splices


def known_import(code: Code, name: str) -> str | None:
    """The statement that the language's data gives for the name."""
    if (rules := code.language.imports) is None:
        return None
    return next((t.replace("{}", name) for t, names in rules.known.items() if name in names), None)


def with_name(code: Code, name: str) -> Splice | None:
    """Import the name, if it is known from where."""
    if (rules := code.language.imports) is None:
        return None
    if statement := known_import(code, name):
        return with_import(code, statement)
    for family in (pattern for pattern in rules.siblings if re.fullmatch(pattern, name)):
        for each in imports_of(code):
            if sibling := next((i for i in each.items if re.fullmatch(family, i.name)), None):
                if "{" in code.lines[each.lines.start]:
                    return _with_item(code, each, name)
                return with_import(code, code.lines[each.lines.start].replace(sibling.name, name))
    return None


def _with_item(code: Code, statement: Statement, text: str) -> Splice:
    """In order, among the statement's first run of items."""
    items = list(statement.items)
    lines = [code.line_at(item.start) for item in items]
    run = next((n for n in range(1, len(items)) if lines[n] > lines[n - 1] + 1), len(items))
    later = next((item for item in items[:run] if code.text[item.start : item.end] > text), None)
    beside = later or items[run - 1]
    line = code.line_at(beside.start)
    own = code.text[beside.start : beside.end]
    if code.lines[line].strip(" \t,") != own:
        joint = ", "
    else:
        joint = ("," if "," in code.lines[lines[0]] else "") + "\n" + code.indent(line)
    if later:
        return Splice(later.start, later.start, text + joint)
    return Splice(beside.end, beside.end, joint + text)


def with_import(code: Code, text: str, among: list[Statement] | None = None) -> Splice | None:
    """Add an import statement where the file's own order puts it."""
    if (rules := code.language.imports) is None:
        return None
    statements = imports_of(code) if among is None else among
    new = re.match(rules.statement, text)
    for each in statements if new else ():
        same_source = new and each.head == text[: new.start("items")]
        if new and same_source and each.items and re.match(rules.lists, code.lines[each.lines[0]]):
            return _with_item(code, each, new["items"].strip())
    if not statements:
        found = re.search(rules.after, code.text, re.M)
        line = code.line_at(found.end() - 1) + 1 if found and found.end() else 0
        blanks = next((n for n in range(rules.gap) if not code.is_blank(line + n)), rules.gap)
        return code.insert_lines(line, [""] * bool(line) + [text] + [""] * (rules.gap - blanks))
    # Its group is the run of statements around the one that starts most like it.
    heads = [code.lines[each.lines.start] for each in statements]
    shared = [text[: Prefix.similarity(head, text)] for head in heads]
    first = max(range(len(heads)), key=lambda n: len(re.sub(r"\w*$", "", shared[n])))
    while heads[first] < text:
        stop = statements[first].lines.stop
        if first + 1 == len(heads) or statements[first + 1].lines.start > stop:
            return code.insert_lines(stop, [text])
        if heads[first + 1].split()[0] != text.split()[0]:
            return code.insert_lines(stop, [text])
        first += 1
    lines = statements[first].lines
    return code.insert_lines(lines.stop if "__future__" in heads[first] else lines.start, [text])
