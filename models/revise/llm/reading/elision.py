"""Telling "..." that stands for code the model did not write from "..." that is code."""

import re

from models.revise.code.endings import normalised
from models.revise.code.source import Code
from models.revise.line_edits import Edit, edits_between
from models.revise.llm.reading.pairing import is_elision

_DOTS = re.compile(r"(?:/\*\s*)?(?:\.\.\.|[…⋮⋯])(?:\s*\*/)?")
_ALONE = re.compile(rf"(?:^|[(\[{{<,;=:>])\s*{_DOTS.pattern}\s*(?:[)\]}}>,;]|$|//|#)")
_MAX_LINE_CHARACTERS = 2000
_FEWEST_HIDDEN_WORDS = 3
_ANCHOR_CHARACTERS = 8
_VARIADIC = r"catch\s*\(\s*\.\.\.|#\s*define\b|\w[\s*&]+\w*\s*,\s*\.\.\.\s*\)"
# Where a language has a use of its own for three dots with nothing beside them.
_SYNTAX = {
    "c": _VARIADIC,
    "cpp": _VARIADIC + r"|template\s*<",
    "go": r"\[\.\.\.\]",
    "lua": r"\.\.\.",
    "php": r"[=(,]\s*[\w$>:-]+\(\.\.\.\)\s*[,)]",
    "python": r"\w\[[^()]*\.\.\.|\b(Field|Query|Path|Body|Header|Form|File|Argument|Option)\(\.\.\."
    r"|\bdef\b.*:\s*\.\.\.\s*$",
    "robot": r"^\s*\.\.\.",
    "ruby": r"\bdef\b",
    "yaml": r"^\.\.\.\s*$",
}


def elides(path: str, source: str, revised: str) -> bool:
    before, after = Code(path, normalised(source)), Code(path, normalised(revised))
    known, shift = {line.strip() for line in before.lines}, 0
    for edit in edits_between(before.lines, after.lines):
        for index, line in enumerate(edit.new, edit.span.first - 1 + shift):
            if line.strip() not in known and _elides(after, index, edit):
                return True
        shift += len(edit.new) - len(edit.old)
    return False


def _elides(code: Code, index: int, edit: Edit) -> bool:
    replaced = " ".join(" ".join(edit.old).split())
    line = code.lines[index][:_MAX_LINE_CHARACTERS]
    syntax = _SYNTAX.get(code.language.name)
    if syntax and re.search(syntax, line):
        return False
    if is_elision(line):
        if line.strip() == "..." and code.language.name == "python":
            return replaced not in ("", "pass")  # Otherwise it is a stub's body.
        # A real comment may also begin with "the rest of".
        return bool(_DOTS.search(line)) or len(edit.new) < len(edit.old)
    for dots in _DOTS.finditer(line):
        if _hides_text(line[: dots.start()], line[dots.end() :], replaced):
            return True
    return any(
        not code.region_at(code.offsets[index] + alone.start()).zone
        and "".join(alone[0].split()) not in replaced.replace(" ", "")
        for alone in _ALONE.finditer(line)
    )


def _hides_text(head: str, tail: str, replaced: str) -> bool:
    """Whether the replaced text had several words where the new line has its dots."""
    head, tail = (
        " ".join(head.split())[-_ANCHOR_CHARACTERS:],
        " ".join(tail.split())[:_ANCHOR_CHARACTERS],
    )
    start = replaced.find(head) if head else 0
    end = replaced.find(tail, start + len(head)) if tail else len(replaced)
    hidden = replaced[start + len(head) : end] if min(start, end) >= 0 else ""
    return not _DOTS.search(hidden) and len(re.findall(r"\w+", hidden)) >= _FEWEST_HIDDEN_WORDS
