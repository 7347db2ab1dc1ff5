"""Applying a model's replacements: all of them, or none."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from models.revise.code.endings import normalised, restored
from models.revise.code.source import Code
from models.revise.code.splices import Splice, apply, overlap
from models.revise.llm.reading.indentation import reindented
from models.revise.llm.reading.verdict import Replacement
from models.revise.request import Request

MAX_REPLACEMENTS = 100
_MAX_MISCOUNT = 3


class Misfit(Exception):
    """The replacements do not fit the files. The message quotes none of the model's words."""


def revised_files(request: Request, replacements: Sequence[Replacement]) -> dict[str, str]:
    """Each file that they name, whole and with its own line endings."""
    if not replacements:
        raise Misfit("the answer holds no edit")
    if len(replacements) > MAX_REPLACEMENTS:
        raise Misfit(f"the answer holds over {MAX_REPLACEMENTS} edits")
    by_path: dict[str, list[tuple[int, Replacement]]] = defaultdict(list)
    for number, replacement in enumerate(replacements, 1):
        by_path[_path(request, replacement.path, number)].append((number, replacement))
    return {
        path: _revised(path, request.source if path == request.path else request.files[path], own)
        for path, own in by_path.items()
    }


def _path(request: Request, written: str | None, number: int) -> str:
    for path in (written, re.sub(r"^(\.?/|[ab]/)", "", written)) if written else (request.path,):
        if path == request.path or path in request.files:
            return path
    if request.path.endswith(f"/{written}"):
        return request.path
    raise Misfit(f"edit {number} is in a file that is not part of this change")


def _revised(path: str, source: str, replacements: list[tuple[int, Replacement]]) -> str:
    # Editors show an empty line after the last line feed, and a model may replace it to append.
    code = Code(path, normalised(source) + "\n")
    splices = list(dict.fromkeys(_splice(code, each, number) for number, each in replacements))
    if overlap(splices):
        raise Misfit("two of the edits overlap")
    text = apply(code.text, splices)
    return restored(source, normalised(text.removesuffix("\n")))


def _splice(code: Code, replacement: Replacement, number: int) -> Splice:
    old, new = (text.replace("\r\n", "\n") for text in (replacement.old, replacement.new))
    old, new = old.removeprefix("\ufeff"), new.removeprefix("\ufeff")
    if re.search("[\ud800-\udfff]", new):
        raise Misfit(f"edit {number} holds damaged text")
    line = None if replacement.line is None else replacement.line - 1
    if not old:
        if line is None or not 0 <= line < len(code.lines):
            raise Misfit(f"edit {number} does not say where it goes")
        return code.insert_lines(line, _lines(new))
    nearest = None
    for read in (_as_lines, _as_loose_lines, _as_fragment):
        # The two nearest places are enough to tell whether the text is ambiguous.
        places = list(islice(read(code, old, new, line or 0), 2))
        if places and code.line_at(places[0].start) == line:
            return _meant(code, places, line, number)
        nearest = nearest or places
    if not nearest:
        raise Misfit(f"the old text of edit {number} is not in the file")
    return _meant(code, nearest, line, number)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _runs(lines: list[str], wanted: list[str], near: int) -> Iterator[range]:
    starts = (index for index, line in enumerate(lines) if line == wanted[0])
    for start in sorted(starts, key=lambda index: abs(index - near)):
        if lines[start : start + len(wanted)] == wanted:
            yield range(start, start + len(wanted))


def _as_lines(code: Code, old: str, new: str, near: int) -> Iterator[Splice]:
    return (code.replace_lines(run, _lines(new)) for run in _runs(code.lines, _lines(old), near))


def _as_fragment(code: Code, old: str, new: str, near: int) -> Iterator[Splice]:
    """Part of a line, but never part of a word."""
    if old.endswith("\n") and not new.endswith("\n"):
        new += "\n"
    edges = (
        r"(?<!\w)" if re.match(r"\w", old) else "",
        r"(?!\w)" if re.match(r"\w", old[-1]) else "",
    )
    starts = (found.start() for found in re.finditer(re.escape(old).join(edges), code.text))
    for start in sorted(starts, key=lambda offset: abs(code.line_at(offset) - near)):
        yield Splice(start, start + len(old), new)


def _as_loose_lines(code: Code, old: str, new: str, near: int) -> Iterator[Splice]:
    """The same lines but for the white space around them, which models often miscopy."""
    written, fresh = _lines(old), _lines(new)
    filled = [index for index, line in enumerate(written) if line.strip()]
    stripped = [line.strip() for line in code.lines]
    for run in _runs(stripped, [line.strip() for line in written], near) if filled else ():
        pairs = [(run[index], index) for index in filled]
        moved = reindented([*written, *fresh], code.lines, pairs, pairs[0])
        yield code.replace_lines(run, moved[len(written) :])


def _meant(code: Code, places: list[Splice], line: int | None, number: int) -> Splice:
    """`line` settles a text that occurs twice, even if the model miscounted a little."""
    if len(places) == 1:
        return places[0]
    if line is not None:
        first, second = (abs(code.line_at(each.start) - line) for each in places)
        if first < second and first <= _MAX_MISCOUNT:
            return places[0]
    raise Misfit(f"the old text of edit {number} occurs twice, and not just once at its line")
