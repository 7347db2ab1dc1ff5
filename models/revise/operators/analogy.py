"""Carrying a request over to other lines: for "same here", and for "here and below"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice

from models.revise.code.endings import normalised
from models.revise.code.source import Code
from models.revise.code.splices import Splice, apply, overlap
from models.revise.comment.ditto import likeness
from models.revise.comment.intents import Action, Intent
from models.revise.operators.catalog import edits_for
from models.revise.operators.edit import Edit
from models.revise.request import Precedent

_PIECE = re.compile(r"\d+(?:\.\d+)+|\w+|\s+|\S")
_WORD = re.compile(r"\w+")
_MAX_COMPARED = 2000
_MAX_OTHER_LINES = 30
_MAX_SCANNED_LINES = 5000


def carried_over(intents: Sequence[Intent], precedent: Precedent, code: Code) -> Iterator[Intent]:
    """The precedent's intents, as they apply to the commented lines."""
    text = normalised(precedent.commented)
    there = Code(precedent.path, text, 0, text.count("\n") - 1)
    here = "\n".join(code.lines[n] for n in code.commented)
    cues = {"ditto.alike": likeness(text, here), "ditto.same_file": precedent.path == code.path}
    for intent in intents:
        carried = replace(intent, cues={**intent.cues, **cues})
        is_offer = intent.action is Action.REWRITE or (
            intent.action is Action.RENAME and not intent.named
        )
        if is_offer and text.strip():
            fitting = (each for each in _adapted(carried, there, here) if edits_for(each, code))
            yield from islice(fitting, 1)
        else:
            yield carried


def _adapted(intent: Intent, there: Code, here: str) -> Iterator[Intent]:
    """An offer fits only its own lines, but the difference that it makes there may fit these."""
    counterparts = _counterparts(there.text[:_MAX_COMPARED], here[:_MAX_COMPARED])
    offered = _swapped(intent.offered, counterparts)
    edit = next(iter(edits_for(intent, there)), None)
    if edit and (pair := _difference(there, edit)):
        cues = {**intent.cues, "ditto.fit": edit.evidence.get("fit", 1)}
        action = Action.REPLACE if intent.action is Action.REWRITE else intent.action
        yield replace(intent, action=action, named=pair[0], offered=pair[1], cues=cues)
        named, offered = (_swapped(each, counterparts) for each in pair)
        if offered != pair[1]:
            yield replace(intent, action=action, named=named, offered=offered, cues=cues)
        return
    # What an offer repeats of its own lines must not be pasted into these.
    repeated = set(_WORD.findall(offered)) & set(_WORD.findall(there.text))
    if repeated <= set(_WORD.findall(here)):
        yield replace(intent, offered=offered)


def _counterparts(there: str, here: str) -> dict[str, str]:
    """Each word of those lines in whose place these have another."""
    old, new = _PIECE.findall(there.strip()), _PIECE.findall(here.strip())
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    pairs = [
        (old[start], "".join(new[first:last]))
        for kind, start, end, first, last in changes
        if kind == "replace" and end - start == 1 == last - first
    ]
    return {a: b for a, b in pairs if _WORD.fullmatch(a) and _WORD.fullmatch(b)}


def _swapped(text: str, counterparts: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: counterparts.get(word[0], word[0]), text)


def _difference(code: Code, edit: Edit) -> tuple[str, str] | None:
    """The words that the edit replaces and those that it writes, if it is that simple."""
    changes = {(code.text[s.start : s.end], s.text) for s in edit.splices}
    if len(changes) != 1:
        return None
    first = min(edit.splices)
    line = code.line_at(first.start)
    start, end = code.offsets[line], code.offsets[code.line_at(max(first.start, first.end - 1)) + 1]
    old, new = (_PIECE.findall(apply(code.text, each, start, end)) for each in ([], [first]))
    while old[1:] and new[1:] and old[-1] == new[-1]:
        del old[-1], new[-1]
    before: list[str] = []
    while old and new and old[0] == new[0]:
        before.append(old.pop(0))
        del new[0]
    context = "" if "".join(old).strip() and "".join(new).strip() else "".join(before[-2:])
    named, offered = (context + "".join(old)).strip(), (context + "".join(new)).strip()
    return (named, offered) if named and offered and named != offered else None


def spread(intent: Intent, edit: Edit, code: Code) -> Edit:
    """The edit, and the very same change wherever else the pull request's lines call for it."""
    changes = {(code.text[s.start : s.end].strip(), s.text.strip()) for s in edit.splices}
    pair = _difference(code, edit) if intent.action in (Action.REWRITE, Action.RESPELL) else None
    if pair:
        intent = replace(intent, action=Action.REPLACE, named=pair[0], offered=pair[1])
    sign = pair[0] if pair else max((old for old, _ in changes), key=len)
    trailing = edit.operator == "space.trailing"
    if "\n" in sign or not (sign or trailing) or edit.operator == "rename":
        return edit
    ranges = code.changed if code.changed is not None else [range(len(code.lines))]
    lines = [n for each in ranges for n in each if n < len(code.lines) and n not in code.commented]
    likely = [
        n
        for n in lines[:_MAX_SCANNED_LINES]
        if (code.lines[n].endswith((" ", "\t")) if trailing else sign in code.lines[n])
    ]
    splices: list[Splice] = list(edit.splices)
    for line in likely if len(likely) <= _MAX_OTHER_LINES else ():
        for other in edits_for(intent, Code(code.path, code.text, line, line)):
            made = {(code.text[s.start : s.end].strip(), s.text.strip()) for s in other.splices}
            same = other.operator == "replace" if pair else made <= changes
            if same and not overlap([*splices, *other.splices]):
                splices += other.splices
                break
    return replace(edit, splices=splices)
