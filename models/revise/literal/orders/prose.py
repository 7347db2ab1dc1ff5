"""Orders about the words of a comment, a string or a document."""

import re
from collections.abc import Iterator

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.orders.order import Order, sure
from models.revise.literal.spelling import mistaken_for
from models.revise.literal.words import cased_like

_FIRST_WORD = r"(?m)^[^\w`\n]{0,40}(?P<word>[a-z]{1,30})(?=[ ,]|$)"
_YEAR = r"(?<![\w.])(?P<word>20\d\d)(?![\w-]|\.\d| ?[-–,] ?20\d\d)"


def _at_one_place(code: Code, kind: str, splices: list[Splice]) -> Edit:
    return sure(edit(kind, splices), code.pointed and len(splices) == 1)


def reworded(order: Order) -> Iterator[Edit]:
    """The comment is one word, which stands in the prose in another form."""
    yield _at_one_place(order.code, "spelling", mistaken_for(order.code, order.directive.where))


def with_article(order: Order) -> Iterator[Edit]:
    article, noun = order.directive.where.split()
    other = "a" if article == "an" else "an"
    found = order.code.in_prose(rf"(?i)\b(?P<word>{other}) {noun}\b")
    splices = [Splice(*each.span("word"), cased_like(article, each["word"])) for each in found]
    yield _at_one_place(order.code, "spelling", splices)


def capitalised(order: Order) -> Iterator[Edit]:
    code, named = order.code, order.directive.old
    # A short word, such as "url", may be meant to be all in capitals.
    if named and named.text.isalpha() and not (named.text.islower() and len(named.text) < 5):
        right = named.text[0].upper() + named.text[1:]
        found = code.in_prose(rf"(?i)(?<![\w./`-])(?P<word>{right})(?![\w/`-]|\.\w)")
        splices = [Splice(*each.span(), right) for each in found if each[0] != right]
    else:
        found = [] if named else code.in_prose(_FIRST_WORD)[:1]
        splices = [Splice(*each.span("word"), each["word"].capitalize()) for each in found]
    yield _at_one_place(code, "spelling", splices)


def in_backticks(order: Order) -> Iterator[Edit]:
    code, named = order.code, order.directive.old
    if named:
        found = code.in_prose(rf"(?<![\w`.-])(?P<word>{re.escape(named.text)})(?![\w`(-]|\.\w)")
        outside = [each for each in found if code.text.count("`", 0, each.start()) % 2 == 0]
        splices = [Splice(*each.span(), f"`{each[0]}`") for each in outside]
        yield _at_one_place(code, "punctuation", splices)


def dated(order: Order) -> Iterator[Edit]:
    """A copyright line's year, or the last of its range."""
    code, year = order.code, order.directive.where
    found = code.in_prose(rf"(?i)(?:copyright|\(c\)|©).{{0,80}}?{_YEAR}")
    splices = [Splice(*each.span("word"), year) for each in found if each["word"] != year]
    yield _at_one_place(code, "substitute", splices)
