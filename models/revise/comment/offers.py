"""Text that a comment may be offering with no word of instruction: "nit: `{}`", "recieves"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from models.revise.comment.intents import Action, Intent
from models.revise.comment.learned import ngrams, terms_around
from models.revise.comment.markup import MARK, Markup, Quoting
from models.revise.comment.vocabulary import LABEL, MODIFIER

_LABEL = re.compile(rf"(?i)^(?:{LABEL}(?![\w'-])[ ,:;.!-]*+\s*+){{0,3}}")
_TALK = re.compile(
    r"(?i)\b(?:i|i'\w+|you|your|we|us|let'?s|please|pls|maybe|perhaps|why|instead|nit|typo|here"
    r"|ditto|thanks?|sorry|above|below|think|seems?|probably|unnecessary|needed|redundant|lgtm)\b"
    r"|^(?:what|how|where|who|is|are|does|do|did|should\w*|could|can|would|will|isn'?t|this|these|it"
    r"|that|same|see|ok|okay|yes|no|not|nice|good|great|done|also|and|but|so|hmm+|unused|missing"
    r"|check|fix|remove|add|move|use|rename|make|need|needs|update(?= \w+$))\b"
    r"(?=\W+\w)"
)
_REMARK = re.compile(
    r"(?i)(?:ok(?:ay)?|yes|no|nope|done|ack|same|again|fix(?:ed|me)?|this|what|oops|nice|good|wrong"
    r"|remove|delete|drop|unused|extra|revert|unrelated|missing|format(?:ting)?|rename|move|update"
    r"|indent\w*|typos?|spelling|naming|long|import|blank|why|here|too|nit|lgtm|test|check"
    r"|duplicate|comment|todo|really|likewise|agreed?|style|spaces?|tabs?|order|etc|eh|huh|[+-]1"
    rf"|(?:(?!{MARK})\W)*)"
)
_ASIDE = re.compile(r"\s+\([^()]*\)[.?]*$|\s*\?+$")
_AGAINST = re.compile(
    r"(?i)\b(?:not|n't|no|never|avoid|without|instead of|rather than|than|why|unlike|from"
    r"|remove|drop|delete|rename|replace|like|see|in|by|if|when|since|because)"
    r"(?: (?:use|using|call|the|a|an|need|for|to|is|this|be))* $"
)
_BELITTLES = re.compile(
    r"(?i)no need|n'?t need|not need|unnecessar|redundant|already|why|remov|drop|useless|unused"
    r"|avoid|without|superfl|implied|default|not (?:necessary|required|use)|don'?t use"
)
_NUMBER = r"(?<![\w.#+-])(?:20\d\d ?[-–] ?20\d\d|v?\d+(?:\.\d+)*)(?!\w|[.-]\w)"
_REFERENCE = re.compile(r"(?i)\b(?:lines?|l|ps|patch ?set|patch|step|item|bug|issue|and)[ #]*$")
_PARTS = {
    "throws": re.compile(r"\bthrow|exception"),
    "cast": re.compile(r"\bcast"),
    "null check": re.compile(r"\bnull\b"),
    "parentheses": re.compile(r"\bpar[ae]n(?:s|th)|brackets"),
}
_MAX_LINES = 12


def unintroduced(markup: Markup) -> Iterator[Intent]:
    """Each paragraph, line or sentence that may be meant word for word."""
    for index, paragraph in enumerate(markup.paragraphs[:4]):
        text = _LABEL.sub("", paragraph)
        lines = text.split("\n")
        shapes = {text: "paragraph"}
        head, colon, rest = text.partition(":")
        if colon and rest[:1].isspace() and len(head.split()) > 1 - len(head) // 4:
            shapes.setdefault(rest.strip(), "after_colon")
        for line in lines[:_MAX_LINES] if len(lines) > 1 else ():
            shapes.setdefault(_LABEL.sub("", line.strip()), "line")
        shapes.setdefault(re.split(r"(?<=[.?]) +(?=[A-Z(])| - ", lines[0])[0], "opening")
        for place, (piece, shape) in enumerate(shapes.items()):
            part = (-1 - index, place if shape == "line" else 0)
            for intent in _as_written(piece, markup, {f"shape.{shape}": 1.0, "paragraph": index}):
                yield replace(intent, part=part)


def _as_written(piece: str, markup: Markup, cues: dict[str, float]) -> Iterator[Intent]:
    bare = _ASIDE.sub("", piece).strip()
    if starred := re.fullmatch(r"\*+([\w' ]+)\**|([\w' ]+)\*", bare):
        bare = starred[1] or starred[2]
    bare = re.sub(r"(?<=\w )\*(\w+)\*(?= \w|$)", r"\1", bare)
    if re.fullmatch(rf"(?:{MARK}|[\w'-]+)[.!]+", bare):
        bare = bare.rstrip(".!")
    snippet, talk = markup.snippet(bare), len(_TALK.findall(bare))
    if snippet.quoting == Quoting.SED or _REMARK.fullmatch(bare) or "->" in bare:
        return
    if talk > 1 + len(bare.split()) // 12 or (talk and len(bare.split()) < 3):
        return
    more = {"quoting": snippet.quoting, "talk": talk, "asked": piece.endswith("?")}
    more["says_or"] = re.search(r"(?i) or ", bare) is not None
    said = ngrams(bare)
    terms = (f"first {said[0]}", *(f"said {term}" for term in said)) if said else ()
    yield Intent(Action.REWRITE, "", snippet.text, clear=not talk, cues=cues | more, terms=terms)


def mentions(sentence: str, markup: Markup) -> Iterator[Intent]:
    """Quoted code inside a sentence. It may be the new text, or what should go."""
    belittled = _BELITTLES.search(sentence)
    for mark in list(re.finditer(rf"{MARK}|{_NUMBER}", sentence))[:6]:
        snippet = markup.snippet(mark[0])
        if snippet.quoting == Quoting.SED or snippet.text.startswith("http"):
            continue
        if snippet.quoting == Quoting.WORDS and _REFERENCE.search(sentence[: mark.start()]):
            continue
        against = _AGAINST.search(sentence[: mark.start()]) is not None
        set_off = snippet.quoting == Quoting.BLOCK or sentence[: mark.start()].endswith(": ")
        cues = {"shape.mention": 1.0, "quoting": snippet.quoting, "against": against}
        terms = terms_around(sentence[: mark.start()], sentence[mark.end() :], "mention")
        mention = Intent(Action.REWRITE, part=(0, mark.start()), terms=terms)
        cues["set_off"] = set_off
        cues["or_else"] = bool(re.match(rf",? or {MARK}", sentence[mark.end() :])) or bool(
            re.search(rf"{MARK},? or $", sentence[: mark.start()])
        )
        yield replace(mention, offered=snippet.text, clear=set_off and not against, cues=cues)
        if belittled and snippet.quoting not in (Quoting.BLOCK, Quoting.WORDS):
            doubt = {"shape.mention": 1.0, "named_quoted": 1.0, "doubts": 1.0}
            yield replace(mention, action=Action.REMOVE, named=snippet.text, cues=doubt)


def topics(sentence: str) -> Iterator[Intent]:
    """A modifier or a part that is only talked about may be meant to come or to go."""
    guess = Intent(Action.REMOVE, part=(0, -1), cues={"shape.topic": 1.0})
    sentence = re.sub(r"\bsynchroni[sz]\w+|thread[ -]safe", "synchronized", sentence.lower())
    for word in list(dict.fromkeys(re.findall(rf"\b{MODIFIER}", sentence)))[:2]:
        offered = re.sub(r"package.\w+", "package-private", word)
        yield replace(guess, action=Action.DROP_MODIFIER, offered=offered)
        yield replace(guess, action=Action.ADD_MODIFIER, offered=offered)
    for part, said in _PARTS.items():
        yield from [replace(guess, thing=part)] * bool(said.search(sentence))
