"""The code that a comment mentions, and whether it speaks of it as wanted or unwanted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from models.revise.literal.remark import MARK, Quoting, Remark, Snippet
from models.revise.literal.stance import Stance
from models.revise.literal.words import COMMON, KEYWORDS

MAX_MENTIONS = 14

_WANTED_AFTER = re.compile(
    r"(?:\b(?:use|using|to|be|with|by|just|simply|like|maybe|perhaps|about|as|say|read|write|do|try"
    r"|prefer|suggest|consider|mean|meant|return|call|it|named?|called|why not|e\.g\.|add|missing"
    r"|probably|into)(?: (?:an?|the|just|simply))?[:,]?|->|=>|→|:|^) ?$"
)
_WANTED_BEFORE = re.compile(
    r",? (?:instead(?! of)|instead of|rather than|(?:would|might|may|could|should) (?:be|work|do)"
    r"|is (?:better|more|enough|simpler|clearer|preferred|fine|sufficient)|here\W*$)|\?$"
)
_UNWANTED_AFTER = re.compile(
    r"\b(?:instead of|than|remove|removing|delete|drop|rid of|without|replace|rename|change|from"
    r"|avoid|over|omit|why|(?:no|n't|not|we|you) need(?: for| to)?|(?:not|n't|never) (?:use|be))"
    r"(?: (?:an?|the|this|that|using|use|call|calling|extra|do))* $"
)
_UNWANTED_BEFORE = re.compile(
    r" ?(?:->|=>|→)|(?: \w{1,12})? (?:(?:is|are|seems|looks) ?(?:not|n't|redundant|unne|unused"
    r"|useless"
    r"|no longer|deprecated)|(?:can|should|could) be (?:removed|dropped|deleted|omitted|replaced))"
)
_FORBIDDEN_AFTER = re.compile(
    r"(?<!why )\b(?:do not|don'?t|never|wouldn'?t|(?<=\w )(?:shouldn'?t|can'?t)|should not|cannot"
    r"|avoid"
    r"|no need to|not)(?: (?:think|we|you|should|need|to|want))* (?:use |using |be |add "
    r"|call )?(?:an? |the )?$"
)
_WORD = re.compile(rf"{MARK}|(?<![\w'-])-?\w+(?:\.\d+)?(?![\w'])|(?<!\S)[<>=!&|]{{1,3}}(?!\S)")
_PHRASE_START = re.compile(
    r"(?:^|: |-> ?|=> ?|\b(?:use|be|to|just|do|write|like|with|about|try|say|maybe|read) )"
    r"|(?=\b(?:return|throw|if ?\())"
)
_PHRASE_END = re.compile(r"(?: here\b| instead\b| would\b| is\b| and\b| so\b|[?!.]*$)")
_CODE_SIGN = re.compile(rf"[=<>!&|+*]|\w\(|^(?:return|throw) |{MARK} {MARK}")


@dataclass(frozen=True)
class Mention:
    snippet: Snippet
    wanted: bool
    unwanted: bool
    forbidden: bool
    """As in "don't use it": such code is never written."""
    is_phrase: bool = False
    """A run of unquoted words, which may be code or new wording."""

    def evidence(self) -> dict[str, float]:
        return {
            "quoting": self.snippet.quoting,
            "wanted": self.wanted,
            "unwanted": self.unwanted,
            "phrase": self.is_phrase,
            "snippet_tokens": len(self.snippet.tokens),
        }


def _in_sentence(remark: Remark, text: str, *, terse: bool) -> Iterator[Mention]:
    lower = text.lower() if len(text.lower()) == len(text) else text
    for word in _WORD.finditer(text):
        snippet = remark.snippet(word[0])
        plain = snippet.quoting == Quoting.WORD
        if not snippet.tokens or (plain and word[0].lower() in COMMON - KEYWORDS):
            continue
        before, after = lower[max(0, word.start() - 40) : word.start()], lower[word.end() :]
        unwanted = bool(_UNWANTED_AFTER.search(before) or _UNWANTED_BEFORE.match(after))
        introduced = (bool(before) or not plain) and _WANTED_AFTER.search(before)
        wanted = not unwanted and bool(introduced or _WANTED_BEFORE.match(after))
        codelike = word[0] in KEYWORDS - COMMON or not word[0].isalpha()
        capital = word.start() > 0 and word[0][0].isupper()
        if not plain or wanted or unwanted or terse or codelike or capital:
            yield Mention(snippet, wanted, unwanted, bool(_FORBIDDEN_AFTER.search(before)))


def _phrases(remark: Remark, text: str) -> Iterator[Mention]:
    for start in list(_PHRASE_START.finditer(text))[:6]:
        rest = text[start.end() :]
        end = _PHRASE_END.search(rest)
        phrase = rest[: end.start() if end else None]
        forbidden = bool(_FORBIDDEN_AFTER.search(text[: start.end()][-40:].lower()))
        if " " in phrase and _CODE_SIGN.search(phrase) and phrase.count(" ") < 14:
            snippet = Snippet(remark.unmask(phrase), Quoting.BARE)
            yield Mention(snippet, bool(start[0]), False, forbidden, True)
        elif " " in rest and (
            not start[0] or start[0].strip() in (":", "->", "=>", "say", "read", "be")
        ):
            snippet = Snippet(remark.unmask(rest.rstrip("?")), Quoting.WORD)
            yield Mention(snippet, bool(start[0]), False, forbidden, True)


@lru_cache(maxsize=16)
def read_mentions(remark: Remark) -> tuple[Mention, ...]:
    """The likeliest to be code come first."""
    found: dict[str, Mention] = {}
    for sentence in remark.sentences:
        if sentence.stance is Stance.RETRACTION:
            continue
        terse = sentence.text.count(" ") < 4
        for mention in (
            *_in_sentence(remark, sentence.text, terse=terse),
            *_phrases(remark, sentence.text),
        ):
            known = found.get(mention.snippet.text)
            if mention.snippet.quoting != Quoting.SED and (
                known is None or mention.wanted > known.wanted
            ):
                found[mention.snippet.text] = mention
    ranked = sorted(
        found.values(), key=lambda m: (m.is_phrase or not m.snippet.quoting, not m.wanted)
    )
    return tuple(ranked[:MAX_MENTIONS])
