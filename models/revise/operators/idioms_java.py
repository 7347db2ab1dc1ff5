"""The idioms that move a qualifier into an import, or hand on a caught exception."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from models.revise.code.imports import imports_of, known_import, with_import
from models.revise.code.names import is_whole_file
from models.revise.code.patterns import nodes_on
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.languages.schema import Idiom

_STATIC_MEMBER = re.compile(
    r"(?<![\w.@])(?P<owner>(?:[A-Z]\w*[a-z]\w*\.)+)(?P<name>[a-z]\w*(?=\()|[A-Z][A-Z\d_]+\b)"
)
_FULL_NAME = re.compile(r"(?<![\w.])(?P<owner>(?:[a-z][a-z\d_]*\.){2,})(?P<name>[A-Z]\w*[a-z]\w*)")
_REPORTS = re.compile(r"throw new \w+\(|(?i:\w*log\w*)\.(?:trace|debug|info|warn|error)\(")


def _qualified(code: Code, pattern: re.Pattern[str], lines: range) -> Iterator[re.Match[str]]:
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    for found in pattern.finditer(code.skeleton, start, end):
        if not code.lines[code.line_at(found.start())].startswith(("import ", "package ")):
            yield found


def _imported(code: Code, found: re.Match[str], statement: str | None) -> Iterator[list[Splice]]:
    """Unless the bare name already means something else."""
    cut, name = Splice(*found.span("owner")), found["name"]
    taken = re.search(rf"(?m)(?<![\w.]){name}\b|^import .*\.{name};", code.skeleton)
    if statement in code.lines or not is_whole_file(code):
        yield [cut]
    elif statement and not taken and (added := with_import(code, statement)):
        yield [cut, added]


def import_statically(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    for found in _qualified(code, _STATIC_MEMBER, lines):
        outer = found["owner"].partition(".")[0]
        heads = (code.lines[each.lines.start] for each in imports_of(code))
        source = next((h for h in heads if h.endswith(f".{outer};")), known_import(code, outer))
        package = source and source.split()[-1].removesuffix(f"{outer};")
        yield from _imported(code, found, package and f"import static {package}{found[0]};")


def import_by_name(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    for found in _qualified(code, _FULL_NAME, lines):
        yield from _imported(code, found, f"import {found[0]};")


def pass_exception(code: Code, lines: range, _: Idiom) -> Iterator[list[Splice]]:
    """A log line or a new exception in a `catch` gets the caught one as its last argument."""
    clauses = [node for node in nodes_on(code, lines) if node.type == "catch_clause"]
    for clause in clauses[-1:]:
        caught = re.match(r"catch ?\([^)]*?(\w+)\s*\)", code.spelling(clause))
        body = clause.child_by_field_name("body")
        reports = (
            [n for n in body.named_children if _REPORTS.match(code.spelling(n))] if body else []
        )
        pointed = [n for n in reports if code.line_at(n.start_byte) in lines] or reports
        if caught and len(pointed) == 1:
            yield from _with_argument(code, pointed[0], caught[1])


def _with_argument(code: Code, statement: Node, name: str) -> Iterator[list[Splice]]:
    arguments = statement.named_children[0].child_by_field_name("arguments")
    if arguments and name not in map(code.spelling, arguments.named_children):
        end = arguments.named_children[-1].end_byte if arguments.named_children else 0
        at = end or arguments.end_byte - 1
        yield [Splice(at, at, f", {name}" if end else name)]
