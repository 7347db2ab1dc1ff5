"""Lines that the reviewer wrote out, put in the place of the lines that they restate."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, LCSseq

from models.revise.code.source import TOKEN, Code
from models.revise.operators.edit import Edit

_ELISION = re.compile(r"\s*(?://|#|/\*)?\s*(?:\.{2,5}|…|\[\.\.\.\]|<.*>)\s*(?:\*/)?\s*")
_MAX_LINES = 40
_SUMMARY = "uses the code from the comment"


def _depth(text: str) -> tuple[int, ...]:
    return tuple(text.count(a) - text.count(b) for a, b in ("()", "[]", "{}"))


def indented(code: Code, lines: Sequence[str], at: int) -> list[str]:
    """The lines at the indentation of line `at`, with the file's own step for deeper ones."""
    base = code.indent(at)
    lines = textwrap.dedent("\n".join(line.expandtabs(4).rstrip() for line in lines)).split("\n")
    widths = [len(line) - len(line.lstrip()) for line in lines]
    steps = sorted(
        {w for w, line in zip(widths, lines, strict=True) if w and line.strip()[0] != "*"}
    )
    unit, step = _step(code), steps[0] if steps else 1
    result = []
    for line, width in zip(lines, widths, strict=True):
        levels, spare = divmod(width, step) if steps else (0, width)
        shift = levels - widths[0] // step
        margin = base + unit * shift if shift >= 0 else base[: shift * len(unit)]
        result.append(margin + " " * spare + line.lstrip() if line else "")
    return result


def _step(code: Code) -> str:
    margins = [code.indent(n) for n in code.context if not code.is_blank(n)]
    if sum(m.startswith("\t") for m in margins) * 2 > sum(map(bool, margins)):
        return "\t"
    rises = [len(b) - len(a) for a, b in itertools.pairwise(margins) if len(b) > len(a) + 1]
    return " " * (max(set(rises), key=lambda n: (rises.count(n), -n)) if rises else 4)


def rewritten(code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    lines = offered.strip("\n").split("\n")
    if all(line[:1] in "+- @" for line in lines) and {"+", "-"} <= {line[:1] for line in lines}:
        lines = [line[1:] for line in lines if line[:1] not in ("-", "@")]
    while lines and _ELISION.fullmatch(lines[-1]):
        lines.pop()
    while lines and _ELISION.fullmatch(lines[0]):
        del lines[0]
    if not lines or len(lines) > _MAX_LINES or len(code.commented) > _MAX_LINES:
        return
    if any(_ELISION.fullmatch(line) and "<" not in line for line in lines):
        return
    new, depth = TOKEN.findall("\n".join(lines)), _depth("\n".join(lines))
    for rank, (fit, span) in enumerate(
        sorted(_spans(code, new, depth, len(lines)), key=lambda s: -s[0])[:2]
    ):
        old = [code.tokens[i] for i in code.tokens_on(span)]
        same_ends = [
            TOKEN.findall(code.lines[n]) == TOKEN.findall(lines[k])
            for n, k in ((span[0], 0), (span[-1], -1))
        ]
        more = {"fit": fit, "rank": rank, "head": 2 * same_ends[0] + (old[0] == new[0])}
        more |= {
            "tail": 2 * same_ends[1] + (old[-1] == new[-1]),
            "shared": LCSseq.similarity(old, new),
        }
        if old == new and rank:
            return
        splice = code.replace_lines(span, indented(code, lines, span.start))
        yield Edit([splice], "lines", _SUMMARY, facts | more)
        if old == new:
            return


def _spans(
    code: Code, new: list[str], depth: tuple[int, ...], size: int
) -> Iterator[tuple[float, range]]:
    reach = min(size + 2, 12)
    first = max(code.context.start, code.commented.start - reach)
    last = min(code.context.stop, code.commented.stop + reach + 4)
    rows = {n: code.tokens[(on := code.tokens_on(n)).start : on.stop] for n in range(first, last)}
    words = [token for token in new if token[0].isalnum()]
    for start in (n for n in range(first, code.commented.stop) if rows[n]):
        old: list[str] = []
        for end in range(start, min(last, start + 2 * size + 8)):
            old += rows[end]
            if end < code.commented.start or not rows[end] or _depth("".join(old)) != depth:
                continue
            by_words = Indel.normalized_similarity([t for t in old if t[0].isalnum()], words)
            exact = 0.05 * (range(start, end + 1) == code.commented)
            yield (
                (Indel.normalized_similarity(old, new) + by_words) / 2 + exact,
                range(start, end + 1),
            )


def in_place_of_all(code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    """For "replace this line with", where the two need have nothing in common."""
    lines, old = offered.split("\n"), [code.lines[n] for n in code.commented]
    if not "".join(old).strip() or _depth(offered) != _depth("\n".join(old)):
        return
    if not any(map(_ELISION.fullmatch, lines)) and not code.is_comment(code.commented[0]):
        splice = code.replace_lines(code.commented, indented(code, lines, code.commented[0]))
        yield Edit([splice], "lines", _SUMMARY, facts | {"all": 1})
