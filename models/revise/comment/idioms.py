"""Which of a language's idioms a sentence asks for."""

import re
from functools import cache

from models.revise.languages import Language

_LONGEST_SENTENCE = 400
_NEEDLESS = (
    r"un-?n?e[cs]+e[cs]+ar(?:y|ily)|unneeded|unwanted|needless|redundant|superfluous|useless"
    r"|pointless|extraneous|spurious"
)
_GONE = r"removed|dropped|omitted|deleted|skipped|avoided|left out|go(?: away)?\b"
_WORD = r"[^\s,;:!?]*[^\s,;:.!?-] "
_FILLER = rf"(?:(?!(?:and|but|just|so|missing|please)\b){_WORD})"
_REJECTS_BEFORE = re.compile(
    rf"(?:(?:\b(?:no|not|never|avoid(?:ing)?)|n'?t) {_FILLER}{{0,5}}"
    rf"|\b(?:without|remov(?:e|ing)|drop(?:ping)?|omit|delete|skip|lose|rid of|extra|surplus"
    rf"|instead of|rather than|replace|why(?! not)|{_NEEDLESS}) "
    rf"(?:(?!(?:use|add|with|by)\b){_FILLER}){{0,4}})[`'\"]?$"
)
_REJECTS_AFTER = re.compile(
    rf"[\w`'\"().]* {_FILLER}{{0,6}}?(?:{_NEEDLESS}|(?:can|could|should|may) (?:\w+ )?(?:be )?"
    rf"(?:{_GONE})|(?:not|no longer|\w+n'?t) (?:really |strictly )?(?:needed|necessary|required"
    r"|supported|available|allowed)"
    r"|does nothing)"
)
# These hold a "not" and still ask for the thing.
_ASKS_ANYWAY = re.compile(
    r"\bwhy (?:not|don'?t (?:you|we))|\b(?:should|could|would|can)n?'?t (?:this|it|we|you|these)\b"
    r"|\b(?:don'?t|do not|never) (?:omit|forget|drop|remove|skip)"
)
_WRITTEN_OUT = re.compile(r"\b(?:if|while|for) ?\(.*[=.!].*\)|\w\(.*\);|&&|\|\||\w\(.+, .+\)")
"""The reviewer wrote the code, and one idiom out of it would be half of the edit."""


@cache
def _cues(language: Language) -> list[tuple[str, re.Pattern[str], re.Pattern[str]]]:
    return [
        (
            name,
            re.compile(rf"(?<!\w)(?:{idiom.wanted})"),
            re.compile(rf"(?<!\w)(?:{idiom.unwanted})"),
        )
        for name, idiom in language.idioms.items()
    ]


def _is_rejected(sentence: str, mention: re.Match[str]) -> bool:
    before = _ASKS_ANYWAY.sub("", sentence[: mention.start()])
    return bool(
        _REJECTS_BEFORE.search(before[-120:]) or _REJECTS_AFTER.match(sentence, mention.end())
    )


def named_idioms(sentence: str, language: Language) -> list[str]:
    """The sentence is known to ask for something. "No braces" and "braces" ask for two idioms."""
    text = " ".join(sentence[:_LONGEST_SENTENCE].lower().replace("’", "'").split())
    if _WRITTEN_OUT.search(text):
        return []
    names = []
    for name, wanted, unwanted in _cues(language):
        asked = [not _is_rejected(text, mention) for mention in wanted.finditer(text)]
        asked += [_is_rejected(text, mention) for mention in unwanted.finditer(text)]
        if asked and asked[0]:
            names.append(name)
    return names
