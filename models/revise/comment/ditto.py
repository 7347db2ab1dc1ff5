"""Comments that point back to another, and requests that reach beyond their own lines."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from models.revise.comment.vocabulary import LABEL
from models.revise.lines import split_lines
from models.revise.request import Precedent, Request

_EARLIER = r"(?:above|before|prev(?:ious(?:ly)?)?|earlier|prior|last|other)"
_REMARK = r"(?:comm?[ea]?n?ts?|remarks?|notes?|questions?|suggestions?|issues?|nits?|feedback)"
_TOO = r"(?:too|also|as ?well|again)"
_LINE = r"(?:(?:line|ln|l|no|number|#)\W{0,2}){0,3}(?P<line>\d{1,5})"
_OPENER = (
    rf"d+i+t+o+|idem|likewise|similarly|again|same|similar(?= {_REMARK}| here)|(?<=and )here"
    rf"|(?:see|as|like|similar to|refer(?: to)?|as per|per|read)(?: in| my| the| {_REMARK}){{0,3}}"
    rf"(?: {_EARLIER}|(?= line| l\d))|(?<=also )(?:here|this)|(?<=and )this"
    rf"|(?:here|there|this|these)(?: one| line)?,? {_TOO}|{_EARLIER} {_REMARK}"
)
_FILLER = (
    rf"{_EARLIER}|{_REMARK}|{_TOO}|here|there|as|things?|problem|mistake|error|bug|change|fix|typo"
    r"|appl(?:y|ies)|goes|for|this|these|one|line|the|my|and|below|please|pls|like|in|on|at|to|with"
    r"|per|see|elsewhere|same|ditto|file|case|mentioned|given|etc"
)
_TOPIC = r"(?:re|regarding|about|wrt|w\.r\.t)\b\W+(?P<topic>\S+(?: \S+){0,3})"
_DITTO = re.compile(
    rf"(?i)\W*(?:{LABEL}\W*)?(?:(?:and|also|please|pls|the|do|fix|check|change) ){{0,3}}"
    rf"(?:{_OPENER})(?:[ ,.]+(?:{_FILLER}|{_LINE}))*(?:[ ,.]+{_TOPIC})?\W*|\^+|\u2191+|\u3003"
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
_MAX_MEANINGS = 3
_MAX_COMPARED = 2000
_ALIKE, _FAR_MORE_ALIKE = 0.6, 0.35


def is_ditto(comment: str) -> bool:
    return _as_ditto(comment) is not None


def _as_ditto(comment: str) -> re.Match[str] | None:
    short = len(comment) <= _MAX_DITTO_CHARACTERS
    return _DITTO.fullmatch(" ".join(comment.split())) if short else None


def may_lean_on_another(comment: str) -> bool:
    """Laxer than `is_ditto`, for a language model, which can tell what is relevant."""
    echoes = len(comment.split()) <= _MAX_ECHO_WORDS and _ECHOES.search(comment)
    return is_ditto(comment) or bool(echoes or _CITES_A_COMMENT.search(comment))


def holds_everywhere(comment: str) -> bool:
    return _EVERYWHERE.search(comment) is not None


def pointed_back_to(request: Request) -> list[Precedent]:
    """What the comment may mean, likeliest first. A chain of dittos leads to its first comment."""
    earlier, said = request.precedents, _as_ditto(request.comment)
    if said and said["line"]:
        cited = [n for n, each in enumerate(earlier) if _is_on(each, request.path, said["line"])]
        return _requests_in(earlier[: cited[-1] + 1])[:1] if cited else []
    requests = _requests_in(earlier)
    if said and said["topic"]:
        topic = _words(said["topic"])
        return [each for each in requests if topic & _words(each.comment)][:1]
    if not requests:
        return []
    here = "".join(split_lines(request.source)[request.start_line - 1 : request.end_line])
    nearest = likeness(requests[0].commented, here)
    # Only lines that are more like these are a reason to look past the last request.
    least = max(nearest, _ALIKE)
    others = [each for each in requests[1:] if likeness(each.commented, here) > least]
    others.sort(key=lambda each: -likeness(each.commented, here))
    if others and likeness(others[0].commented, here) >= nearest + _FAR_MORE_ALIKE:
        return [others[0], requests[0], *others[1:]][:_MAX_MEANINGS]
    return [requests[0], *others][:_MAX_MEANINGS]


def latest_requests(request: Request) -> list[Precedent]:
    """For a language model to choose among: all that the comment may mean, oldest first."""
    chosen = [*pointed_back_to(request), *_requests_in(request.precedents)[:_MAX_MEANINGS]]
    return sorted([*dict.fromkeys(chosen)][:_MAX_MEANINGS], key=request.precedents.index)


def likeness(there: str, here: str) -> float:
    """From 0 to 1."""
    return Indel.normalized_similarity(*(each.strip()[:_MAX_COMPARED] for each in (there, here)))


def _requests_in(precedents: Sequence[Precedent]) -> list[Precedent]:
    return [each for each in reversed(precedents) if not is_ditto(each.comment)]


def _is_on(precedent: Precedent, path: str, line: str) -> bool:
    length = max(1, len(split_lines(precedent.commented)))
    return precedent.path == path and 0 <= int(line) - precedent.line < length


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower())) - {"this", "that", "here", "these", "with"}
