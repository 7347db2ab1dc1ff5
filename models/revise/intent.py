"""Whether a comment asks for a change."""

import re

_SUGGESTION = re.compile(r"^[ \t]{0,8}(?:`{3,20}|~{3,20})[ \t]{0,8}suggestion\b", re.M | re.I)
_CLOSING = re.compile(
    r"\W*(?:lgtm|done|fixed|thanks?|thank you|nice|great|good (?:catch|point|idea)|ack|agreed"
    r"|ok(?:ay)?|looks good(?: to me)?|\+1)?\W*",
    re.I,
)


def holds_suggestion(comment: str) -> bool:
    """Whether the reviewer wrote a suggestion block of their own."""
    return _SUGGESTION.search(comment) is not None


def asks_for_change(comment: str) -> bool:
    return len(comment) > 200 or _CLOSING.fullmatch(comment) is None
