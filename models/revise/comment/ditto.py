"""Comments that point back to another, and requests that reach beyond their own lines."""

import re
from collections.abc import Sequence

from models.revise.comment.vocabulary import LABEL
from models.revise.request import Precedent

_DITTO = re.compile(
    rf"(?i)\W*(?:{LABEL}\W*)?(?:(?:and|also|please|pls|the|do|fix|check|change) ){{0,3}}"
    r"(?:d+i+t+o+|idem|likewise|similarly|again|same|(?:see|as|like|similar to|refer(?: to)?)"
    r" (?:my |the )?(?:comments? )?(?:above|before|previous|earlier)|(?<=and )here|here(?= (?:too"
    r"|also|as well|again))|(?<=also )here|this one(?= too))"
    r"(?:[ ,.]+(?:here|too|also|as|well|again|above|before|previous|previously|earlier|comments?"
    r"|things?|issue|nit|remark|problem|change|suggestion|applies|goes|for|this|one|line|the|my|and"
    r"|below|please|pls|like|in|with|see|elsewhere|typo))*\W*"
)
_EVERYWHERE = re.compile(
    r"(?i)\b(?:(?:here|this|same|ditto|also|likewise),? (?:and|&) (?:\w+ ){0,2}(?:below|above|else)"
    r"|throughout|everywhere|elsewhere|wherever|globally|(?:and|also|same|more|others?) below"
    r"|all (?:the )?(?:other |such )?(?:places|occur+[ae]nces|instances|cases)|other places"
    r"|(?:several|multiple) (?:places|times|occur+[ae]nces))"
)
_CITES_A_COMMENT = re.compile(
    r"(?i)\b(?:ditto|as (?:above|before|earlier|previously)|see (?:\w+ ){0,2}(?:above|previous"
    r"|earlier)|(?:above|prev\w*\.?|earlier|other|same) (?:comment|question)s?|comments? above)\b"
)
_ECHOES = re.compile(
    r"(?i)\b(?:dito|idem|likewise|similarly|same|again|(?:also|and) (?:here|this)"
    r"|(?:here|this|these|one),? (?:too|also|as well)|see (?:\w+ ){0,2}(?:other|comments?))\b"
    r"|\b(?:too|as well)\W*$|^\s*\^+\s*$"
)
_MAX_ECHO_WORDS = 25
_MAX_DITTO_CHARACTERS = 80
_MAX_STEPS_BACK = 3


def is_ditto(comment: str) -> bool:
    return len(comment) <= _MAX_DITTO_CHARACTERS and _DITTO.fullmatch(comment) is not None


def may_lean_on_another(comment: str) -> bool:
    """Laxer than `is_ditto`, for a language model, which can tell what is relevant."""
    echoes = len(comment.split()) <= _MAX_ECHO_WORDS and _ECHOES.search(comment)
    return is_ditto(comment) or bool(echoes or _CITES_A_COMMENT.search(comment))


def holds_everywhere(comment: str) -> bool:
    return _EVERYWHERE.search(comment) is not None


def pointed_back_to(precedents: Sequence[Precedent]) -> list[Precedent]:
    """What a ditto may mean, likeliest first. A chain of dittos leads to its first comment."""
    return [each for each in reversed(precedents) if not is_ditto(each.comment)][:_MAX_STEPS_BACK]
