"""Replacing what a comment names with what it offers."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from models.revise.code.names import declared_on, is_known
from models.revise.code.source import NAME, TOKEN, Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone
from models.revise.comment.intents import Action, Intent
from models.revise.operators.edit import Edit
from models.revise.operators.substitute import outside_addresses, substituted
from models.revise.operators.values import new_value, setting_on, shape_of
from models.revise.operators.words import (
    SUBWORD,
    case_of,
    cased_like,
    is_compound,
    is_type,
    likeness,
)

_SUMMARY = "makes the replacement"
_LINE_BREAK = r"(?:[ \t]*\n[ \t]*(?:(?:\*|//+|#+|\.\.\.)[ \t]*)?|[ \t]*)"
_SIMPLE_VALUE = r"""(?P<value>-?[\w.]+|"[^"]*"|'[^']*')(?=[,)}])"""
_NAMING = {"phrasing.replace", "phrasing.instead", "phrasing.instead-first"}
_ALIKE = 0.55
_MAX_TOKENS = 80


def places_of(code: Code, text: str, lines: range, *, any_case: bool = False) -> list[range]:
    """Where `text` starts on these lines, as whole words, however it is spaced or wrapped."""
    tokens = TOKEN.findall(text)
    if not tokens or len(tokens) > _MAX_TOKENS:
        return []
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    if tokens[0].lower() not in code.text[start:end].lower():
        return []
    body = _LINE_BREAK.join(map(re.escape, tokens))
    pattern = (r"(?<!\w)" * tokens[0][0].isalnum()) + body + (r"(?!\w)" * tokens[-1][-1].isalnum())
    found = re.compile(pattern, re.I * any_case).finditer(code.text, start, end + len(text) + 200)
    return [range(*each.span()) for each in found if each.start() < end]


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    old, new = _without_call_signs(intent.named, intent.offered, code)
    if old == new or not old:
        return
    if values := list(_for_a_key(intent, code)):
        yield from values
        return
    if is_type(new) and not is_type(old) and old in declared_on(code, code.commented):
        return  # "`size` should be a long" is about its type.
    if "phrasing.arrow" in intent.cues and places_of(code, f"{old}->{new}", code.commented):
        return
    if new.endswith(".") and new[:-1].strip(".") and not places_of(code, f"{old}.", code.commented):
        runs_on = (code.text[at.stop : at.stop + 2] for at in places_of(code, old, code.commented))
        # The full stop was the reviewer's own, inside the quotes.
        new = new[:-1] if not old.endswith(".") and any(map(str.islower, runs_on)) else new
    splices, how = _located(code, old, new)
    if "/" not in old and "://" not in new:
        splices = outside_addresses(code, splices)
    splices = [each for each in splices if not _already_reads(code, each, old)]
    in_prose = [each for each in splices if code.region_at(each.start).zone]
    if intent.thing == "comment" and in_prose:
        splices = [s for s in splices if code.region_at(s.start).zone == Zone.COMMENT] or in_prose
    if not splices:
        return
    if how == 1 and not in_prose and code.language.grammar and not is_compound(old):
        return  # In code, a word in another case is another name.
    vague = intent.cues.get("english") and not intent.cues.get("named_quoted")
    names_it = intent.action is Action.RENAME or intent.cues.keys() & _NAMING or is_known(code, new)
    if len(in_prose) < len(splices) and vague and not (names_it and " " not in new):
        return
    facts = {
        "found_by": how,
        "places": len(splices),
        "likeness": Indel.normalized_similarity(old, new),
    }
    yield from substituted(code, splices, "replace", _SUMMARY, facts)
    # A short word may be meant in one of its places, and a type in its declaration alone.
    if 1 < len(splices) <= 3 and old.isalpha() and (len(old) <= 3 or case_of(old) == "capital"):
        for index, splice in enumerate(splices):
            yield from substituted(code, [splice], "replace", _SUMMARY, facts | {"one_of": index})


def _without_call_signs(old: str, new: str, code: Code) -> tuple[str, str]:
    """Reviewers write `f()` for the function, whatever its arguments."""
    if old.endswith("()") and not places_of(code, old, code.commented):
        return old[:-2], new.removesuffix("()")
    if new.endswith("()") and NAME.fullmatch(old) and places_of(code, f"{old}(", code.commented):
        return old, new[:-2]
    return old, new


def _for_a_key(intent: Intent, code: Code) -> Iterator[Edit]:
    """In "`mode` should be `SLOW`", it is the value that changes."""
    sets = intent.cues.get("sets")
    if not (sets or intent.cues.keys() & {"phrasing.should-be", "phrasing.should-it-be"}):
        return
    for line in code.commented[:20]:
        setting = setting_on(code, line)
        key = (setting["key"] or setting["tag"] or "").strip("\"' ") if setting else ""
        if not (setting and key.split()[-1:] == [intent.named]):
            inline = re.compile(rf"(?<![\w.]){re.escape(intent.named)} ?[=:] ?{_SIMPLE_VALUE}")
            setting = inline.search(code.text, code.offsets[line], code.offsets[line + 1])
        if setting and (sets or _is_value_for(code, intent, setting["value"])):
            yield from new_value(code, setting, intent.offered, {"by_key": 1})


def _is_value_for(code: Code, intent: Intent, value: str) -> bool:
    """Otherwise the offer is a new name for the key."""
    key, offered = intent.named, intent.offered
    if shape_of(offered) not in ("name", "constant"):
        return not (re.fullmatch(r"[\w-]+", offered) and likeness(key, offered) > _ALIKE)
    if case_of(key) != case_of(offered):
        return code.language.grammar == "" or shape_of(offered) == shape_of(value)
    return shape_of(offered) == shape_of(value) and likeness(key, offered) <= _ALIKE


def _located(code: Code, old: str, new: str) -> tuple[list[Splice], int]:
    """The splices, and how far the search had to be loosened to find them."""
    if places := places_of(code, old, code.commented):
        return [_with_arguments(code, Splice(at.start, at.stop, new)) for at in places], 0
    if inside := _inside_names(code, old, new, any_case=False):
        return inside, 2
    if places := places_of(code, old, code.commented, any_case=True):
        same_case = old.lower() != new.lower() and old[0].isupper() == new[:1].isupper()
        texts = [
            cased_like(new, code.text[at.start : at.stop]) if same_case else new for at in places
        ]
        return [Splice(at.start, at.stop, text) for at, text in zip(places, texts, strict=True)], 1
    if inside := _inside_names(code, old, new, any_case=True):
        return inside, 2
    places = places_of(code, old, code.nearby) if len(old) > 3 else []
    return [Splice(at.start, at.stop, new) for at in places], 3


def _with_arguments(code: Code, splice: Splice) -> Splice:
    """A whole call that is offered for a function's name replaces the arguments too."""
    opener = code.tokens_between(splice.end, splice.end + 1).start
    if splice.text.endswith(")") and code.token(opener) == "(" and opener in code.partner:
        return splice._replace(end=code.ends[code.partner[opener]])
    return splice


def _inside_names(code: Code, old: str, new: str, *, any_case: bool) -> list[Splice]:
    if not (re.fullmatch(r"\w{2,}", old) and re.fullmatch(r"\w+", new)) or is_type(new):
        return []
    start, end = code.commented_offsets
    edges = {edge for word in SUBWORD.finditer(code.text, start, end) for edge in word.span()}
    splices = []
    for name in NAME.finditer(code.text, start, end):
        for found in re.compile(re.escape(old), re.I * any_case).finditer(code.text, *name.span()):
            if not edges.issuperset(found.span()):
                continue
            if likeness(name[0], new) > max(likeness(old, new), _ALIKE):
                splices.append(Splice(*name.span(), new))
                break
            as_given = old.lower() == new.lower() or not (any_case or new.islower())
            splices.append(Splice(*found.span(), new if as_given else cased_like(new, found[0])))
    return splices


def _already_reads(code: Code, splice: Splice, old: str) -> bool:
    """As when `size` is to become `max_size`, and that is what stands there."""
    before = splice.text.find(old)
    start = splice.start - before
    if code.text[splice.start : splice.end] == splice.text:
        return True
    return before >= 0 and code.text[start : start + len(splice.text)] == splice.text
