"""Mending a typo that a comment points out without giving the right word."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import OSA

from models.revise.code.names import declared_on
from models.revise.code.source import NAME, Code
from models.revise.code.splices import Splice
from models.revise.comment.intents import Intent
from models.revise.operators.dictionary import correction, is_english
from models.revise.operators.edit import Edit
from models.revise.operators.substitute import outside_addresses, substituted
from models.revise.operators.words import SUBWORD, cased_like, subwords

_SUMMARY = "corrects the spelling"
_DOUBLED = re.compile(r"(?i)\b([a-z]{1,12})( \1)\b")
_MAX_WORDS = 10


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    unknown = _unknown_words(code, in_code=intent.thing != "comment")
    named = set(subwords(intent.named))
    if named and not named & unknown.keys() and is_english(intent.named):
        return  # It is the right word, and has an operator of its own.
    wrong = [word for word in unknown if word in named] or list(unknown)
    nearby = {part for token in code.positions for part in subwords(token)}
    found = []
    for word in wrong[:_MAX_WORDS]:
        if mended := correction(word, nearby):
            right, share = mended
            uses = len(re.findall(f"(?i){word}", code.text))
            facts = {"share": share, "distance": OSA.distance(word, right), "length": len(word)}
            facts |= {"uses": uses, "named": word in named, "right_nearby": right in nearby}
            found.append(
                (share * min(len(word), 8) / facts["distance"] / uses**0.5, word, right, facts)
            )
    found.sort(key=lambda each: -each[0])
    if len(found) > 1 and all(word in named for _, word, _, _ in found):
        fixes = [s._replace(text=cased_like(r, s.text)) for _, w, r, _ in found for s in unknown[w]]
        for edit in substituted(code, fixes, "spelling", _SUMMARY, found[-1][3] | {"choices": 1}):
            yield replace(edit, evident=True)
        return
    for rank, (weight, word, right, facts) in enumerate(found[:2]):
        rival = found[1 - rank][0] if len(found) > 1 else 0
        splices = [s._replace(text=cased_like(right, s.text)) for s in unknown[word]]
        more = {"choices": len(found), "lead": (weight - rival) / 8, "fit": weight / 8}
        yield from substituted(code, splices, "spelling", _SUMMARY, facts | more)
    yield from doubled_word(code)


def doubled_word(code: Code) -> Iterator[Edit]:
    for doubled in _DOUBLED.finditer(code.text, *code.commented_offsets):
        if code.region_at(doubled.start()).zone:
            yield Edit([Splice(*doubled.span(2))], "doubled", "removes the repeated word")


def _unknown_words(code: Code, *, in_code: bool) -> dict[str, list[Splice]]:
    """In lower case, with where each stands and how it is written there."""
    places: dict[str, list[Splice]] = {}
    start, end = code.commented_offsets
    for found in SUBWORD.finditer(code.text, start, min(end, start + 2000)):
        word, in_prose = found[0], code.region_at(found.start()).zone
        # Short words in code are abbreviations, and so are capitals. `doesn` is half a word.
        if not word.isascii() or not word.isalpha() or len(word) < (3 if in_prose else 5):
            continue
        if (word.isupper() and len(word) < 6) or re.match(
            "['’][a-z]", code.text[found.end() : found.end() + 2]
        ):
            continue
        if not (in_prose or (in_code and _is_own(code, found.start()))):
            continue
        if word not in code.language.keywords and not is_english(word):
            places.setdefault(word.lower(), []).append(Splice(*found.span(), word))
    kept = {word: outside_addresses(code, splices) for word, splices in places.items()}
    return {word: splices for word, splices in kept.items() if splices}


def _is_own(code: Code, offset: int) -> bool:
    """Whether the name there is declared on these lines. A library's typo has to stay."""
    names = NAME.finditer(code.text, *code.commented_offsets)
    name = next((each[0] for each in names if each.start() <= offset < each.end()), "")
    return name.lstrip("$") in declared_on(code, code.commented)
