"""Removing the commented lines, or the part of them that a comment names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from models.revise.code.cuts import removal, unwrapped, without_lines
from models.revise.code.names import declared_on
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.comment.intents import Action, Intent
from models.revise.operators import idioms
from models.revise.operators.edit import Edit
from models.revise.operators.replace import places_of
from models.revise.operators.respace import trailing_space
from models.revise.operators.respell import doubled_word
from models.revise.operators.trim import is_positional, without, without_thing
from models.revise.operators.words import subwords

_LINE_KINDS = {
    "import": re.compile(
        r"(?i)\s*\|? ?(?:import|from|# ?include|using|use|require|library|resource)\b"
    ),
    "log": re.compile(
        r"(?i).*(?:log|print|echo|debug|trace|puts|cout|cerr|console|\b(?:info|error)\()"
    ),
    "annotation": re.compile(r"\s*@"),
    "return": re.compile(r"\s*return(?: None)?;?$"),
}
_PARTS = (
    "semicolon",
    "comma",
    "period",
    "colon",
    "hyphen",
    "cast",
    "parentheses",
    "initialiser",
    "throws",
    "quotes",
    "qualifier",
    "space",
    "column",
    "null check",
)
_INLINE = "inline-variable"
_MAX_LINES, _MAX_COMMENT_LINES = 60, 25


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    if not 0 < len(code.commented) <= _MAX_LINES or intent.place in (
        "above",
        "previous",
        "preceding",
    ):
        return
    places = places_of(code, intent.named, code.commented) or places_of(
        code, intent.named.removesuffix("()"), code.commented, any_case=True
    )
    if intent.thing in ("", "word") and (doubled := list(doubled_word(code))):
        yield from doubled
        if places or intent.thing:
            return
    describes = intent.thing in ("comment", "log") and not intent.cues.get("named_quoted")
    if places and not describes:
        yield from _named(code, intent, places)
    elif intent.named and intent.cues.get("named_quoted"):
        return
    for how, splices in without_thing(code, intent.thing):
        if splices:
            yield Edit(splices, f"trim.{how}", f"removes the {intent.thing}")
    if not (intent.named or intent.thing) and (padding := trailing_space(code)):
        # A review page marks it in red, so a bare "remove" may well mean it.
        yield Edit(padding, "space.trailing", "removes the trailing white space", {"bare": 1})
    if intent.thing in ("", "line", "variable") and _only_declares(code, intent.named):
        yield from idioms.carry_out(replace(intent, action=Action.IDIOM, offered=_INLINE), code)
    names_a_part = places and (intent.cues.get("named_quoted") or intent.thing in ("", "word"))
    if intent.thing not in _PARTS and not names_a_part:
        yield from _lines(code, intent)


def _only_declares(code: Code, named: str) -> bool:
    """A variable that is still used once can go if its value takes its place."""
    declared = declared_on(code, code.commented) if "=" in code.lines[code.commented[0]] else []
    return len(declared) == 1 and named in ("", declared[0])


def _named(code: Code, intent: Intent, places: list[range]) -> Iterator[Edit]:
    ways: dict[str, list[Splice]] = {}
    spans = [span for at in places[:8] if (span := code.tokens_between(at.start, at.stop))]
    heads_line = len(spans) == 1 and "sed" not in intent.cues and _heads_line(code, spans[0])
    for span in [] if heads_line else spans:
        for how, splices in without(code, span):
            ways.setdefault(how, []).extend(splices)
    facts: dict[str, float] = {"places": len(places)}
    for how, splices in ways.items():
        if how == "text" and len(places) > 1:
            facts["ambiguous"] = 1
        imported = how == "item" and _LINE_KINDS["import"].match(code.lines[code.commented[0]])
        evident = bool(imported) and len(places) == 1
        more = facts | {"in_call": not imported and is_positional(code, spans[0])}
        yield Edit(splices, f"trim.{how}", "removes that part", more, evident=evident)
    lines = sorted({code.line_at(at.start) for at in places})
    if spans and len(lines) == 1 and "sed" not in intent.cues:
        on_line = code.tokens_on(lines[0])
        leads = spans[0].start - on_line.start
        facts |= {"share": len(spans[0]) / len(on_line), "tokens_before": leads}
        facts["declares"] = intent.named in declared_on(code, range(lines[0], lines[0] + 1))
        if heads_line and code.is_comment(lines[0]):
            parts = _comment(code, range(lines[0], lines[0] + 1), facts, all_of_it=False)
            yield from islice(parts, 1)
        elif (
            facts["declares"]
            or (leads == 0 and not intent.named.endswith("."))
            or heads_line
            or len(spans[0]) * 2 > len(on_line)
            or (_LINE_KINDS["import"].match(code.lines[lines[0]]) and not code.language.prose)
        ):
            yield from _units(code, range(lines[0], lines[0] + 1), facts)


def _heads_line(code: Code, span: range) -> bool:
    """A jump, a tag or a list's item, without which the rest of the line means nothing."""
    text = code.lines[code.line_of(span.start)].strip(" \t*#/-")
    named = code.text_of(span)
    is_tag = named.startswith("@") and (
        code.zones[span.start] or (text.endswith(";") and not code.language.frames)
    )
    return text.rstrip(";") == named or (text.startswith(named) and bool(is_tag or named == "goto"))


def _lines(code: Code, intent: Intent) -> Iterator[Edit]:
    lines: Sequence[int] = code.commented
    if intent.thing == "comment":
        lines = [n for n in lines if code.is_comment(n)]
    elif intent.thing in _LINE_KINDS:
        lines = [n for n in lines if _LINE_KINDS[intent.thing].match(code.lines[n])]
    if not lines or lines[-1] - lines[0] >= len(lines) + 2:
        return
    span = range(lines[0], lines[-1] + 1)
    said = set(subwords(intent.named))
    there = set(subwords(" ".join(code.lines[n][:400] for n in span)))
    facts = {"described": len(said), "description_fits": len(said & there) / max(1, len(said))}
    facts["padded"] = not (said or intent.thing) and bool(trailing_space(code))
    if said and not said & there and intent.thing in ("", "word"):
        return  # It names something that is not here.
    if all(map(code.is_blank, span)) and (said or intent.thing not in ("", "line")):
        return
    if code.is_comment(span[0]) and code.is_comment(span[-1]):
        if intent.thing not in ("check", "parameter", "variable"):
            yield from _comment(
                code, span, facts, all_of_it=intent.thing in ("comment", "function")
            )
        return
    yield from _units(code, span, facts)
    if intent.thing in ("", "check", "line", "block") and (splices := unwrapped(code, span)):
        yield Edit(splices, "unwrap", "removes the check and keeps its body", facts)


def _comment(
    code: Code, lines: range, facts: dict[str, float], *, all_of_it: bool
) -> Iterator[Edit]:
    """The commented lines alone, or the whole comment that they are in."""
    first, last = lines[0], lines[-1]
    while first > code.context.start and code.is_comment(first - 1):
        first -= 1
    while code.is_comment(last + 1):
        last += 1
    whole = range(first, last + 1)
    text = "\n".join(code.lines[n] for n in lines)
    stands_alone = not all_of_it or re.search(r"TODO|FIXME|[@\\:](?:param|return|throws)", text)
    if (
        whole != lines
        and stands_alone
        and text.count("/*") == text.count("*/")
        and text.count('"""') % 2 == 0
    ):
        before, after = (
            code.lines[n].strip(" \t*#/") if n in whole else ""
            for n in (lines[0] - 1, lines[-1] + 1)
        )
        cuts = (
            bool(re.search(r"[a-z,]$", before) and text.strip(" \t*#/")[:1].islower())
            or after[:1].islower()
        )
        yield Edit(
            [code.replace_lines(lines)],
            "remove",
            "removes the lines",
            facts | {"part_of_comment": 1, "cuts_sentence": cuts},
        )
    if len(whole) <= len(lines) + _MAX_COMMENT_LINES:
        yield Edit(
            [without_lines(code, whole)],
            "remove",
            "removes the comment",
            facts | {"whole_comment": 1},
        )


def _edges(lines: range) -> tuple[int, int, int, int]:
    return lines.start - 1, lines.start, lines.stop - 1, lines.stop


def _runs_into(line: str, following: str) -> bool:
    """Whether a sentence goes on from one line of prose to the next."""
    return bool(re.search(r"\w \S*[\w,]$", line) and re.match(r"[a-z]+[ ,.]", following))


def _units(code: Code, lines: range, facts: dict[str, float]) -> Iterator[Edit]:
    if code.language.prose and code.lines[lines[-1]].startswith("#"):
        return  # A heading goes with its section, or not at all.
    if code.language.prose:
        edges = (code.lines[n] if 0 <= n < len(code.lines) else "" for n in _edges(lines))
        above, first, last, below = (each.strip() for each in edges)
        facts = facts | {"cuts_sentence": _runs_into(above, first) or _runs_into(last, below)}
    if all(code.is_blank(n) for n in lines):
        yield Edit([code.replace_lines(lines)], "space.blank", "removes the blank line", facts)
    elif splices := removal(code, lines):
        yield Edit(splices, "remove", "removes the lines", facts)
