"""White space and punctuation."""

import re
from collections.abc import Iterator

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.layout import indent_unit
from models.revise.literal.remark import Remark
from models.revise.literal.shapes import body_of, prose_spans

BLANK_LINE = r"(?:blank|empty|new|extra) ?lines?|line ?breaks?"
PUNCTUATION = {
    "semicolon": ";",
    "semi-colon": ";",
    "semi": ";",
    "comma": ",",
    "period": ".",
    "full stop": ".",
    "dot": ".",
}
_MISSING_SPACE = re.compile(
    r"(?<=\bif)(?=\()|(?<=\bfor)(?=\()|(?<=\bwhile)(?=\()|(?<=\bswitch)(?=\()|(?<=\bcatch)(?=\()"
    r"|(?<=\))(?=\{)|(?<=,)(?=[^\s)\]])|(?<=\})(?=else|catch)|(?<=\belse)(?=\{)"
)
_SPACED_OPERATORS = frozenset(
    ("=", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", ":=", "===", "=>", "+")
)


def _in_lines(code: Code, pattern: str, text: str = "") -> list[Splice]:
    start, end = code.commented_offsets
    return [
        Splice(*found.span(), text)
        for found in re.compile(pattern, re.M).finditer(code.text, start, end)
    ]


def trailing_spaces(code: Code) -> list[Splice]:
    return _in_lines(code, r"(?<![ \t])[ \t]++$")


def extra_spaces(code: Code) -> list[Splice]:
    doubled = _in_lines(code, r"(?<=\S) {2,}+(?=[^\s#/])", " ")
    padding = _in_lines(code, r"(?<=\S) ++(?=[,;)])|(?<=\() ++(?=\S)")
    return doubled or [s for s in padding if code.region_at(s.start)[2] != Zone.STRING]


def spaces_at(code: Code, span: range, where: str, text: str) -> list[Splice]:
    """Make the gap before, after or around these tokens hold `text`."""
    gaps = [span.start - 1] * (where != "after") + [span.stop - 1] * (where != "before")
    found = [
        Splice(code.ends[i], code.starts[i + 1], text)
        for i in gaps
        if 0 <= i < len(code.tokens) - 1
    ]
    return [
        s
        for s in found
        if "\n" not in (gap := code.text[s.start : s.end]) and bool(gap) != bool(text)
    ]


def missing_spaces(code: Code) -> list[Splice]:
    found = [
        s for s in _in_lines(code, _MISSING_SPACE.pattern, " ") if not code.region_at(s.start)[2]
    ]
    for index in code.tokens_on(code.commented):
        opens_comment = (
            code.tokens[index] == code.comment_marker
            and code.region_at(code.starts[index])[0] == code.starts[index]
        )
        if opens_comment and code.token(index + 1)[:1].isalnum():
            found += spaces_at(code, range(index, index + 1), "after", " ")
        elif (
            code.tokens[index] in _SPACED_OPERATORS
            and not code.zones[index]
            and not _is_keyword_argument(code, index)
        ):
            found += spaces_at(code, range(index, index + 1), "around", " ")
    return found


def _is_keyword_argument(code: Code, index: int) -> bool:
    return (
        code.language == "python"
        and code.tokens[index] == "="
        and code.token(index - 2) in ("(", ",")
    )


def blank_lines(code: Code, where: str) -> list[range]:
    """The blank lines that "remove the blank line" may mean, as separate choices."""
    first, stop = code.commented.start, code.commented.stop
    above = [range(first - 1, first)] * code.is_blank(first - 1)
    below = [range(stop, stop + 1)] * code.is_blank(stop)
    runs: list[range] = []
    for line in filter(code.is_blank, code.commented):
        start = runs.pop().start if runs and runs[-1].stop == line else line
        runs.append(range(start, line + 1))
    if where in ("above", "before", "below", "after"):
        return (above if where in ("above", "before") else below) or runs
    return runs or above + below


def ended_with(code: Code, line: int, mark: str) -> list[Splice]:
    """Add the missing `;`, `,` or `.` to the line."""
    if mark == ".":
        spans = [
            s for s in prose_spans(code, range(line, line + 1)) if code.tokens[s[-1]] not in "\"'"
        ]
        last = spans[-1][-1] if spans else None
    else:
        body = body_of(code, range(line, line + 1))
        last = body[-1] if body and code.token(body.stop) != mark else None
    return [] if last is None or code.tokens[last] == mark else [code.after(last, mark)]


def _whitespace(code: Code, remark: Remark) -> Iterator[tuple[bool, list[Splice]]]:
    if remark.says(BLANK_LINE + r"|white ?space|spac(?:e|ing)"):
        cue = remark.says(BLANK_LINE)
        for lines in blank_lines(code, "")[:4]:
            yield cue, [code.replace_lines(lines[:1])]
        for line in (code.commented.start, code.commented.stop) if code.pointed else ():
            if not code.is_blank(line) and not code.is_blank(line - 1):
                yield cue, [code.insert_lines(line, [""])]
    if remark.says(r"spac(?:e|ing)|format|style|\bws\b|trailing"):
        yield remark.says("trailing|white"), trailing_spaces(code)
        yield remark.says("extra|remove|double|no "), extra_spaces(code)
        yield remark.says("missing|add|need|after|before|around"), missing_spaces(code)
    if remark.says(r"\btabs?\b"):
        yield True, retabbed(code, to_tabs=False)


def retabbed(code: Code, *, to_tabs: bool) -> list[Splice]:
    others = [len(code.indent(n)) for n in code.context if code.indent(n).startswith("  ")]
    unit = indent_unit(code)
    width = len(unit) if unit != "\t" else min([*others, 4])
    splices = []
    for line in code.commented:
        spaces = code.indent(line).expandtabs(width)
        new = spaces.replace(" " * width, "\t") if to_tabs else spaces
        if new != code.indent(line):
            splices.append(
                Splice(code.offsets[line], code.offsets[line] + len(code.indent(line)), new)
            )
    return splices


def _punctuation(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    of_spaces = remark.says(r"spaces? (?:before|after|around)")
    for name, mark in () if of_spaces else PUNCTUATION.items():
        if not remark.says(rf"\b{name}s?\b") and not (
            remark.says("missing|end") and any(s.text == mark for s in remark.snippets)
        ):
            continue
        added = [splices for line in code.commented if (splices := ended_with(code, line, mark))]
        yield from added if len(added) <= 4 else ()
        ends = [tokens[-1] for line in code.commented if (tokens := code.tokens_on(line))]
        ends += [
            i - 1 for i in code.tokens_on(code.commented) if code.tokens[i] == '"' and mark == "."
        ]
        yield from [[code.replace(i, "")] for i in ends if code.token(i) == mark][:4]
    if remark.says(r"capital|upper ?case|lower ?case"):
        starts = {span.start for span in prose_spans(code, code.commented)}
        for index in sorted(i for i in starts if code.tokens[i].isalpha())[:4]:
            yield [code.replace(index, code.tokens[index][0].swapcase() + code.tokens[index][1:])]
    for old, new, cue in (('"', "'", r"single[ -]quot"), ("'", '"', r"double[ -]quot")):
        if remark.says(cue):
            yield requoted(code, old, new) or requoted(code, new, old)


def requoted(code: Code, old: str, new: str) -> list[Splice]:
    start, end = code.commented_offsets
    strings = [(a, b) for a, b, zone in code.regions if zone == Zone.STRING and start <= a < end]
    plain = [
        (a, b)
        for a, b in strings
        if code.text[a] == old and not re.search(rf"[{new}\\$]|#\{{", code.text[a:b])
    ]
    return [Splice(a, b, new + code.text[a + 1 : b - 1] + new) for a, b in plain]


def spacing_edits(code: Code, remark: Remark) -> Iterator[Edit]:
    for cue, splices in _whitespace(code, remark):
        yield edit("spacing", splices, cue=cue)
    marks = list(_punctuation(code, remark))
    for splices in marks:
        yield edit("punctuation", splices, cue=1, sites=len(marks))
