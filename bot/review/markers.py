"""The hidden first line by which Nitmend knows its own comments."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel, ValidationError

from bot.forges.facts import Account, Comment
from models.errors import NitmendError

FORMAT_VERSION = 1
_MARKER = re.compile(r"<!-- nitmend:(\d{1,6}) (\{[^\n]*\}) -->")

State = Literal["offered", "applied", "outdated"]


class Lines(BaseModel, frozen=True):
    """Some consecutive lines, by hash, and how often a file held them."""

    hash: str
    length: int
    count: int


class Offer(BaseModel, frozen=True):
    """Enough about a suggestion to tell, after a push, what became of it."""

    old: Lines
    new: Lines
    change: str
    """A hash of the path, the place and the new lines."""
    one_click: bool
    in_thread: bool
    state: State = "offered"


class Marker(BaseModel, frozen=True):
    kind: Literal["answer", "refusal", "summary", "alert", "reminder"]
    to: str = ""
    """The comment answered. At most one of our comments has a given `kind` and `to`."""
    asked: str = ""
    """A hash of that comment's text when it was answered."""
    offer: Offer | None = None
    memory: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.to


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def with_marker(marker: Marker, text: str) -> str:
    fields = marker.model_dump_json(exclude_defaults=True)
    return f"<!-- nitmend:{FORMAT_VERSION} {fields} -->\n\n{text}"


def without_marker(body: str) -> str:
    return body.partition("-->")[2].lstrip()


def marker_of(comment: Comment) -> Marker | None:
    """None for a person's comment, whatever it quotes."""
    trusted = comment.automated and comment.account is not Account.STRANGER
    match = _MARKER.match(comment.body) if trusted else None
    if not match:
        return None
    if int(match[1]) > FORMAT_VERSION:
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
