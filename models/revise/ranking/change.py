"""What an edit does to the code, whoever made it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Splice
from models.revise.literal.words import KEYWORDS, TOKEN, is_name


@dataclass(frozen=True)
class Change:
    removed: Counter[str]
    added: Counter[str]
    """Both are net: a token that only moves is in neither."""
    spans: tuple[range, ...]
    """The tokens that really change, for each splice."""
    lines: frozenset[int]
    zone: Zone
    shape: str
    lines_gained: int

    @property
    def tags(self) -> frozenset[str]:
        """What a comment's wording may foretell."""
        size = self.removed.total() + self.added.total()
        tags = {f"shape:{self.shape}", f"in:{self.zone.name}"}
        tags |= {"small"} if size <= 3 else {"large"} if size > 20 else set()
        tags |= {"scattered"} if len(self.spans) > 1 else set()
        if size <= 8 or self.shape.endswith("lines"):
            for sign, tokens in (("-", self.removed), ("+", self.added)):
                tags |= {sign + t for t in tokens if t in KEYWORDS or t in _TELLING_SIGNS}
        return frozenset(tags)


_TELLING_SIGNS = frozenset(("(", "{", "<", "!", "&&", "||", "==", ",", "@", '"', "=", "//", "#"))


def _shape(removed: Counter[str], added: Counter[str], *, whole_lines: bool, moved: bool) -> str:
    if not removed and not added:
        return "reorder" if moved else "spacing"
    if not added:
        return "delete_lines" if whole_lines else "delete"
    if not removed:
        return "insert_lines" if whole_lines else "insert"
    one_word = len(removed) == len(added) == 1 and all(map(is_name, removed + added))
    return "word" if one_word else "replace"


def describe_change(code: Code, splices: Sequence[Splice]) -> Change:
    removed: Counter[str] = Counter()
    added: Counter[str] = Counter()
    spans, lines, zone, whole_lines, gained = [], set(), Zone.COMMENT, True, 0
    for splice in splices:
        first = code.line_at(splice.start)
        start, end = (
            code.offsets[first],
            code.offsets[code.line_at(max(splice.start, splice.end - 1)) + 1],
        )
        start, end = max(start, splice.start - 200), max(splice.end, min(end, splice.end + 200))
        old = TOKEN.findall(code.text, start, end)
        new = TOKEN.findall(
            code.text[start : splice.start] + splice.text + code.text[splice.end : end]
        )
        gained += splice.text.count("\n") - code.text.count("\n", splice.start, splice.end)
        shortest = min(len(old), len(new))
        head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
        tail = next(
            (i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head
        )
        if old == new:
            lines.add(first)
            continue
        removed.update(old[head : len(old) - tail])
        added.update(new[head : len(new) - tail])
        whole_lines &= splice.start == start and (splice.end == start or not new)
        tokens = code.tokens_between(start, end)
        span = (
            range(tokens.start + head, tokens.stop - tail) if len(tokens) == len(old) else range(0)
        )
        spans.append(span)
        lines |= set(range(code.line_of(span[0]), code.line_of(span[-1]) + 1)) if span else {first}
        zones = code.zones[span.start : span.stop] or [code.region_at(max(0, splice.start - 1))[2]]
        zone = min(zone, *zones)
    moved = bool(removed)
    removed, added = removed - added, added - removed
    shape = _shape(removed, added, whole_lines=whole_lines, moved=moved)
    return Change(
        removed, added, tuple(spans), frozenset(lines), zone if spans else Zone.CODE, shape, gained
    )
