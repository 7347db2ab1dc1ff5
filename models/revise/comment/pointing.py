"""Whether a comment leans on an earlier one for its meaning."""

import re

_MAX_WORDS = 25
_POINTER = re.compile(
    r"\b(ditto|dito|idem|likewise|similarly|same|again|as (above|before|earlier|previously)"
    r"|(here|this|these|one)( one)?,? (too|also|as well)|(also|and) (here|this)"
    r"|see (\w+ ){0,2}(above|previous|earlier|other|comments?)"
    r"|(above|prev\w*\.?|earlier|other) comments?|comments? above)\b"
    r"|\b(too|as well)\W*$|^\s*\^+\s*$",
    re.IGNORECASE,
)


def points_back(comment: str) -> bool:
    return len(comment.split()) <= _MAX_WORDS and _POINTER.search(comment) is not None
