"""The instructions in one sentence, by its phrasing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from models.revise.comment.intents import Action, Firmness, Intent
from models.revise.comment.learned import terms_around
from models.revise.comment.markup import MARK, Markup, Quoting, Snippet
from models.revise.comment.phrasings import PHRASINGS, Phrasing
from models.revise.comment.targets import Target, read_target
from models.revise.comment.vocabulary import (
    ARROW,
    FILLER,
    FUNCTION_WORDS,
    LEAD,
    MODIFIER,
    REASON,
    words,
)

_CLAUSE_START = re.compile(
    r"(?i).*(?:[;,:(] ?| [-–—]{1,2} |\.\. ?| (?:and|but|so|then|because|since|that(?= "
    r"(?:th|it|we))) )"
)
_LEAD = re.compile(rf"(?i)(?:(?!{MARK})\W)*{LEAD}")
_CLEAN_END = re.compile(rf"(?i){FILLER}(?:[ .?!)]*$|{REASON})")
_NEGATED = re.compile(
    r"(?i)(?<!why )\b(?:don'?t|do not|not|never|no need to|won'?t|without|avoid|no)"
    r"(?: (?:really|just|even|want to|need to|have to|to))* $"
)
_CONDITION = re.compile(
    r"(?i)(?:^|[,;:] |but )(?:if|unless|once|when|in case|either)\b(?! (?:possible|you (?:like"
    r"|want)|block|statement|-))| if (?:it|this|we|you|not|the)"
)
_ALTERNATIVE = re.compile(r"(?i)\bor\b(?! (?:so|something|similar|not|whatever)\b)")
_OR_ELSE = re.compile(r"(?i)\W{0,3}or (?!so\b|something|similar|not\b|whatever|smth|the like)")
_AND_MORE = re.compile(rf",? (?:and|&) {MARK}(?! (?:to|as) {MARK})\W*(?:$|[a-z])")
_NOT_THESE = re.compile(r" \(\)| of\b")
_TYPE_NAME = r"(?:long|short|byte|char|double|float|bool(?:ean)?|u?int\w*|(?-i:[A-Z]\w+))"
_HEDGE = re.compile(
    r"(?i)\b(?:maybe|perhaps|probably|could|might|may|think|guess|consider|prefer|about|optional)\b"
)
_POLITE = re.compile(r"(?i)\b(?:can|could|would|will) (?:you|we|u)\b|please|why not| about\b")
_SED = re.compile(r"s(.)((?:\\.|(?!\1).)+)\1((?:\\.|(?!\1).)*)(?:\1[gi]*)?")
_STYLES = {
    "upper case": r"screaming|upper|caps",
    "snake case": r"snake",
    "camel case": r"camel",
    "pascal case": r"pascal",
    "sentence case": r"sentence",
    "title case": r"title",
    "single quotes": r"single",
    "double quotes": r"double",
    "lower case": r"lower|small",
    "capitalised": r"capital",
}
_SIGNS = {"semi": ";", "comma": ",", "period": ".", "stop": ".", "dot": ".", "colon": ":"}
_PURPOSES = words(
    "clarify make match avoid reflect indicate show keep follow say better anything something "
    "nothing ok fine good enough new old different consistent why although prefer it's that's"
)
_PAIRS = (Action.REPLACE, Action.RENAME)


def directives(sentence: str, markup: Markup) -> list[Intent]:
    found = list(_substitutions(sentence, markup))
    taken: list[tuple[int, int]] = []
    for phrasing in PHRASINGS:
        trigger, pattern = phrasing.compiled
        if not trigger.search(sentence):
            continue
        anchored = "^" in phrasing.pattern and phrasing.name != "arrow"
        skipped = _lead_length(sentence) if anchored else 0
        for shift in dict.fromkeys((0, skipped)):
            for match in pattern.finditer(sentence[shift:]):
                start = match.start("old" if phrasing.name == "arrow" else 0) + shift
                end = match.end() + shift
                if any(first <= start < last for first, last in taken):
                    continue
                if intents := list(_intents(phrasing, match, shift, sentence, markup)):
                    found += intents
                    taken.append((start, end if _is_specific(phrasing) else start + 1))
    return found


def firmness_of(sentence: str) -> Firmness:
    if _CONDITION.search(sentence) or _ALTERNATIVE.search(sentence[4:]):
        return Firmness.MUSING
    if sentence.endswith("?") and not _POLITE.search(sentence):
        return Firmness.QUESTION
    return Firmness.HEDGED if _HEDGE.search(sentence) else Firmness.FIRM


def offered_text(text: str, markup: Markup) -> Snippet:
    """Without the article before quoted code, and the noun after it."""
    if found := re.fullmatch(rf"(?i)(?:(?:an?|the) )?({MARK})(?: [a-z]+)?", text.strip()):
        lone = markup.snippet(found[1])
        if lone.quoting != Quoting.BARE or len(text.split()) <= 2:
            return lone
    return markup.snippet(re.sub(rf"(?i)^an? (?={_TYPE_NAME}$)", "", text.strip()))


def _without_grounds(new: str, old: str) -> str:
    """After an arrow, the offer ends where it is about as long as what it replaces."""
    size = len(old.split())
    loose = r"| (?:to|and|for|in|here)\b" * (len(new.split()) > size + 2)
    stops = re.finditer(rf"(?i){REASON}{loose}", new)
    fitting = (new[: stop.start()] for stop in stops if len(new[: stop.start()].split()) >= size)
    return next(fitting, new)


def _zone_named(sentence: str) -> str:
    found = re.search(r"(?i)\bin the (?:(comment|docstring|javadoc)|string|message)", sentence)
    return "" if found is None else "comment" if found[1] else "log"


def _is_specific(phrasing: Phrasing) -> bool:
    return phrasing.name not in (
        "use",
        "arrow",
        "typo",
        "should-be",
        "should-it-be",
        "add-modifier",
        "keyword",
    )


def _lead_length(sentence: str) -> int:
    found = _LEAD.match(sentence)
    return found.end() if found else 0


def _unescaped(side: str) -> str:
    bare = re.sub(r"\\[b<>]", "", side)
    return re.sub(r"\\(\W)", r"\1", re.sub(r"^`(.+)`$", r"\1", bare))


def _substitutions(sentence: str, markup: Markup) -> Iterator[Intent]:
    for mark in re.finditer(MARK, sentence):
        snippet = markup.snippet(mark[0])
        if snippet.quoting == Quoting.SED and (sed := _SED.fullmatch(snippet.text)):
            old, new = (_unescaped(side) for side in (sed[2], sed[3]))
            cues = {"sed": 1.0, "quoting": Quoting.SED, "named_quoted": 1.0}
            action = Action.REPLACE if new.strip() else Action.REMOVE
            intent = Intent(action, old.strip(), new.strip(), part=(0, mark.start()), cues=cues)
            if old.strip() in ("...", ".*", "…"):
                intent = replace(intent, action=Action.REWRITE, named="", thing="line")
            if old == "$":
                intent = replace(intent, action=Action.INSERT, named="", place="at end")
            if old.strip() and not _NEGATED.search(sentence[: mark.start()]):
                yield replace(intent, clear=True, thing=intent.thing or _zone_named(sentence))


def _intents(
    phrasing: Phrasing, match: re.Match[str], shift: int, sentence: str, markup: Markup
) -> Iterator[Intent]:
    groups = {name: text for name, text in match.groupdict().items() if text}
    before, after = sentence[: match.start() + shift], sentence[match.end() + shift :]
    clause = found.end() if (found := _CLAUSE_START.match(before)) else 0
    opening = before[clause:]
    if _NEGATED.search(opening) and phrasing.name not in ("trailing-space", "indent"):
        return
    unread = opening[_lead_length(opening) :]
    if phrasing.name == "and-rename":
        unread, clause = "", len(before)
    old = groups.get("old") or groups.get("also_old") or ""
    if phrasing.subject and not old:
        old, unread = unread, ""
    target = read_target(old, markup)
    if phrasing.name in ("arrow", "typo") or (target.vague and phrasing.action in _PAIRS):
        lead = old[: _lead_length(old)]
        if not (lead.strip() and groups.get("new", "").lower().startswith(lead.strip().lower())):
            old = old.removeprefix(lead) or old
        target = Target((markup.snippet(old.strip()).text,), quoted=phrasing.name == "arrow")
    if target.elsewhere or (phrasing.action is Action.REMOVE and _NOT_THESE.match(after)):
        return
    offer = offered_text(groups.get("new") or groups.get("also") or "", markup)
    if phrasing.name == "arrow":
        offer = markup.snippet(_without_grounds(groups["new"].strip(), old))
    elif re.search(ARROW, groups.get("new", "")):
        return
    if phrasing.name == "never-thrown":
        target = Target(thing="throws")
    cues = {
        f"phrasing.{phrasing.name}": 1.0,
        "unread_before": len(unread.split()),
        "clean_end": _CLEAN_END.match(after) is not None,
        "named_quoted": target.quoted,
        "vague": target.vague,
        "quoting": offer.quoting,
        "doubts": phrasing.doubts,
        "or_else": _OR_ELSE.match(after) is not None or bool(_ALTERNATIVE.search(offer.text)),
        "and_more": _AND_MORE.match(after) is not None,
        "replaces": match[0][:7].lower() == "replace",
        "tight_arrow": phrasing.name == "arrow" and re.search(r"\S->\S", match[0]) is not None,
        "sets": match[0][:4].lower() == "set ",
        "conditional": _CONDITION.search(sentence) is not None,
    }
    firmness = Firmness.MUSING if phrasing.doubts else firmness_of(sentence)
    place = groups.get("place", target.place).lower().replace("the ", "")
    offered = phrasing.offers or offer.text
    intent = Intent(
        phrasing.action,
        offered=offered,
        thing=target.thing or _zone_named(sentence) * (phrasing.action is not Action.REMOVE),
        place=place,
        firmness=firmness,
        clear=not (unread.strip() or target.vague or phrasing.doubts),
        cues=cues,
        terms=terms_around(before, after, phrasing.name),
    )
    if letter := groups.get("letter"):
        target = replace(target, names=(markup.snippet(letter).text,))
    if beside := groups.get("beside"):
        intent = replace(intent, cues=cues | {"beside": 1.0})
        target = replace(target, names=(markup.snippet(beside).text,))
    for number, name in enumerate(target.names or ("",)):
        # Each name of a list is a part of its own.
        yield from _settled(replace(intent, named=name, part=(0, clause + number / 100)), offer)


def _settled(intent: Intent, offer: Snippet) -> Iterator[Intent]:
    """The intent in the operators' terms, and its other readings."""
    action, offered = intent.action, intent.offered
    if action is Action.RESTYLE:
        style = next(name for name, said in _STYLES.items() if re.search(f"(?i){said}", offered))
        yield replace(intent, offered=style)
    elif action in (Action.ADD_MODIFIER, Action.DROP_MODIFIER):
        if re.fullmatch(rf"(?i)(?:{MODIFIER}(?: and |, | |/)?)+", offered):
            wanted = " ".join(re.findall(f"(?i){MODIFIER}", offered)).lower()
            yield replace(intent, offered=re.sub(r"package.\w+", "package-private", wanted))
    elif (
        action is Action.INSERT
        and offer.quoting == Quoting.WORDS
        and intent.cues.get("phrasing.add-sign")
    ):
        yield replace(intent, offered=next(v for k, v in _SIGNS.items() if k in offered.lower()))
    elif action is Action.REMOVE and intent.thing == "change":
        return  # It asks for the old lines back, and we do not have them.
    elif action is Action.REMOVE and intent.thing == "tab":
        yield replace(intent, action=Action.RESPACE, offered="no tab")
    elif action is Action.REMOVE and intent.thing in ("space", "blank line"):
        yield replace(intent, action=Action.RESPACE, offered=f"no {intent.thing}")
    elif action is Action.REMOVE and re.fullmatch(MODIFIER, intent.named):
        if intent.thing == "function":
            yield replace(intent, named="")  # As in "unused private method".
            return
        yield replace(intent, action=Action.DROP_MODIFIER, named="", offered=intent.named)
        yield from [intent] * bool(intent.cues["named_quoted"])
    elif action is Action.MOVE:
        yield replace(intent, thing="import", place="top")
    elif action in (*_PAIRS, Action.REWRITE):
        yield from _replacements(intent, offer)
    else:
        yield intent


def _is_description(intent: Intent, said: list[str]) -> bool:
    """Unquoted words may say what the text should be like, and not what it should be."""
    if intent.action is Action.RENAME:
        return said[0] in _PURPOSES or not intent.cues["clean_end"]
    if said in (["true"], ["false"]):
        return False
    if intent.cues["unread_before"] > 1 or not intent.cues["clean_end"] or said[0] in _PURPOSES:
        return said[0].isalpha() or len(said) > 1
    if said[0] in ("a", "an") and intent.named.lower().split()[:1] not in (["a"], ["an"]):
        return True
    passive = "phrasing.should-be" in intent.cues or "phrasing.should-it-be" in intent.cues
    if passive and re.fullmatch(r"[a-z]+(?:ed|ly|ble)", said[0]):
        return True
    return bool(intent.named) and len(said) > len(intent.named.split()) + 1


def _replacements(intent: Intent, offer: Snippet) -> Iterator[Intent]:
    said = intent.offered.lower().split()
    talk = offer.quoting == Quoting.WORDS and set(said) <= FUNCTION_WORDS
    if not said or offer.quoting == Quoting.SED or (talk and not intent.cues["named_quoted"]):
        return
    if offer.quoting == Quoting.WORDS and "phrasing.arrow" not in intent.cues:
        if _is_description(intent, said):
            if intent.action is not Action.RENAME:
                yield replace(intent, action=Action.REWRITE, named="", clear=False)
            return
        intent = replace(intent, cues={**intent.cues, "english": said[0].isalpha()})
    if intent.action is Action.RENAME or intent.named:
        yield intent
    # What it names may be a description, and then the offer has to find its own place.
    if intent.action is not Action.RENAME or not re.fullmatch(r"\$?\w+", intent.offered):
        cues = {**intent.cues, "also_named": bool(intent.named)}
        yield replace(intent, action=Action.REWRITE, cues=cues)
