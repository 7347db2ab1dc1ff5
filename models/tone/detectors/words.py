"""Split prose into sentences of lower-case tokens, once for all the detectors."""

import re
from dataclasses import dataclass
from functools import lru_cache

BATCH = 256
"""Texts that several detectors can read in turn before the earliest is forgotten."""

URL = "<url>"
MENTION = "<mention>"
NUMBER = "<number>"
NEGATIONS = frozenset(
    {"not", "no", "never", "neither", "nor", "none", "nothing", "nobody", "without", "hardly"}
)

_TOKEN = re.compile(
    r"""(?P<url>(?:https?://|www\.)\S+)
      | (?P<face>
            :(?:[+-]1|100|[a-z][a-z_]{1,40}):(?![a-z])
          | (?<!\S):[a-z][a-z -]{1,40}[a-z]:(?!\S)
          | (?<![:;=(])(?:[:;]['^]?-?|(?<!\w)=-?)(?:\)+|\(+(?![\w(])|[DPp](?!\w))
          | (?<![\w:]):-?[/\\|Ss](?![\w/\\]) | (?<=\w):-?/(?!\S)
          | (?<!\S)(?:\^_?\^|-_-|>_<|T_T|=/|<3|\\o/|[xX]D|[+-]1)(?![\w=]|\.\d)
        )
      | (?P<mention>(?<!\w)@[\w-]+)
      | (?P<word>\w+(?:(?:'|\*+|\.(?=[a-z]))\w+)*)
      | (?P<stop>[.!?]+|\n\s*\n)
      | (?P<mark>[,;:()]|[\u2600-\u27bf\U0001f300-\U0001faff])
    """,
    re.VERBOSE,
)
_CLAUSE_ENDS = frozenset({",", "(", ")", "but"})
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_BRACKETS = re.compile(r"([()])\1+")
_ENDINGS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}
_NEGATED = "do does did is are was were has have had should would could must need"
_CONTRACTIONS = {
    **{f"{verb}{ending}": (verb, "not") for verb in _NEGATED.split() for ending in ("n't", "nt")},
    **dict.fromkeys(["can't", "cant", "cannot"], ("can", "not")),
    **dict.fromkeys(["won't", "wont"], ("will", "not")),
    **{f"{word}'s": (word, "is") for word in ("it", "that", "there", "here", "what", "he", "she")},
    **{
        f"{pronoun}'{ending}": (pronoun, verb)
        for pronoun in ("i", "you", "we", "they", "it", "that", "he", "she")
        for ending, verb in _ENDINGS.items()
    },
    "ain't": ("is", "not"),
    "let's": ("let", "us"),
    "im": ("i", "am"),
    "thats": ("that", "is"),
}

Sentence = tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    sentences: tuple[Sentence, ...]
    tokens: tuple[str, ...]
    shouted: int
    """Words in capitals."""
    stretched: int
    """Words like "sooo"."""


@lru_cache(maxsize=BATCH)
def read(text: str) -> Reading:
    sentences: list[list[str]] = [[]]
    shouted = stretched = 0
    for match in _TOKEN.finditer(text.replace("’", "'")):
        token, sentence = match.group(), sentences[-1]
        match match.lastgroup:
            case "word":
                words, is_shouted, is_stretched = _word(token)
                sentence += words
                shouted += is_shouted
                stretched += is_stretched
            case "stop":
                if sentence:
                    sentence.append(_stop(token))
                    sentences.append([])
            case "face":
                sentence.append(_BRACKETS.sub(r"\1", token.lower()).replace(" ", "_"))
            case "url":
                sentence.append(URL)
            case "mention":
                sentence.append(MENTION)
            case _:
                sentence.append(token)
    whole = tuple(tuple(sentence) for sentence in sentences if sentence)
    return Reading(whole, tuple(t for sentence in whole for t in sentence), shouted, stretched)


@lru_cache(maxsize=8192)
def _word(token: str) -> tuple[Sentence, bool, bool]:
    """Its plain form, whether it is shouted, and whether it is stretched."""
    word, runs = _STRETCHED.subn(r"\1\1", token.lower())
    plain = _CONTRACTIONS.get(word) or (NUMBER if word.isdigit() else word,)
    return plain, len(token) > 2 and token.isupper() and token.isalpha(), runs > 0


def _stop(marks: str) -> str:
    if "!" in marks and "?" in marks:
        return "?!"
    for mark in "!?":
        if mark in marks:
            return mark * min(marks.count(mark), 2)
    return "..." if ".." in marks else "."


def is_negated(sentence: Sentence, position: int, reach: int = 3) -> bool:
    """Whether a negation stands shortly before the word, in the same clause. A face ends one."""
    for token in reversed(sentence[max(0, position - reach) : position]):
        if token in _CLAUSE_ENDS or token[0] in ":;=":
            break
        if token in NEGATIONS:
            return True
    return False
