"""What a noun phrase points at: "this unused import", "`n` and `m`", "the call in other.go"."""

import re
from dataclasses import dataclass

from models.revise.comment.markup import MARK, Markup, Quoting
from models.revise.comment.vocabulary import FILLER, LEAD, words

_THINGS = {
    "blank line": r"(?:blank|empty|new|extra|double) ?lines?|line (?:spaces?|gap|break)"
    r"|empty rows?",
    "space": r"(?:white ?|blank ?)?spaces?|blanks?|ws|spacing",
    "tab": r"tabs?",
    "comment": r"comment(?:ed)?(?:[ -]out)? (?:code|lines?|part|block|stuff)|comments?|todos?|fixme"
    r"|disabled code|javadoc|doc ?string",
    "import": r"imports?|includes?|headers?",
    "log": r"(?:debug|log|print)(?:g?ing)? (?:statements?|lines?|messages?|code|output|print|log)s?"
    r"|logs?|logging|prints?|printf|println|traces?|debug",
    "check": r"(?:null |nil )?checks?|conditions?|conditionals?|if(?: statement| block)?|guard",
    "semicolon": r"semi[ -]?colons?",
    "comma": r"commas?",
    "period": r"periods?|full ?stop|dots?",
    "colon": r"colon",
    "hyphen": r"hyphen|dash",
    "parentheses": r"parenthes[ie]s|parens?|paranthes[ie]s|brackets",
    "quotes": r"quotes|quotation marks",
    "cast": r"(?:type ?)?cast(?:s|ing)?",
    "initialiser": r"initiali[sz](?:er|ation)|default value",
    "throws": r"throws(?: clause| declaration)?|exceptions?",
    "annotation": r"annotations?|decorators?",
    "parameter": r"param(?:eter)?s?|arg(?:ument)?s?",
    "function": r"functions?|func|methods?|constructor|ctor|helper|tests?(?: case)?",
    "variable": r"variables?|vars?|fields?|constants?|members?|locals?|property|attribute",
    "qualifier": r"prefix|qualifier|namespace|package name",
    "return": r"return",
    "column": r"columns?",
    "change": r"changes?|modifications?|edits?|diff|reformat\w*",
    "word": r"words?|keywords?|modifiers?|suffix|part|bit|option|flag|tag|string|value|key|name"
    r"|type|class|struct|enum|level|operator|call|letter",
    "heading": r"headings?|titles?",
    "block": r"block|section|paragraph|dependency|element|entry|step|task|case|branch|loop",
    "line": r"lines?(?: of code)?|statements?|code|assert(?:ion)?s?|assignment|declaration|stuff"
    r"|sentence|ones?|output|definition",
}
_THING = re.compile(
    "|".join(rf"\b(?P<t{n}>{pattern})(?![\w-])" for n, pattern in enumerate(_THINGS.values())), re.I
)
_EMPTY = words(
    "this that the these those both all a an it them me one two three 2 3 of whole entire extra "
    "unused unnecessary unneeded redundant stray spurious superfluous duplicate "
    "duplicated dead old "
    "leftover commented trailing leading obsolete useless stale outdated temporary "
    "double extraneous "
    "additional unwanted added explicit final same now also here still really probably is from "
    "i we you please think and or"
) - {"final"}
_PLACE = re.compile(r"(?i)\b(?:above|below|previous|next|following|preceding|first|last|second)\b")
_ELSEWHERE = re.compile(
    r"(?i)\b(?:other|another|lines? #?\d|l\d|file|commit|patch|caller|call sites?|rest of)\b"
)
_FILE_NAME = re.compile(r"[\w/-]{1,80}\.(?:go|py|java|[ch](?:pp)?|[jt]sx?|rs|rb|md|ya?ml|sh|kt|cs)")
_EDGES = re.compile(rf"(?i)^{LEAD}|{FILLER}[ .?!,:]*$")
_LOCATION = re.compile(r"(?i) (?:in|from|on|at|for|of|to|after|before|around|between|with) ")
_MAX_PLAIN_WORDS = 4


@dataclass(frozen=True)
class Target:
    names: tuple[str, ...] = ()
    thing: str = ""
    place: str = ""
    """`above`, `last` and the like."""
    quoted: bool = False
    vague: bool = False
    """It has words that were not understood."""
    elsewhere: bool = False
    """It is in some other place than the commented lines."""


def read_target(phrase: str, markup: Markup) -> Target:
    phrase = _EDGES.sub("", phrase.strip())
    head, *located = _LOCATION.split(f" {phrase} ", maxsplit=1)
    where = markup.snippet("".join(located).strip()).text
    elsewhere = bool(_ELSEWHERE.search(phrase) or _FILE_NAME.search(where))
    elsewhere &= not re.match(r"(?i)(?:this|the whole) file", where)
    place = found[0].lower() if (found := _PLACE.search(head)) else ""
    kinds = [int((each.lastgroup or "t0")[1:]) for each in _THING.finditer(head)]
    thing = list(_THINGS)[min(kinds)] if kinds else ""
    if quoted := [markup.snippet(mark) for mark in re.findall(MARK, head)]:
        rest = [
            w for w in _THING.sub("", re.sub(MARK, " ", head)).split() if w.lower() not in _EMPTY
        ]
        if (
            len(rest) > 0
            and all(each.quoting == Quoting.BARE for each in quoted)
            and _is_code(rest)
        ):
            return Target(
                (markup.snippet(head.strip()).text,), thing, place, True, False, elsewhere
            )
        names = tuple(each.text for each in quoted)
        return Target(names, thing, place, True, len(rest) > 1, elsewhere)
    plain = [w for w in _PLACE.sub("", _THING.sub("", head)).split() if w.lower() not in _EMPTY]
    if len(plain) > _MAX_PLAIN_WORDS:
        return Target((), thing, place, vague=True, elsewhere=elsewhere)
    return Target((" ".join(plain),) if plain else (), thing, place, elsewhere=elsewhere)


def _is_code(pieces: list[str]) -> bool:
    return any(re.search(r"[=<>&|()]", piece) for piece in pieces)
