"""What Nitmend remembers of a pull request, packed to fit in its summary comment."""

import base64
import hashlib
import hmac
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bot.forges.facts import Comment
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
)
LASTING = frozenset(_OUTCOMES[1:])
"""The outcomes that stand until the thread changes. Any other is worked out again on each run."""

_HEADER = struct.Struct(">Q6s")  # tokens, hash of the head
_ENTRY = struct.Struct(">4s2sB")  # hash of the id, hash of the text, flags


def _hash(text: str, size: int) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:size]


@dataclass(frozen=True)
class Seen:
    sentiment: Sentiment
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
        packed = [_HEADER.pack(self.tokens, self.head_hash)]
        for id_hash, (text_hash, seen) in sorted(self.entries.items()):
            alerted = seen.alerted ^ _mask(secret, id_hash + text_hash)
            flags = _OUTCOMES.index(seen.outcome) << 3 | SENTIMENTS.index(seen.sentiment) << 1
            packed.append(_ENTRY.pack(id_hash, text_hash, flags | alerted))
        return base64.b64encode(b"".join(packed)).decode()

    @classmethod
    def unpack(cls, text: str, secret: str) -> "Memory | None":
        """None if someone has damaged it by editing the comment."""
        try:
            packed = base64.b64decode(text, validate=True)
            tokens, head_hash = _HEADER.unpack_from(packed)
            entries = {}
            for id_hash, text_hash, flags in _ENTRY.iter_unpack(packed[_HEADER.size :]):
                alerted = bool(flags & 1) ^ _mask(secret, id_hash + text_hash)
                seen = Seen(SENTIMENTS[flags >> 1 & 3], _OUTCOMES[flags >> 3], alerted)
                entries[id_hash] = (text_hash, seen)
        except (ValueError, IndexError, struct.error):
            return None
        return cls(tokens, head_hash, entries)


def _mask(secret: str, entry: bytes) -> bool:
    """The summary is public, so the bit that records an alert is noise without the secret."""
    return bool(secret) and bool(hmac.digest(secret.encode(), entry, "sha256")[0] & 1)
