"""What Nitmend remembers of a pull request, packed to fit in its summary comment."""

import base64
import hashlib
import hmac
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bot.forges.facts import Comment
from bot.review.markers import FORMAT_VERSION
from bot.review.reasons import Reason
from models.tone.verdict import SENTIMENTS, Sentiment

MAX_COMMENTS = 6_000
"""At seven bytes each, this many fit in GitHub's 65,536 characters."""

# The position is the stored code: append only, up to 32 entries.
_OUTCOMES = (
    None,
    Reason.ANSWERED,
    Reason.BACKLOG,
    Reason.NO_WRITE_ACCESS,
    Reason.UNREADABLE,
    Reason.NO_CANDIDATE,
    Reason.LOW_CONFIDENCE,
    Reason.OVER_BUDGET,
    Reason.ALREADY_OFFERED,
    Reason.UNPOSTABLE,
    Reason.REJECTED,
    Reason.REFUSED,
    Reason.TIMED_OUT,
    Reason.IGNORED_FILE_NEEDED,
)
LASTING = frozenset(_OUTCOMES[1:])
"""The outcomes that stand until the thread changes. Any other is worked out again on each run."""

_SENTIMENTS = (*SENTIMENTS, None)
_HEADER = struct.Struct(">Q6s")  # tokens, hash of the head
_KEY_CHECK = 4
"""Bytes after the header that tell which secret masks the alert bits. Version 1 has none."""
_ENTRY = struct.Struct(">4s2sB")  # hash of the id, hash of the text, flags


def _hash(text: str, size: int) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:size]


@dataclass(frozen=True)
class Seen:
    sentiment: Sentiment | None
    """None while its tone is still to be read, or to be acted on."""
    outcome: Reason | None = None
    alerted: bool = False


@dataclass(frozen=True)
class Memory:
    tokens: int = 0
    head_hash: bytes = b""
    entries: Mapping[bytes, tuple[bytes, Seen]] = field(default_factory=dict)

    @classmethod
    def of(cls, tokens: int, head: str, seen: Iterable[tuple[Comment, Seen]]) -> "Memory":
        entries = {_hash(c.id, 4): (_hash(c.body, 2), entry) for c, entry in seen}
        return cls(tokens, _hash(head, 6), entries)

    def knows_head(self, head: str) -> bool:
        return self.head_hash == _hash(head, 6)

    def of_any_version(self, comment: Comment) -> Seen | None:
        entry = self.entries.get(_hash(comment.id, 4))
        return entry[1] if entry else None

    def recall(self, comment: Comment) -> Seen | None:
        """None if the comment is new, or edited since."""
        entry = self.entries.get(_hash(comment.id, 4))
        return entry[1] if entry and entry[0] == _hash(comment.body, 2) else None

    def outcome(self, comment: Comment) -> Reason | None:
        seen = self.recall(comment)
        return seen.outcome if seen else None

    def has_refused(self) -> bool:
        return any(seen.outcome is Reason.REFUSED for _, seen in self.entries.values())

    def pack(self, secret: str) -> str:
        packed = [_HEADER.pack(min(self.tokens, 2**64 - 1), self.head_hash), _key_check(secret)]
        for id_hash, (text_hash, seen) in sorted(self.entries.items()):
            alerted = seen.alerted ^ _mask(secret, id_hash + text_hash)
            flags = _OUTCOMES.index(seen.outcome) << 3 | _SENTIMENTS.index(seen.sentiment) << 1
            packed.append(_ENTRY.pack(id_hash, text_hash, flags | alerted))
        return base64.b64encode(b"".join(packed)).decode()

    @classmethod
    def unpack(cls, text: str, secret: str, version: int = FORMAT_VERSION) -> "Memory | None":
        """None if someone has damaged it by editing the comment."""
        try:
            packed = base64.b64decode(text, validate=True)
            tokens, head_hash = _HEADER.unpack_from(packed)
            start = _HEADER.size + (_KEY_CHECK if version > 1 else 0)
            same_secret = packed[_HEADER.size : start] == _key_check(secret)
            entries = {}
            for id_hash, text_hash, flags in _ENTRY.iter_unpack(packed[start:]):
                sentiment = _SENTIMENTS[flags >> 1 & 3]
                # Under another secret the bit is noise. Version 1 does not tell, so there it
                # counts only where an alert is likely: a repeat is better than a loss.
                readable = same_secret if version > 1 else sentiment == "negative"
                alerted = readable and bool(flags & 1) ^ _mask(secret, id_hash + text_hash)
                entries[id_hash] = (text_hash, Seen(sentiment, _OUTCOMES[flags >> 3], alerted))
        except (ValueError, IndexError, struct.error):
            return None
        return cls(tokens, head_hash, entries)


def _key_check(secret: str) -> bytes:
    return hmac.digest(secret.encode(), b"key check", "sha256")[:_KEY_CHECK]


def _mask(secret: str, entry: bytes) -> bool:
    """The summary is public, so the bit that records an alert is noise without the secret."""
    return bool(secret) and bool(hmac.digest(secret.encode(), entry, "sha256")[0] & 1)
