"""One offered word or name, put in the place of the one on the commented lines that it corrects."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import OSA

from models.revise.code.names import declared_on, is_known
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.comment.intents import Action, Intent
from models.revise.operators import respell
from models.revise.operators.dictionary import is_english
from models.revise.operators.edit import Edit
from models.revise.operators.substitute import outside_addresses, substituted
from models.revise.operators.values import shape_of
from models.revise.operators.words import (
    SUBWORD,
    case_of,
    cased_like,
    is_compound,
    is_type,
    likeness,
)

_KIN = [
    frozenset(group.split())
    for group in (
        "true false", "null nil none nullptr", "trace debug info warn warning error fatal",
        "int long short byte char float double bool boolean void size_t auto var",
        "var let const",
        "a an the", "is are was were", "has have had", "in on at of for to from with by",
        "and or", "your you're", "their there they're", "its it's", "then than", "this these",
        "two to too", "given when then and expect", "if elif", "== != <= >= < > ===", "&& ||",
        "break continue return", "min max", "enable disable", "enabled disabled", "read write",
    )
]  # fmt: skip
_FAMILIES = (
    re.compile(r"(?:[A-Z]\w*)?(?:Error|Exception)"),
    re.compile(r"(?:[A-Z][a-z]+){0,2}(?:List|Set|Collection|Queue|Deque|Iterable)"),
    re.compile(r"(?:[A-Z][a-z]+){0,2}Map"),
)
_INTERFACES = ("List", "Set", "Map", "Collection", "Queue", "Deque", "Iterable")
_WORD = re.compile(r"\$?\w+(?:'[a-z]{1,2}\b)?|===?|!=|<=|>=|&&|\|\||(?<= )[<>](?= )")
_COMPOUND = re.compile(r"\w+(?:[-./]\w+)+")
_MAX_WORDS = 150


def corrected(code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    places = _places(code, offered)
    present = offered in places
    if len(offered) == 1 and offered not in "aAe<>":
        return
    facts = facts | {"present": present, "compound": is_compound(offered)}
    if present and offered.isalpha() and not is_compound(offered) and not is_english(offered):
        # The comment cites a typo.
        yield from respell.carry_out(Intent(Action.RESPELL, offered), code)
        return
    declared = declared_on(code, code.commented)
    places = {old: at for old, at in places.items() if _may_stand(code, offered, old, at, declared)}
    if offered in _INTERFACES and code.language.grammar:
        places = _declared_types(code, offered, places)
    ranked = sorted(
        ((_affinity(old, offered), old) for old in places if old != offered), reverse=True
    )
    for rank, (affinity, old) in enumerate(ranked[:2]):
        if affinity < 0.5 or affinity < ranked[0][0] - 0.12:
            break
        rival = ranked[1 - rank][0] if len(ranked) > 1 else 0
        more = {
            "fit": likeness(old, offered),
            "lead": affinity - rival,
            "kin": _are_kin(old, offered),
        }
        yield from _swapped(code, old, offered, places[old], facts | more)
    if (
        len(declared) == 1
        and not facts.get("english")
        and re.fullmatch(r"\w+", offered)
        and not present
        and not is_known(code, offered)
    ):
        old = declared[0]
        if (
            old in places
            and case_of(old) == case_of(offered)
            and (not ranked or ranked[0] < (0.5, "") or ranked[0][1] != old)
        ):
            more = {"fit": likeness(old, offered), "only_name": 1}
            yield from _swapped(code, old, offered, places[old], facts | more)


def _declared_types(
    code: Code, interface: str, places: dict[str, list[Splice]]
) -> dict[str, list[Splice]]:
    """An interface takes the place of a class, but not where one is made."""
    kept = {
        old: [each for each in at if not code.text.endswith("new ", 0, each.start)]
        for old, at in places.items()
        if _are_kin(old, interface)
    }
    return {old: at for old, at in kept.items() if at} or places


def _places(code: Code, offered: str) -> dict[str, list[Splice]]:
    """Each word, each word inside a name, and each run that has the offer's shape."""
    start, end = code.commented_offsets
    end = min(end, start + 2000)
    patterns = [_WORD]
    if offered.isalpha() and not is_compound(offered):
        patterns.append(SUBWORD)
    if _COMPOUND.fullmatch(offered):
        patterns = [_COMPOUND, _WORD]
    found = [each for pattern in patterns for each in pattern.finditer(code.text, start, end)]
    squeezed = re.sub(r"[\W_]", "", offered).lower()
    pairs = re.compile(r"(?<!\w)(?=(\w+[ -]\w+(?:[ -]\w+)??))").finditer(code.text, start, end)
    places: dict[str, dict[Splice, None]] = {}
    for pair in pairs:
        if re.sub(r"[\W_]", "", pair[1]).lower() == squeezed:
            places.setdefault(pair[1], {})[Splice(*pair.span(1))] = None
    for each in found[:_MAX_WORDS]:
        places.setdefault(each[0], {})[Splice(*each.span())] = None
    kept = {old: outside_addresses(code, splices) for old, splices in places.items()}
    return {old: splices for old, splices in kept.items() if splices}


def _may_stand(code: Code, new: str, old: str, places: list[Splice], declared: list[str]) -> bool:
    """Whether `new` could be meant for `old` at all."""
    if (
        new.isalpha()
        and is_english(old)
        and not (is_english(new) or is_compound(new) or new.isupper())
    ):
        return is_known(code, new) or (new != new.lower() and new.lower() == old.lower())
    start, end, _ = places[0]
    if shape_of(new) == "truth" and not _are_kin(old, new) and not code.region_at(start).zone:
        return False
    if code.region_at(start).zone:
        # Reviewers type in lower case, whatever they cite.
        return not (new.islower() and old.lower() == new)
    if code.text.startswith(".", end) and "." in new:
        return False
    if code.text.startswith(".", end) and is_known(code, new) and old not in declared:
        return likeness(old, new) > 0.6
    whole = not re.search(r"\w", code.text[max(0, start - 1) : start] + code.text[end : end + 1])
    typed = {case_of(old), case_of(new)} == {"capital", "lower"}
    return not (whole and typed and code.language.grammar) or old in declared or _are_kin(old, new)


def _are_kin(old: str, new: str) -> bool:
    if is_type(old) and is_type(new):
        return True
    if any(family.fullmatch(old) and family.fullmatch(new) for family in _FAMILIES):
        return True
    return any({old.lower(), new.lower()} <= group for group in _KIN)


def _affinity(old: str, new: str) -> float:
    if old.lower() == new.lower():
        return 1.0 if new[1:] != new[1:].lower() or new[0].isupper() or old.isupper() else 0.9
    alike = likeness(old, new) if new[-1].isalnum() and old[-1].isalnum() else 0
    if not is_compound(new) and len(old) > 1 and OSA.distance(old.lower(), new.lower()) == 1:
        alike = max(alike, 0.7)
    elif not is_compound(new) and not is_compound(old) and alike < 0.6:
        alike = 0
    return max(alike, 0.55 + alike / 4) if _are_kin(old, new) else alike


def _swapped(
    code: Code, old: str, new: str, places: list[Splice], facts: dict[str, float]
) -> Iterator[Edit]:
    plain = not is_compound(new) and not is_compound(old)
    text = (
        cased_like(new, old) if plain and old.lower() != new.lower() and not new.isupper() else new
    )
    if re.fullmatch(r"v\d[\d_]*", old) and new[0].isdigit():
        text = f"v{new}"
    misspelt = plain and old.isalpha() and not is_english(old) and is_english(new)
    facts = facts | {
        "misspelt": misspelt,
        "places": len(places),
        "recased": old.lower() == new.lower(),
    }
    facts["new_english"] = new.isalpha() and is_english(new)
    start, end, _ = places[0]
    facts["in_name"] = bool(re.search(r"\w", code.text[max(0, start - 1) : start] + code.text[end]))
    facts["distance"] = OSA.distance(old.lower(), new.lower())
    summary = "corrects the spelling" if misspelt else "uses the word from the comment"
    splices = [place._replace(text=text) for place in places]
    in_prose = [each for each in splices if code.region_at(each.start).zone]
    if plain and in_prose and not misspelt:
        splices = in_prose
    evident = misspelt and facts["distance"] <= 2 and not facts["present"]
    for edit in substituted(code, splices, "word", summary, facts):
        yield replace(edit, evident=evident)


def split(code: Code, offered: str, facts: dict[str, float]) -> Iterator[Edit]:
    """Two words for the one that joins them: "set up" for "setup"."""
    joined = re.compile(rf"(?i)(?<![\w-]){'-?'.join(offered.split())}(?![\w-])")
    found = joined.finditer(code.text, *code.commented_offsets)
    splices = [Splice(*each.span(), cased_like(offered, each[0])) for each in found]
    in_prose = [s for s in outside_addresses(code, splices) if code.region_at(s.start).zone]
    if in_prose:
        more = {"fit": 1, "distance": 1, "places": len(in_prose)}
        yield Edit(in_prose, "word", "splits the word", facts | more, evident=True)
