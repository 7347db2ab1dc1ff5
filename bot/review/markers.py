"""The hidden line by which Nitmend knows its own comments."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from bot.forges.facts import Account, Comment
from models.errors import NitmendError

FORMAT_VERSION = 2
"""Version 1 had a subset of today's fields, with the same meanings."""

_OPENING = "<!-- nitmend:"
_MARKER = re.compile(_OPENING + r"([0-9]{1,6}) (\{[^\n]*?\}) -->")
_QUOTED = re.compile(r"\s*>")

State = Literal["offered", "applied", "outdated", "withdrawn", "downvoted"]
Key = tuple[str, str, int, int]


class Lines(BaseModel, frozen=True):
    """Some consecutive lines, by hash, and how often a file held them."""

    hash: str
    length: int = Field(ge=1, lt=2**31)
    count: int
    rolling: bool = False
    """The kind of hash. Version 1 took SHA-256 of the joined lines."""


class Trace(BaseModel, frozen=True):
    """Enough about one place of an edit to tell, after a push, what became of it."""

    old: Lines
    new: Lines
    path: str = ""
    """Empty for the file that our comment is on."""


class Offer(Trace, frozen=True):
    change: str
    """A hash of the whole edit. Each of its parts has the same."""
    one_click: bool
    in_thread: bool
    state: State = "offered"
    further: tuple[Trace, ...] = ()
    """The other places that a diff shows."""
    made_on: str = ""
    """The head at the time. Markers of version 1 lack it."""
    span: tuple[int, int] | None = None
    """The lines of that commit that a one-click suggestion replaces."""

    @property
    def traces(self) -> tuple[Trace, ...]:
        return self, *self.further


class Marker(BaseModel, frozen=True):
    kind: Literal["answer", "refusal", "summary", "alert", "reminder", "review"]
    to: str = ""
    """The comment answered."""
    edition: int = 0
    """Goes up when a new answer takes the place of an earlier one to the same comment."""
    part: int = Field(default=0, ge=0)
    parts: int = Field(default=1, ge=1)
    """An edit in several places takes a comment for each."""
    asked: str = ""
    """A hash of that comment's text when it was answered."""
    offer: Offer | None = None
    memory: str = ""

    @property
    def key(self) -> Key:
        """At most one of our comments has a given key."""
        return self.kind, self.to, self.edition, self.part


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def with_marker(marker: Marker, text: str) -> str:
    # A path must not end the HTML comment, or mention anyone.
    fields = marker.model_dump_json(exclude_defaults=True)
    fields = re.sub(r"[<>@`]|-(?=-)", lambda found: f"\\u{ord(found[0]):04x}", fields)
    return f"{_OPENING}{FORMAT_VERSION} {fields} -->\n\n{text}".rstrip()


def without_marker(body: str) -> str:
    match = _find(body)
    return body[match.end() :].lstrip() if match else body


def version_of(body: str) -> int:
    match = _find(body)
    return int(match[1]) if match else FORMAT_VERSION


def starts_with_marker(body: str) -> bool:
    return _MARKER.match(body) is not None


def marker_of(comment: Comment) -> Marker | None:
    """None for a person's comment, whatever it quotes."""
    trusted = comment.automated and comment.account is not Account.STRANGER
    match = _find(comment.body) if trusted else None
    if not match:
        return None
    if int(match[1]) > FORMAT_VERSION:
        # Further down, it may be another bot that repeats what an outsider wrote.
        if match.start():
            return None
        raise NitmendError(f"A newer Nitmend wrote {comment.url}. Upgrade this one.")
    try:
        marker = Marker.model_validate_json(match[2])
    except ValidationError:
        return None
    # Only the account that wrote a summary can keep it up to date.
    return None if marker.kind == "summary" and comment.account is Account.MEMBER else marker


def marked(comments: Iterable[Comment]) -> Iterator[tuple[Comment, Marker]]:
    for comment in comments:
        if marker := marker_of(comment):
            yield comment, marker


def _find(body: str) -> re.Match[str] | None:
    """We write it first, but someone may add text above. In a quote or in code it is not ours."""
    start = body.find(_OPENING)
    if start < 0:
        return None
    above = body[:start]
    line = above.rpartition("\n")[2]
    if _QUOTED.match(line) or line.count("`") % 2 or above.count("```") % 2:
        return None
    return _MARKER.match(body, start)
