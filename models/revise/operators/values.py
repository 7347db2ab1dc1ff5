"""New values: a copyright's year, a version, a number, or what a key is set to."""

import re
from collections.abc import Iterator

from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.operators.edit import Edit
from models.revise.operators.substitute import written

_YEARS = re.compile(r"(?<![\w.])((?:19|20)\d\d)(?:( ?[-–,] ?)((?:19|20)\d\d|\d\d(?!\d)))*(?![\w])")
_NOTICE = re.compile(r"(?i)copyright|\(c\)|©")
_NUMBER = re.compile(r"(?:(?<![\w.])|(?<=[@\s]v))(?:0x[\da-fA-F]+|\d+(?:\.\d+)*)(?![\w]|\.\d)")
_SETTING = re.compile(
    r"""\s*+(?:-\s+)?(?:return\s+|<(?P<tag>[\w.-]+)>|(?P<key>[^=(){}]*?[\w\]"'}?])\s*(?::=|=|:(?!:))\s*)"""
    r"""(?P<value>[^\s=].*?)(?(tag)</(?P=tag)>)[,;]?(?:\s+(?://|\#|/\*).*)?\s*$"""
)
_SHAPES = {
    "number": re.compile(r"[-+]?v?\d[\w.]*"),
    "truth": re.compile(r"(?i)true|false|yes|no|on|off|null|none|nil|nullptr"),
    "text": re.compile(r"""(["']).*\1"""),
    "empty": re.compile(r"\{\}|\[\]|\(\)|(?:dict|list|tuple)\(\)"),
    "constant": re.compile(r"(?:\w+(?:\.|::))*[A-Z][A-Z\d_]+"),
    "name": re.compile(r"\w+"),
}
_MAX_LINE = 400


def new_number(code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    """`offered` is a bare number, version, year or range of years."""
    start, end = code.commented_offsets
    if notices := [n for n in code.commented if _NOTICE.search(code.lines[n])]:
        if len(notices) == 1 and _YEARS.fullmatch(offered):
            yield from _new_year(code, notices[0], offered, facts)
        return
    offered = offered.removeprefix("v") if re.search(r"\bv\d", code.text[start:end]) else offered
    numbers = list(_NUMBER.finditer(code.text, start, end)) if _NUMBER.fullmatch(offered) else []
    if any(number[0] == offered for number in numbers):
        return
    alike = [each for each in numbers if each[0].count(".") == offered.count(".")] or numbers
    values = dict.fromkeys(each[0] for each in alike)
    for value in values if len(values) <= 2 else ():
        splices = [Splice(*each.span(), offered) for each in alike if each[0] == value]
        more = {
            "choices": len(values),
            "version": offered.count("."),
            "alike": alike is not numbers,
        }
        more["places"] = len(splices)
        yield from written(code, splices, "number", "changes the number", facts | more)


def _new_year(code: Code, line: int, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    years = _YEARS.search(code.text, code.offsets[line], code.offsets[line + 1])
    if years is None or years[0].endswith(offered) or years[0] == offered:
        return
    if offered.isdigit() and offered <= years[1]:
        return
    options = [Splice(*years.span(), re.sub(" ?([-–]) ?", r"\1", offered))]
    if offered.isdigit() and offered[2:] > years[0][-2:]:
        extended = Splice(years.end(), years.end(), f"-{offered}")
        options.append(Splice(*years.span(3), offered) if years[3] else extended)
    # A notice in a new file takes the year. One in an old file extends its range.
    new_notice = code.changed is not None and any(line in lines for lines in code.changed)
    for keeps_first, splice in enumerate(options):
        if years[3] and len(options) > 1 and not keeps_first:
            continue  # The first year of a range is a legal statement.
        more = {"keeps_first": keeps_first, "new_notice": new_notice, "range": bool(years[3])}
        yield Edit([splice], "year", "updates the year", facts | more)


def shape_of(value: str) -> str:
    """What sort of value it looks like."""
    return next((name for name, looks in _SHAPES.items() if looks.fullmatch(value)), "other")


def is_sibling(value: str, offered: str) -> bool:
    """As `debian-12` is of `debian-stable`."""
    stems = [re.fullmatch(r"([a-z]{3,})-[\w.]+", each) for each in (value, offered)]
    return all(stems) and len({stem[1] for stem in stems if stem}) == 1


def setting_on(code: Code, line: int) -> re.Match[str] | None:
    """The groups `key` and `value`, where the line is `key = value`, `key: value` or the like."""
    if len(code.lines[line]) > _MAX_LINE or code.is_comment(line) or code.language.prose:
        return None
    found = _SETTING.match(code.text, code.offsets[line], code.offsets[line + 1] - 1)
    value = found["value"] if found else ""
    balanced = all(value.count(a) == value.count(b) for a, b in ("()", "[]", "{}"))
    return found if balanced and value not in ("|", ">", "\\") else None


def new_value(
    code: Code, setting: re.Match[str], offered: str, facts: dict[str, float]
) -> Iterator[Edit]:
    start, end = setting.span("value")
    value = setting["value"]
    quoted = len(value) > 1 and value[0] == value[-1] in "\"'" and value[0] not in value[1:-1]
    if offered.rstrip(";") in (value, value.strip("\"'")) or "\n" in offered:
        return
    if any(offered.count(a) != offered.count(b) for a, b in ("()", "[]", "{}")):
        return
    if offered in code.language.keywords and shape_of(offered) != "truth":
        return
    if ("=" in value and not quoted) or value.endswith((",", "{", "(")):
        return
    facts = facts | {"was_quoted": quoted, "was_simple": not re.search(r"[\s(]", value)}
    shape = shape_of(offered)
    facts |= {"same_shape": shape == shape_of(value), "literal": shape not in ("name", "other")}
    whole = Splice(start, end, offered.rstrip(";"))
    is_text = quoted and offered[0] not in "\"'"
    if is_text:
        inner = [Splice(start + 1, end - 1, offered)]
        yield from written(code, inner, "value", "changes the text", facts | {"inside": 1})
    if not is_text or re.fullmatch(r"[\w.:]+(?:\(.*\))?|\$\{.*\}", offered):
        alike = facts["same_shape"] and shape in ("truth", "empty")
        evident = bool(alike or facts.get("by_key") or is_sibling(value, offered))
        yield Edit([whole], "value", "changes the value", facts, evident=evident)
