"""Telling "..." that stands for code that was not written from "..." that is code."""

import re

from models.revise.checks.revision import Hunk, Revision
from models.revise.code.placeholders import is_elision

_DOTS = re.compile(r"(?:/\*\s*)?(?:\.\.\.|[…⋮⋯])(?:\s*\*/)?")
_ALONE = re.compile(rf"(?:^|[(\[{{<,;=:>])\s*{_DOTS.pattern}\s*(?:[)\]}}>,;]|$|//|#)")
_MAX_LINE_CHARACTERS = 2000
_FEWEST_HIDDEN_WORDS = 3
_ANCHOR_CHARACTERS = 8


def elides_nothing(revision: Revision) -> str | None:
    for hunk in revision.hunks:
        if any(_elides(revision, hunk, index) for index in hunk.new):
            return "the revision abbreviates, with `...` or the like, what it should write out"
    return None


def _elides(revision: Revision, hunk: Hunk, index: int) -> bool:
    code = revision.after
    line = code.lines[index][:_MAX_LINE_CHARACTERS]
    dotted, placeholder = _DOTS.search(line) is not None, is_elision(line)
    if not (dotted or placeholder) or re.search(code.language.checks.ellipsis, line):
        return False
    if line.strip() in map(str.strip, revision.removed_text.split("\n")):
        return False
    replaced = " ".join(word for old in hunk.old for word in revision.before.lines[old].split())
    if placeholder:
        if line.strip() == "..." and (code.language.prose or code.language.name == "python"):
            return replaced not in ("", "pass")  # Otherwise it is a stub's body, or a sample's.
        # A real comment may also begin with "the rest of".
        return dotted or len(hunk.new) < len(hunk.old)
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
