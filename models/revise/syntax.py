"""What tree-sitter can tell about a file, or a fragment of one."""

import importlib
from functools import cache, lru_cache
from pathlib import PurePosixPath

from tree_sitter import Language, Node, Parser, Tree

from models.revise.lines import Span, changed_span, split_lines

_EXTENSIONS = {
    "c": "c h",
    "cpp": "cc cpp cxx c++ hh hpp hxx h++ ipp inl cu cuh",
    "csharp": "cs csx",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "php": "php phtml",
    "python": "py pyi pyw",
    "ruby": "rb rake gemspec ru",
    "rust": "rs",
    "tsx": "tsx",
    "typescript": "ts mts cts",
}
_BY_EXTENSION = {ext: name for name, exts in _EXTENSIONS.items() for ext in exts.split()}
_BY_FILE_NAME = {"gemfile": "ruby", "rakefile": "ruby", "vagrantfile": "ruby"}

# Where a grammar's module or function is not named after the language.
_GRAMMARS = {
    "csharp": ("c_sharp", "language"),
    "php": ("php", "language_php"),
    "php_only": ("php", "language_php_only"),
    "tsx": ("typescript", "language_tsx"),
    "typescript": ("typescript", "language_typescript"),
}

_CLASS_FRAMES = dict.fromkeys(
    ("java", "csharp", "javascript", "typescript", "php"), "class A {\n%s\n}\n"
)
_MAX_DEPTH = 200
_REPARSE_FROM = 10_000

FUNCTIONS = frozenset(
    {
        "function_definition",
        "function_declaration",
        "function_item",
        "generator_function_declaration",
        "method",
        "singleton_method",
        "method_declaration",
        "method_definition",
        "constructor_declaration",
        "local_function_statement",
    }
)


def language_of(path: str) -> str | None:
    """The language that we can parse this file as, if any."""
    name = PurePosixPath(path.lower())
    return _BY_FILE_NAME.get(name.name) or _BY_EXTENSION.get(name.suffix[1:])


def encode(source: str) -> bytes:
    return source.encode("utf-8", "surrogatepass")


@cache
def grammar(name: str) -> Language:
    module, function = _GRAMMARS.get(name, (name, "language"))
    return Language(getattr(importlib.import_module(f"tree_sitter_{module}"), function)())


def _parser(language: str, source: str) -> Parser:
    """A new one each time, as threads cannot share them."""
    return Parser(grammar("php_only" if language == "php" and "<?" not in source else language))


@lru_cache(maxsize=8)
def _tree(language: str, source: str) -> Tree:
    return _parser(language, source).parse(encode(source))


def parse(language: str, source: str) -> Node:
    return _tree(language, source).root_node


def _reparse(language: str, source: str, revised: str) -> Node:
    """Parse only what has changed, which in a long file is ten times faster."""
    if len(source) < _REPARSE_FROM:
        return parse(language, revised)
    old, new = split_lines(source), split_lines(revised)
    span = changed_span(old, new)
    start = len(encode("".join(old[: span.first - 1])))
    tail = len(encode("".join(old[span.last :])))
    data, tree = encode(revised), _tree(language, source).copy()
    ends = (len(encode(source)) - tail, len(data) - tail)
    rows = (span.first - 1, span.last, span.last + len(new) - len(old))
    tree.edit(start, *ends, *((row, 0) for row in rows))
    return _parser(language, source).parse(data, tree).root_node


def path_to(root: Node, start: int, end: int) -> tuple[Node, ...]:
    """The nodes from the root down to the smallest that holds these bytes."""
    target, path = root.descendant_for_byte_range(start, end), [root]
    while target is not None and path[-1] != target and len(path) < _MAX_DEPTH:
        path.append(path[-1].child_with_descendant(target) or target)
    return tuple(path)


def lines_of(node: Node) -> Span:
    end_row, end_column = node.end_point
    start_row, _ = node.start_point
    return Span(start_row + 1, end_row + (end_column > 0 or end_row == start_row))


def count_errors(root: Node) -> int:
    errors, pending = 0, [root]
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error]
        errors += node.is_error or (node.has_error and not broken)
        pending += broken
    return errors


def parses_no_worse(path: str, source: str, revised: str) -> bool:
    """True for a file that we have no grammar for."""
    language = language_of(path)
    if language is None:
        return True
    before = count_errors(parse(language, source))
    if before and len(source) < _REPARSE_FROM and language in _CLASS_FRAMES:
        # A method cut from its class is best judged back in one.
        frame = _CLASS_FRAMES[language]
        framed = count_errors(parse(language, frame % source))
        if framed < before:
            return count_errors(parse(language, frame % revised)) <= framed
    return count_errors(_reparse(language, source, revised)) <= before


def enclosing_span(path: str, source: str, span: Span, max_lines: int = 60) -> Span:
    """The function around `span` if it has at most `max_lines` lines, else the lines nearby.

    The result always covers `span`. A source of at most `max_lines` lines is returned whole,
    unless `span` lies in one of its functions.
    """
    lines = split_lines(source)
    language = language_of(path)
    if language is not None and 1 <= span.first <= len(lines):
        line = lines[span.first - 1]
        start = len(encode("".join(lines[: span.first - 1]))) + len(line) - len(line.lstrip(" \t"))
        for outer in reversed(path_to(parse(language, source), start, start + 1)):
            around = lines_of(outer)
            if outer.type in FUNCTIONS and around.covers(span) and len(around) <= max_lines:
                return around
    spare = max(0, max_lines - len(span))
    first = max(1, min(span.first - spare // 2, len(lines) - len(span) - spare + 1))
    return Span(first, max(span.last, min(len(lines), first + len(span) + spare - 1)))
