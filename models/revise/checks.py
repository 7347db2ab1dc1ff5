"""Never damage code: keep the file's line endings, and refuse a revision that breaks it."""

import ast
import json
import re
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache

from models.revise.lines import changed_span, split_lines, without_ending
from models.revise.literal.scopes import Bindings
from models.revise.literal.words import KEYWORDS, NAME
from models.revise.syntax import language_of, parse, parses_no_worse

_BYTE_ORDER_MARK = "\ufeff"
_MAX_NAMES = 20


def normalised(source: str) -> str:
    """With line feeds only, a final one, and no byte order mark. Edits are made on this."""
    text = source.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else text + "\n"


def restored(source: str, revised: str) -> str:
    """Undo `normalised`: kept lines keep their endings, and new ones take their neighbours'."""
    old = split_lines(source.removeprefix(_BYTE_ORDER_MARK))
    endings = [line[len(without_ending(line)) :] for line in old]
    unterminated = bool(old) and not endings[-1]
    if unterminated:
        endings[-1] = endings[-2] if len(old) > 1 else "\n"
    if len(set(endings)) > 1:
        text = _with_mixed_endings(split_lines(normalised(source)), endings, split_lines(revised))
    else:
        text = revised.replace("\n", endings[0] if endings else "\n")
    mark = _BYTE_ORDER_MARK if source.startswith(_BYTE_ORDER_MARK) else ""
    return mark + (without_ending(text) if unterminated else text)


def _with_mixed_endings(old: list[str], endings: list[str], new: list[str]) -> str:
    span = changed_span(old, new)
    head, tail = span.first - 1, len(old) - span.last
    origins = list(range(head))
    matcher = SequenceMatcher(None, old[head : span.last], new[head : len(new) - tail])
    for _, i, j, k, m in matcher.get_opcodes():
        origins += [max(0, head + min(i + n, j - 1)) for n in range(m - k)]
    origins += range(span.last, len(old))
    return "".join(line[:-1] + endings[origin] for line, origin in zip(new, origins, strict=True))


def _read_python(text: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        ast.parse(text)


# tree-sitter accepts an empty or badly indented Python block, and has no grammar here for data.
_STRICT_READERS: dict[str, Callable[[str], object]] = {
    "py": _read_python,
    "json": json.loads,
    "toml": tomllib.loads,
}


@lru_cache(maxsize=4)
def _reads_strictly(extension: str, text: str) -> bool:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        _STRICT_READERS[extension](text)
        return True
    return False


def _strands_uses(language: str, source: str, revised: str) -> bool:
    """Whether a name lost its declaration and is still used, as after half a rename."""
    old, new = split_lines(source), split_lines(revised)
    span = changed_span(old, new)
    before = Counter(NAME.findall("".join(span.of(old))))
    after = Counter(NAME.findall("".join(new[span.first - 1 : len(new) - len(old) + span.last])))

    def undeclared(text: str, name: str) -> int:
        bindings = Bindings(language, text, name.lstrip("$"))
        uses = (each for each in bindings.occurrences if each.is_bare)
        return sum(bindings.scope_at(use) is None for use in uses)

    lost = [name for name in before - after if name not in KEYWORDS and name in revised]
    return any(undeclared(revised, name) > undeclared(source, name) for name in lost[:_MAX_NAMES])


def _beheads_block(source: str, revised: str) -> bool:
    """Without its `else:`, a Python block parses as the end of the one before it."""
    old, new = split_lines(source), split_lines(revised)
    span = changed_span(old, new)
    gone = span.of(old) if len(old) - len(span) == len(new) else []
    head = next((line for line in reversed(gone) if line.strip()), "")
    return re.fullmatch(r"\s*(?:else|elif .+|except\b.*|finally):\s*", head) is not None


def fault_in(path: str, source: str, revised: str, *, ordered: bool = False) -> str | None:
    """Why a revision of a normalised source must not be offered, if it must not.

    A reviewer who `ordered` a declaration removed may well have plans for its uses.
    """
    if revised == source or (revised.rstrip("\n") == source.rstrip("\n") and not ordered):
        return "the revision changes nothing"
    if revised.count("\ufffd") > source.count("\ufffd") or revised.count("\0") > source.count("\0"):
        return "the revision holds damaged text"
    extension = path.lower().rpartition(".")[2]
    strict = extension in _STRICT_READERS and _reads_strictly(extension, source)
    if (strict and not _reads_strictly(extension, revised)) or not parses_no_worse(
        path, source, revised
    ):
        return "the revision would not parse"
    language = language_of(path)
    if language == "python" and _beheads_block(source, revised):
        return "the revision would merge a block into the one before it"
    if (
        language
        and not ordered
        and not parse(language, source).has_error
        and _strands_uses(language, source, revised)
    ):
        return "the revision would leave uses of a name that it removes"
    return None
