"""Sentences in which writers blame only themselves, or curse only a thing.

The training data calls many of them toxic. Nobody wants an alert about one.
"""

import re

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_FOOLISH = (
    r"(?:idiot\w*|moron\w*|fool\w*|stupid\w*|dumb\w*|silly|dense|lazy|blind|useless|incompetent"
    r"|clueless|noob|dummy|jerk|muppet|clown|ass|crappy|shitty|sloppy|ugly|horrible|terrible"
    r"|awful|braindead|garbage|rubbish|trash|crap|shit|mess|junk|sucks?)"
)
_OWN_WORK = rf"my (?:\w+ ){{1,2}}(?:is|was|are|were) (?:\w+ )?{_FOOLISH}"
_ABOUT_ONESELF = re.compile(
    rf"\bi(?:'m|'ve been| am| was| feel| felt| must be| must have been)\b[\w' "
    rf"]{{0,30}} {_FOOLISH}\b"
    r"|\bi(?:'ve| have)?(?: \w+ly| just| must have)? (?:screwed|fucked|messed|cocked|botched|goofed"
    r"|forgot|missed|broke|overlooked|misread|suck|hate|loathe)\b"
    rf"|\bi (?:wrote|made|did|had|left)\b[\w' ]{{0,30}} {_FOOLISH}\b"
    rf"|\bmy (?:own )?(?:\w+ ){{0,3}}{_FOOLISH}\b|\bmy (?:bad|fault|mistake)\b"
    rf"|\b{_FOOLISH}\b[\w' ]{{0,30}} (?:of me|of mine|on my part|i am|i wrote|i have|i made)\b"
    rf"|\b{_FOOLISH} me\b|\bshame on me\b|\bof mine (?:\w+ ){{1,3}}{_FOOLISH}\b",
    re.IGNORECASE,
)
_ABOUT_OTHERS = re.compile(
    r"@user|\b(?:you\w*|u|ur|he|she|him|her|his|they|them|their|people|guys|who\w*|someone"
    r"|everyone|maintainers?|dev(?:eloper)?s|team|community|project|idiots|morons)\b",
    re.IGNORECASE,
)
_INTERJECTION_WORDS = 2


def only_blames_own_work(prose: str) -> bool:
    """The whole comment is that one clause, so it has no room for an attack."""
    is_one_clause = re.fullmatch(rf"{_OWN_WORK}\W*", prose, re.IGNORECASE)
    return bool(is_one_clause) and not _ABOUT_OTHERS.search(prose)


def without_self_criticism(prose: str) -> str:
    """A bare oath beside such a sentence goes with it."""
    sentences = _SENTENCE_END.split(prose.replace("’", "'"))
    others = [s for s in sentences if _ABOUT_OTHERS.search(s) or not _ABOUT_ONESELF.search(s)]
    if len(others) == len(sentences):
        return prose
    return " ".join(
        s for s in others if len(s.split()) > _INTERJECTION_WORDS or _ABOUT_OTHERS.search(s)
    )
