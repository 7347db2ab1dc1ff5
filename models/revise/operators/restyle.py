"""Changes of letter case and of quotation marks."""

import re
from collections.abc import Iterator

from models.revise.code.names import declared_on
from models.revise.code.source import NAME, Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone
from models.revise.comment.intents import Intent
from models.revise.operators.dictionary import is_english
from models.revise.operators.edit import Edit
from models.revise.operators.replace import places_of
from models.revise.operators.substitute import outside_addresses, substituted
from models.revise.operators.words import is_compound, subwords

_SUMMARY = "changes the letter case"
_LABEL = re.compile(
    r"[^\w@\\]*(?:\d+\W*)?(?:(?:[@\\:](?:param|throws)(?:\[\w+\])? +\S+|[@\\:]\w+:?)\W*)?"
)
_CAPITALISED = re.compile(r"(?<![\w`])[A-Z][a-z]+\b")
_MINOR_WORDS = 3


def styled(name: str, style: str) -> str:
    prefix, parts = name[: len(name) - len(name.lstrip("$_"))], subwords(name)
    if style in ("snake case", "upper case"):
        joined = "_".join(parts)
        return prefix + (joined.upper() if style == "upper case" else joined)
    if style in ("camel case", "pascal case"):
        joined = "".join(part.capitalize() for part in parts)
        return prefix + (joined if style == "pascal case" else joined[:1].lower() + joined[1:])
    if style == "lower case":
        return name.lower() if name.isupper() or "_" in name else name[:1].lower() + name[1:]
    return name[:1].upper() + name[1:]


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    style = intent.offered
    if not code.commented:
        return
    if style.endswith("quotes"):
        yield from _requoted(code, "'" if style == "single quotes" else '"')
    elif style in ("sentence case", "title case"):
        yield from _heading(code, style)
    elif len(intent.named) == 1 and "phrasing.letter" in intent.cues:
        yield from _letter(code, intent.named, lower=style == "lower case")
    elif (
        places := places_of(code, intent.named, code.commented, any_case=True)
        if NAME.fullmatch(intent.named)
        else []
    ):
        in_prose = [at for at in places if code.region_at(at.start).zone]
        if style == "capitalised" and is_compound(intent.named) and in_prose:
            splices = outside_addresses(
                code, (Splice(a.start, a.stop, intent.named) for a in in_prose)
            )
            yield Edit(splices, "restyle", _SUMMARY, {"named": 1})
            return
        yield from _restyled(
            code, places if len(intent.named) > 1 else in_prose, style, {"named": 1}
        )
        yield from _first_word(code, style) if intent.thing else ()
    else:
        declared = declared_on(code, code.commented)
        for name in (
            declared if len(declared) <= 2 and intent.thing not in ("comment", "log") else ()
        ):
            places = places_of(code, name, code.commented)
            yield from _restyled(code, places, style, {"choices": len(declared)})
        yield from _first_word(code, style)


def _letter(code: Code, letter: str, *, lower: bool) -> Iterator[Edit]:
    """ "Capital S" is for the one word that starts with it."""
    old, new = (letter.upper(), letter.lower()) if lower else (letter.lower(), letter.upper())
    words = code.in_prose(rf"(?<![\w@\\'./-])(?P<word>{old})[a-z]*\b(?![_(])")
    for found in words if len(words) <= 2 else ():
        facts = {"letter": 1, "choices": len(words), "first_word": found is words[0]}
        yield Edit([Splice(*found.span("word"), new)], "restyle", _SUMMARY, facts)


def _restyled(
    code: Code, places: list[range], style: str, facts: dict[str, float]
) -> Iterator[Edit]:
    splices = [
        Splice(at.start, at.stop, styled(code.text[at.start : at.stop], style)) for at in places
    ]
    changed = [s for s in outside_addresses(code, splices) if code.text[s.start : s.end] != s.text]
    if changed:
        yield from substituted(code, changed, "restyle", _SUMMARY, facts)


def _first_word(code: Code, style: str) -> Iterator[Edit]:
    """Of the first string, comment or piece of prose on the lines."""
    first = next((i for i in code.tokens_on(code.commented) if code.zones[i]), None)
    if first is None or style not in ("capitalised", "lower case"):
        return
    label = _LABEL.match(code.text, code.starts[first], code.commented_offsets[1])
    word = re.compile(r"[A-Za-z][a-z]*\b").match(code.text, label.end()) if label else None
    if word and code.region_at(word.start()).zone:
        yield from _restyled(code, [range(*word.span())], style, {"first_word": 1})


def _heading(code: Code, style: str) -> Iterator[Edit]:
    start, end = code.commented_offsets
    if len(code.commented) != 1 or not code.language.prose:
        return
    if style == "title case":
        words = re.compile(rf"(?<= )[a-z]{{{_MINOR_WORDS + 1},}}\b").finditer(code.text, start, end)
        splices = [Splice(*word.span(), word[0].capitalize()) for word in words]
    else:
        # A word that the text capitalises within a sentence is a name.
        rest = code.text[:start] + code.text[end:]
        words = _CAPITALISED.finditer(code.text, start, end)
        splices = [
            Splice(*word.span(), word[0].lower())
            for word in list(words)[1:]
            if is_english(word[0]) and not re.search(rf"(?m)^(?!#).*\b{word[0]} [a-z]", rest)
        ]
    if splices:
        yield Edit(splices, "heading", _SUMMARY, evident=True)


def _requoted(code: Code, quote: str) -> Iterator[Edit]:
    """Only where the quotes mean the same, so not around a `$`, a backslash or another quote."""
    start, end = code.commented_offsets
    strings = [
        r for r in code.regions if r.zone == Zone.STRING and start <= r.start and r.end <= end
    ]
    texts = [(r, code.text[r.start : r.end]) for r in strings]
    other = [(r, text) for r, text in texts if text[0] in "\"'" and text[0] != quote]
    if other and not any(re.search(r"""[$\\"'`]|#\{""", text[1:-1]) for _, text in other):
        splices = [Splice(r.start, r.end, quote + text[1:-1] + quote) for r, text in other]
        yield Edit(splices, "quotes", "changes the quotation marks", {"places": len(splices)})
