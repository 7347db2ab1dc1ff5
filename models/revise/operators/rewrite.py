"""Finding the place of text that a comment offers without saying what it replaces."""

import re
from collections.abc import Iterator
from dataclasses import replace

from models.revise.code.names import is_known
from models.revise.code.source import NAME, TOKEN, Code
from models.revise.code.zones import Zone
from models.revise.comment.intents import Intent
from models.revise.comment.markup import Quoting
from models.revise.operators import blocks, insert, word
from models.revise.operators.alignment import Aligner
from models.revise.operators.edit import Edit
from models.revise.operators.replace import places_of
from models.revise.operators.substitute import substituted, written
from models.revise.operators.values import is_sibling, new_number, new_value, setting_on, shape_of
from models.revise.operators.words import is_type

_ONE_WORD = re.compile(r"\$?\w+(?:'[a-z]{1,2}|(?:[-./]\w+)+)?|===?|!=|<=|>=|&&|\|\|")
_NUMBER = re.compile(r"v?\d[\d.]*|0x[\da-fA-F]+|\d{4} ?[-–,] ?\d{4}")
_EXPRESSION = re.compile(r"""[-!&*~]?(?:new )?[\w$"'\[{(].*""")
_ELISION = re.compile(r"\.\.\.\s*[,)\]}]|[(,\[{]\s*\.\.\.|…")
_ARROW = re.compile(r"\s*[-=]+>")
_SUMMARY = "uses the code from the comment"
_MIN_FIT = 0.3
_MAX_INSERTED = 300


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    offered = intent.offered.strip("\n")
    if not offered.strip() or _ARROW.match(offered):
        return
    is_name = len(offered.split()) == 1 and not is_type(offered)
    if is_name and places_of(code, intent.named, code.commented):
        return  # The place is named, so this is a replacement.
    quoting = intent.cues.get("quoting", Quoting.WORDS)
    facts = {"offered_tokens": float(len(TOKEN.findall(offered)))}
    edits = list(_placed(intent, code, offered, facts))
    yield from edits
    ordered = intent.clear and intent.is_instruction and (quoting >= Quoting.TICKS)
    if ordered and (intent.thing == "line" or (quoting == Quoting.BLOCK and not edits)):
        for edit in blocks.in_place_of_all(code, offered, facts):
            yield replace(edit, evident=intent.thing == "line" or bool(intent.cues.get("replaces")))


def _placed(intent: Intent, code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    quoting = intent.cues.get("quoting", Quoting.WORDS)
    is_talk = not intent.clear and (intent.cues.get("talk") or intent.cues.get("instructed"))
    if is_talk and quoting == Quoting.WORDS and " " in offered and not _has_prose(code):
        return
    if "\n" in offered:
        yield from blocks.rewritten(code, offered, facts)
        if quoting == Quoting.BLOCK and len(offered) < _MAX_INSERTED:
            yield from insert.new_lines(code, offered, "", facts)
        if quoting == Quoting.BLOCK or not all(
            code.zones[i] for i in code.tokens_on(code.commented)
        ):
            return
    offered = _without_open_ends(code, offered.strip())
    if _NUMBER.fullmatch(offered):
        yield from new_number(code, offered, facts)
        return
    name = offered.removesuffix("()")
    if intent.cues.get("english") and not is_known(code, name):
        facts = facts | {"english": 1}
    if name != offered and not _calls_something(code, name):
        name = offered
    values = list(_as_value(intent, code, offered, facts))
    if any(each.evident for each in values):
        yield from values
        return
    if _ONE_WORD.fullmatch(name):
        edits = word.corrected(code, name, facts)
        # `name()` is no new name for a variable.
        yield from (e for e in edits if name == offered or "renames.variable" not in e.evidence)
    elif re.fullmatch(r"\w+ \w+", offered):
        yield from word.split(code, offered, facts)
    if facts["offered_tokens"] > 1 and not _ELISION.search(offered):
        yield from _aligned(code, offered, facts)
        if quoting != Quoting.WORDS or offered.endswith(";") or offered[0] == "@":
            yield from insert.new_lines(code, offered, "", facts)
    yield from values


def _without_open_ends(code: Code, offered: str) -> str:
    """Dots at either end stand for the words that stay, unless the lines have such dots."""
    there = code.text[slice(*code.commented_offsets)]
    if not re.search(r"\.\.\.\W*$", there, re.M):
        offered = re.sub(r"(?<=\w) ?(?:\.{3,5}|…)$", "", offered)
    return offered if "..." in there else re.sub(r"^(?:\.{3,5}|…) ?(?=\w)", "", offered)


def _as_value(intent: Intent, code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    setting = setting_on(code, code.commented[0]) if len(code.commented) == 1 else None
    if setting is None or not intent.clear or not _could_be(setting["value"], offered):
        return
    quoting = intent.cues.get("quoting", Quoting.WORDS)
    if _is_value(code, offered, quoting) or is_sibling(setting["value"], offered):
        yield from new_value(code, setting, offered, facts)


def _could_be(value: str, offered: str) -> bool:
    """A lone name or call does not stand for a whole calculation."""
    is_simple = shape_of(value) != "other" or not re.search(r"[\s(]", value)
    if is_simple or shape_of(offered) not in ("name", "constant", "other"):
        return True
    return shape_of(offered) == "other" and not ("." in value and "." not in offered)


def _has_prose(code: Code) -> bool:
    return any(code.zones[index] for index in code.tokens_on(code.commented))


def _calls_something(code: Code, name: str) -> bool:
    return "(" in "".join(code.lines[n] for n in code.commented) and bool(NAME.fullmatch(name))


def _is_value(code: Code, offered: str, quoting: float) -> bool:
    if not _EXPRESSION.fullmatch(offered) or re.search(
        r"(?<![=!<>])=(?![=>])|^return\b|\{$", offered
    ):
        return False
    if quoting != Quoting.WORDS:
        return True
    return " " not in offered and (shape_of(offered) == "truth" or is_known(code, offered))


def _aligned(code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    aligner = Aligner(code, offered)
    found = aligner.best(3)
    for rank, each in enumerate(found):
        first, last = each.tokens[0], each.tokens[-1]
        cited = code.text_of(range(first, last + 1)).split() == offered.split()
        if cited or each.fit < max(_MIN_FIT, found[0].fit - 0.15):
            return
        rival = found[0 if rank else 1].fit if len(found) > 1 else 0
        more = facts | aligner.evidence(each) | {"rank": rank, "lead": each.fit - rival}
        splices = [s for s in aligner.splices(each) if s.text or s.start < s.end]
        zone = code.zones[first]
        if code.tokens[first] not in "\"'" if zone == Zone.STRING else zone and code.zones[last]:
            yield from written(code, splices, "wording", "uses the comment's wording", more)
        elif len(splices) == 1 and NAME.fullmatch(splices[0].text):
            yield from substituted(code, splices, "code", _SUMMARY, more)
        elif splices:
            yield Edit(splices, "code", _SUMMARY, more)
