"""Requests in so many words: what a comment tells the author to do, before we look at the code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from models.revise.literal.phrasings import ARROW, LEAD, NEXT_PAIR, PHRASINGS, TAIL
from models.revise.literal.remark import Quoting, Remark, Snippet
from models.revise.literal.stance import Stance
from models.revise.literal.words import COMMON, MODIFIERS, PRIMITIVES


@dataclass(frozen=True)
class Directive:
    action: str
    """As `PHRASINGS` names it."""
    old: Snippet | None = None
    new: Snippet | None = None
    thing: str = ""
    """The noun for what is meant, such as `line` or `variable`, in the singular."""
    where: str = ""
    firm: bool = True
    """Whether it makes up a whole clause, with no condition and no alternative."""


_LEAD, _TAIL, _AND_PAIR = (re.compile(pattern, re.I) for pattern in (LEAD, TAIL, NEXT_PAIR))
_CLAUSE = re.compile(r"[,;:] (?:so |and |but )?| [-–—]{1,2} | so |\(")
_CONDITION = re.compile(
    r"\b(?:if|unless|when|once|otherwise|either|whether|alternatively|else)\b(?! (?:possible"
    r"|you (?:can|like|want|don't mind)))",
    re.I,
)
_ALTERNATIVE = re.compile(
    r"\bor\b(?! (?:something|similar|so)\b)|\bbut\b|\blater\b|\beventually\b|\bnot sure\b", re.I
)
_SED = re.compile(r"s(.)((?:\\.|(?!\1)[^\\])+)\1((?:\\.|(?!\1)[^\\])*)(?:\1[gi]*)?")
_SETS_VALUE = re.compile("(?i)set|bump|increase|decrease|reduce|lower")
_BARE_ACTIONS = ("reword", "article")
"""Any word or two can be read so, which makes it the last reading to try."""
_PRONOUNS = COMMON - {"a", "i", "s", "t", "d", "m", "re"}


@cache
def _grammar() -> list[tuple[str, re.Pattern[str]]]:
    return [(action, re.compile(rf"(?:{body})(?![\w'])", re.I)) for action, body in PHRASINGS]


def is_conditional(sentence: str) -> bool:
    return bool(_CONDITION.search(sentence) or _ALTERNATIVE.search(sentence))


def _term(remark: Remark, text: str | None) -> Snippet | None:
    return remark.snippet(text.strip()) if text and text.strip() else None


def _from_sed(snippet: Snippet) -> Directive | None:
    parts = _SED.fullmatch(
        snippet.text.rstrip(".,") if snippet.text.count("/") == 2 else snippet.text
    )
    if parts is None:
        return None
    old, new = (re.sub(r"\\b|\\(\W)", r"\1", part).strip("`") for part in parts.group(2, 3))
    return Directive("swap", Snippet(old, Quoting.SED), Snippet(new, Quoting.SED))


def _directive(remark: Remark, action: str, found: re.Match[str]) -> Directive | None:
    parts = found.groupdict()
    old, new = _term(remark, parts.get("old")), _term(remark, parts.get("new"))
    if new and new.quoting == Quoting.SED:
        return _from_sed(new)
    if action in _BARE_ACTIONS and not _is_all_there_is(remark, found):
        return None
    if action in ("modify", "unmodify") and new:
        words = re.sub(r"read-only", "readonly", new.text.lower()).replace(",", " ").split()
        words = [word for word in words if word != "and"]
        if not all(word in MODIFIERS or re.match("package|local$|pub\\(", word) for word in words):
            return None
        new = Snippet(" ".join(words), new.quoting)
    arrow = action == "swap" and re.search(ARROW, found[0])
    if not arrow and any(t and not t.quoting and t.text.lower() in _PRONOUNS for t in (old, new)):
        return None
    thing, where = ((parts.get(name) or "").lower() for name in ("thing", "where"))
    if action in ("unspace", "remove") and "trailing" in found[0].lower():
        where = "trailing"
    if action == "swap" and not arrow and not re.match("(?i)chang", found[0]):
        where = "value" if _SETS_VALUE.match(found[0]) else "in place"
    if action == "swap" and not arrow and _is_prose(found, old, new):
        return Directive(action, old, new, where=where, firm=False)
    return Directive(action, old, new, re.sub(r"(?<!s)s$", "", thing), where)


def _is_all_there_is(remark: Remark, found: re.Match[str]) -> bool:
    """After a label such as "nit:", if any. "Thanks" and "done" correct nothing."""
    first, *others = remark.sentences
    alone = found.string[: found.start()].rstrip()[-1:] in ("", ":")
    return alone and not others and first.stance is Stance.REQUEST


def _is_prose(found: re.Match[str], *terms: Snippet | None) -> bool:
    """Plain words with an article before them are more likely English than names."""
    typed = terms[-1] and terms[-1].text in PRIMITIVES
    plain = not typed and any(term and not term.quoting and term.text.isalpha() for term in terms)
    return (
        plain
        and re.search(r"(?i)\b(?:an?|the|another) (?!word |variable |name )", found[0]) is not None
    )


def _at(remark: Remark, text: str, start: int) -> Iterator[tuple[Directive, re.Match[str]]]:
    """Each reading of the clause that starts here, with what follows it."""
    lead = _LEAD.match(text, start)
    end = lead.end() if lead else start
    # A word of the lead may itself open the request, as in "typo: x" or "can be final".
    gaps = [gap.end() for gap in re.finditer(" ", text[start:end])][-3:]
    for position in dict.fromkeys([end, *(start + gap for gap in reversed(gaps)), start]):
        for action, pattern in _grammar():
            found = pattern.match(text, position)
            tail = found and _TAIL.match(text, found.end())
            if found and tail and (directive := _directive(remark, action, found)):
                yield directive, tail


def _read(remark: Remark, text: str) -> Iterator[tuple[Directive, ...]]:
    starts = [0, *(clause.end() for clause in _CLAUSE.finditer(text))][:8]
    done, previous = 0, None
    while starts:
        start = starts.pop(0)
        if start < done:
            continue
        readings = sorted(_at(remark, text, start), key=lambda at: at[0].action in _BARE_ACTIONS)
        pair = previous and previous.old and previous.new and _AND_PAIR.match(text, start)
        if previous and pair and start == done and (tail := _TAIL.match(text, pair.end())):
            old, new = _term(remark, pair["old"]), _term(remark, pair["new"])
            readings.append((replace(previous, old=old, new=new), tail))
        if not readings:
            continue
        previous, tail = readings[0]
        done = tail.end()
        if tail["next"]:
            starts.insert(0, done)
        firm = not (_CONDITION.search(text) or _ALTERNATIVE.search(text, tail.start()))
        if tail["next"] and "and" in tail["next"] and not _AND_PAIR.match(text, done):
            firm = firm and next(_at(remark, text, done), None) is not None
        yield tuple(replace(each, firm=firm and each.firm) for each, _ in readings[:4])


@lru_cache(maxsize=16)
def read_directives(remark: Remark) -> tuple[tuple[Directive, ...], ...]:
    """For each clause that gives an instruction, its possible readings, likeliest first."""
    return tuple(
        readings
        for sentence in remark.sentences[:12]
        if sentence.stance is not Stance.RETRACTION
        for readings in _read(remark, sentence.text)
    )
