"""A comment that offers one word: which word in the code should give way to it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import nlargest

from rapidfuzz.distance import Indel

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, edit
from models.revise.literal.mentions import Mention
from models.revise.literal.remark import Remark
from models.revise.literal.rename import NameTakenError
from models.revise.literal.shapes import COMPARISONS, declares
from models.revise.literal.substitution import name_substitutions
from models.revise.literal.words import (
    COMMON,
    CONSTANTS,
    KEYWORDS,
    MODIFIERS,
    PRIMITIVES,
    case_style,
    cased_like,
    is_name,
    restyle,
    subwords,
    vocabulary,
)

SCALARS = PRIMITIVES | vocabulary(
    "Integer Long Boolean Double String Object int32 int64 uint32 uint64 var"
)
_FAMILIES = (
    CONSTANTS,
    SCALARS,
    COMPARISONS,
    vocabulary("&& || & | and or"),
    vocabulary("+ - * / += -="),
    vocabulary("if while elif"),
    vocabulary("break continue return"),
    vocabulary("var let const val"),
    vocabulary("List Set Map Collection Iterable ArrayList LinkedList HashSet HashMap TreeMap"),
)
_CONTRACTION = re.compile(r"['’](?:s|t|re|ve|ll|d|m)\b")
NAMING = r"\b(?:renam\w+|nam(?:e|ed|ing)|call(?:ed)? (?:it|this))\b"


def related(old: str, new: str) -> bool:
    """Whether one can stand where the other does."""
    if old[0].isdigit() and new.lstrip("-")[:1].isdigit():
        return True
    return any(old in family and new in family for family in _FAMILIES)


def likeness(old: str, new: str) -> float:
    by_words = Indel.normalized_similarity(subwords(old), subwords(new)) if is_name(old) else 0
    return max(by_words, Indel.normalized_similarity(old.lower(), new.lower()) - 0.15)


def targets(
    code: Code, remark: Remark, new: str, keep: int
) -> list[tuple[float, list[int], dict[str, float]]]:
    """The tokens on the commented lines that `new` may replace, with a score, best first."""
    places: dict[str, list[int]] = {}
    for index in code.tokens_on(code.commented):
        if not (code.zones[index] and _CONTRACTION.match(code.text, code.ends[index])):
            places.setdefault(code.tokens[index], []).append(index)
    naming, scored = remark.says(NAMING), []
    for old, sites in places.items():
        kin = related(old, new)
        if old == new or not (
            kin or (is_name(old) and is_name(new) and old not in KEYWORDS and new not in MODIFIERS)
        ):
            continue
        similarity = likeness(old, new)
        declared = any(declares(code, index) for index in sites[:5])
        said = old in remark.tokens and old.lower() not in COMMON
        styled = case_style(old) == case_style(new)
        score = (
            similarity + 0.5 * kin + 0.15 * styled + 0.2 * said + declared * (0.1 + 0.4 * naming)
        )
        score -= 0.15 * bool(code.zones[sites[0]])
        facts = {"similarity": similarity, "kin": kin, "alike": styled, "old_said": said}
        scored.append((score, sites, facts))
    best = nlargest(keep + 1, scored, key=lambda each: each[0])
    for rank, (score, _, facts) in enumerate(best):
        facts.update(rank=rank, margin=score - (best[rank == 0][0] if len(best) > 1 else 0))
    return best[:keep]


def name_edits(code: Code, remark: Remark, mentions: Sequence[Mention]) -> Iterator[Edit]:
    for order, mention in enumerate(mentions):
        new = mention.snippet.text.removesuffix("()")
        if (
            mention.forbidden
            or mention.unwanted
            or mention.is_phrase
            or not (is_name(new) or len(mention.snippet.tokens) == 1 or new[1:].isdigit())
        ):
            continue
        quoted = bool(mention.snippet.quoting)
        present = any(code.find([new], code.commented))
        floor = (
            0.55 if not quoted and not mention.wanted else 0.1 if code.pointed and quoted else 0.3
        )
        shared = mention.evidence() | {"order": order, "present": present}
        for score, sites, facts in targets(code, remark, new, 3 if quoted else 2):
            if score < floor + 0.3 * present or not new:
                continue
            old = code.tokens[sites[0]]
            forms = [new] if quoted or facts["kin"] else [new, cased_like(new, old)]
            for form in dict.fromkeys(forms):
                with suppress(NameTakenError):
                    for rank, each in enumerate(
                        name_substitutions(code, sites, form, renaming=None)
                    ):
                        yield Edit(
                            each.splices,
                            each.origin,
                            each.evidence | shared | facts | {"pair_rank": rank},
                        )


_STYLES = {
    "snake": r"snake[ _-]?case|underscores",
    "camel": r"camel[ -]?case|lower[ -]?case|small letter",
    "pascal": r"pascal[ -]?case|capitali[sz]e|upper[ -]?case|capital letter|export",
    "upper": r"upper[ _-]?(?:snake[ _]?)?case|all[ -]caps|capital|constant",
}


def restyled_names(code: Code, remark: Remark) -> Iterator[Edit]:
    for style, cue in _STYLES.items():
        if not remark.says(cue):
            continue
        sites = [
            i
            for i in code.code_on(code.commented)
            if declares(code, i) or code.tokens[i] in remark.tokens - COMMON - KEYWORDS
        ]
        changed = [
            i
            for i in sites
            if is_name(code.tokens[i])
            and restyle(code.tokens[i], style) not in (code.tokens[i], "")
        ]
        for index in changed[:3]:
            with suppress(NameTakenError):
                for each in name_substitutions(
                    code, [index], restyle(code.tokens[index], style), renaming=True
                ):
                    yield edit("restyle", each.splices, cue=1, sites=len(changed))
