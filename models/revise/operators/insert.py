"""Adding what a comment says is missing: a line, an argument, a flag, a word or a sign."""

import re
from collections.abc import Iterator

from models.revise.code.source import TOKEN, Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone
from models.revise.comment.intents import Intent
from models.revise.operators.blocks import indented
from models.revise.operators.edit import Edit
from models.revise.operators.replace import places_of
from models.revise.operators.substitute import written
from models.revise.operators.words import is_word

_SUMMARY = "adds what the comment quotes"
_ANNOTATION = re.compile(r"@[A-Z][\w.]*(?:\(.*\))?|@[a-z_.]+(?:\(.*\))?$|\[\[\w+\]\]")
_DOC_TAG = re.compile(r"[@\\](?:since|param|return|returns|throws|see|deprecated) \S.*")
_YAML_KEY = re.compile(r"[\w-]+: \S.*")
_KEYWORD_ARGUMENT = re.compile(r"[\w-]+=\S.*")
_TEXT_END = re.compile(r"""[\w)`>\]}](?=(?:\\n)?(?:["']{1,3}[,;)]*| ?\*/)?\s*$)""")


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    offered = intent.offered
    if not offered.strip() or not code.commented:
        return
    if intent.named and intent.place in ("before", "after", "in front of", "between"):
        yield from _beside(code, offered, intent.named, after=intent.place in ("after", "between"))
    elif offered in (".", ",", ";", ":") or intent.place.startswith("at end"):
        yield from _at_end(code, offered)
    elif not places_of(code, offered, code.commented):
        own_line = intent.thing == "line" and bool(intent.place)
        yield from new_lines(code, offered, intent.place, {}, surely=own_line)
        yield from _within_line(code, offered) if len(code.commented) == 1 and not own_line else ()


def new_lines(
    code: Code, offered: str, place: str, facts: dict[str, float], *, surely: bool = False
) -> Iterator[Edit]:
    """Only text that can stand as lines of its own: an annotation, a statement, a comment."""
    lines, first = offered.strip("\n").split("\n"), offered.strip()
    if not code.commented or places_of(code, lines[0], code.nearby):
        return
    top, bottom = code.commented[0], code.commented[-1]
    if _DOC_TAG.fullmatch(first):
        yield from _doc_tag(code, first, facts)
        return
    if not re.search(r"\w", first) or (
        first.startswith("@") and first.islower() and code.language.line_comments == ("//",)
    ):
        return
    above = bool(_ANNOTATION.fullmatch(first)) or first.startswith(
        (*code.language.line_comments, "/*")
    )
    is_key = code.language.checks.reader == "yaml" and _YAML_KEY.fullmatch(first)
    if not (
        surely
        or is_key
        or above
        or first.endswith((";", "}"))
        or first.startswith(("import ", "#include"))
    ):
        return
    if _ANNOTATION.fullmatch(first) and (code.is_comment(top) or code.is_blank(top)):
        return
    for after in (
        (False,) if above or place in ("above", "before") else (True,) if place else (False, True)
    ):
        model = bottom if after else top
        if after and code.lines[bottom].rstrip().endswith(("{", ":")):
            model = min(bottom + 1, len(code.lines) - 1)
        elif not after and code.lines[top].strip().startswith("}"):
            model = max(top - 1, 0)
        splice = code.insert_lines(bottom + 1 if after else top, indented(code, lines, model))
        if not code.is_blank(model):
            more = facts | {"after": after, "heads": above}
            yield Edit([splice], "new_lines", _SUMMARY, more, evident=surely)


def _doc_tag(code: Code, tag: str, facts: dict[str, float]) -> Iterator[Edit]:
    """At the end of the documentation comment that the lines are in, or come just after."""
    top = code.commented[0]
    ends = [
        n
        for n in range(max(0, top - 3), min(len(code.lines), top + 25))
        if code.lines[n].strip() == "*/"
    ]
    for end in ends[:1]:
        region = code.region_at(code.offsets[end + 1] - 2)
        documents = code.line_at(region.start) <= top and region.zone == Zone.COMMENT
        if documents and tag.split()[0] not in code.text[region.start : region.end]:
            first_tag = "@" not in code.text[region.start : region.end].replace("{@", "")
            gap = [f"{code.indent(end)}*"] * (first_tag and code.lines[end - 1].strip() != "*")
            splice = code.insert_lines(end, [*gap, f"{code.indent(end)}* {tag}"])
            yield Edit([splice], "doc_tag", "adds the tag", facts)


def _beside(code: Code, offered: str, named: str, *, after: bool) -> Iterator[Edit]:
    places = places_of(code, named, code.commented)
    if len(places) != 1:
        return
    at, gap = places[0], " " * (is_word(offered[0]) or len(offered) > 2)
    splice = (
        Splice(at.stop, at.stop, gap + offered)
        if after
        else Splice(at.start, at.start, offered + gap)
    )
    beside = code.text[at.stop :][:200].lstrip() if after else code.text[: at.start][-200:].rstrip()
    if not (beside.startswith(offered) if after else beside.endswith(offered)):
        yield from written(code, [splice], "beside", _SUMMARY, {})


def _at_end(code: Code, sign: str) -> Iterator[Edit]:
    line = next((n for n in reversed(code.commented) if re.search(r"\w", code.lines[n])), None)
    if line is None:
        return
    if sign == ".":
        end = _TEXT_END.search(code.text, code.offsets[line], code.offsets[line + 1] - 1)
        if end:
            following = code.lines[line + 1].strip("\t *#/|.") if line + 1 < len(code.lines) else ""
            facts = {"runs_on": following[:1].islower()}
            yield Edit([Splice(end.end(), end.end(), ".")], "sign", "adds a full stop", facts)
        return
    tokens = [i for i in code.tokens_on(line) if code.zones[i] != Zone.COMMENT] or code.tokens_on(
        line
    )
    last = code.tokens[tokens[-1]]
    if last not in (*TOKEN.findall(sign)[-1:], ";", ",", "{", ".", ":"):
        gap = " " * (is_word(sign[0]) or sign == "\\")
        yield Edit([code.after(tokens[-1], gap + sign)], "sign", "adds the missing sign")


def _within_line(code: Code, offered: str) -> Iterator[Edit]:
    line = code.commented[0]
    text, start = code.lines[line], code.offsets[line]
    if re.fullmatch(r"--?[a-zA-Z][\w=-]*", offered) and (
        command := re.search(r"\s(?=--?[a-z])|\s*\\?$", text)
    ):
        at = start + command.start()
        yield Edit([Splice(at, at, f" {offered}")], "flag", "adds the flag", evident=True)
    elif re.fullmatch(r"\s*(?:```|~~~)", text) and offered.isalnum():
        yield Edit(
            [Splice(start + len(text), start + len(text), offered)], "flag", _SUMMARY, evident=True
        )
    elif _KEYWORD_ARGUMENT.fullmatch(offered) and (
        tag := re.fullmatch(r"(\s*<[\w.-]+[^<>]*?)\s*/?>[^<]*(?:</.*)?", text)
    ):
        at = start + tag.end(1)
        yield Edit([Splice(at, at, f" {offered}")], "attribute", "adds the attribute", evident=True)
    else:
        yield from _argument(code, line, offered)


def _argument(code: Code, line: int, offered: str) -> Iterator[Edit]:
    """Into the line's one empty list, or else after the arguments of its outermost call."""
    closers = [i for i in code.code_on(line) if code.tokens[i] in (")", "]") and i in code.partner]
    empty = [i for i in closers if code.tokens[i - 1] == "["]
    if (
        not closers
        or not re.fullmatch(r"[\w$&*\"'].*[\w)\]\"']", offered)
        or " " in offered.split("=")[0]
        or offered.endswith("()")
    ):
        return
    closer = (empty or closers)[-1]
    if not empty and (
        code.tokens[closer] == "]" or code.token(code.partner[closer] - 1) in code.language.keywords
    ):
        return
    separator = (
        ""
        if code.partner[closer] == closer - 1
        else " "
        if code.tokens[closer - 1] == ","
        else ", "
    )
    facts = {"by_keyword": "=" in offered, "into_empty": bool(empty), "choices": len(closers)}
    evident = bool(empty) or ("=" in offered and len(closers) == 1)
    splice = code.after(closer - 1, separator + offered)
    yield Edit([splice], "argument", _SUMMARY, facts, evident=evident)
