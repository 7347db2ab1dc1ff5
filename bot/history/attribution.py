"""Which of the edits that followed a comment were made because of it. Pure."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from bot.history.omissions import Doubt
from models.revise.line_edits import Edit
from models.revise.lines import Span

BESIDE = 3
"""The forges show this many lines with a comment, so a reviewer may mean any of them."""
NEARBY = 20
MAX_EDIT_LINES = 20
"""Edits that remove or add this many more lines than were commented on are a rewrite."""

_WORD = re.compile(r"\w+")
_TOKEN = re.compile(r"\w+|\S")
_QUOTED = re.compile(r"`+([^`]+)`+")
_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|\d\d")
_MAX_TOKENS = 400


@dataclass(frozen=True)
class Claim:
    """A comment's hold on the edits around it."""

    span: Span
    comment: str
    lines: tuple[str, ...]

    def names(self, edit: Edit) -> set[str]:
        """The pieces of code in the comment that the edit takes out or brings in."""
        quoted = _words(_QUOTED.findall(self.comment))
        code = quoted | set(filter(_LIKE_CODE.search, _words([self.comment])))
        return code & _changed_words(edit)

    def points_at(self, edit: Edit) -> bool:
        """Further off, a name from the commented lines is as likely to turn up by chance."""
        is_beside = edit.distance(self.span) <= BESIDE
        return bool(self.names(edit) - (set() if is_beside else _words(self.lines)))


def attribute(
    claim: Claim, rivals: Sequence[Claim], edits: Sequence[Edit], rebased: Callable[[Edit], bool]
) -> list[Edit] | Doubt:
    """The comment's own edits. An empty list means that it led to no change."""
    pieces = [piece for edit in edits for piece in _pieces(edit, claim, rivals)]
    nearby = [e for e in pieces if e.distance(claim.span) <= NEARBY]
    standing = {edit: _standing(edit, claim, rivals) for edit in nearby}
    open_to_it = [edit for edit in nearby if standing[edit] >= 0]
    on_it = [e for e in open_to_it if not e.distance(claim.span)]
    if any(map(rebased, on_it)):
        return Doubt.REBASED
    by_author = [edit for edit in open_to_it if not rebased(edit)]
    own = on_it or [edit for edit in by_author if claim.points_at(edit)]
    beside = [edit for edit in by_author if edit.distance(claim.span) <= BESIDE]
    if not own:
        return Doubt.UNCERTAIN if beside or any(map(claim.names, by_author)) else []
    own += [e for e in beside if e not in own and standing[e] > 0 and _related(e, own, claim)]
    if sum(max(len(e.old), len(e.new)) for e in own) > len(claim.span) + MAX_EDIT_LINES:
        return Doubt.REWRITTEN
    if any(standing[edit] == 0 for edit in own):
        return Doubt.SHARED
    rest = [edit for edit in pieces if edit not in own]
    return [*own, *_consequences(own, rest)]


def _pieces(edit: Edit, claim: Claim, rivals: Sequence[Claim]) -> list[Edit]:
    """Comments on neighbouring lines get a line each, where a diff shows one block."""
    contested = not edit.distance(claim.span) and any(not edit.distance(r.span) for r in rivals)
    return edit.by_line() if contested else [edit]


def _standing(edit: Edit, claim: Claim, rivals: Sequence[Claim]) -> int:
    """1 if no other comment has as good a claim to the edit, -1 if one has a better, else 0."""
    distance = edit.distance(claim.span)
    best = min((edit.distance(rival.span) for rival in rivals), default=distance + 1)
    return (distance < best) - (distance > best)


def _related(edit: Edit, own: Sequence[Edit], claim: Claim) -> bool:
    layout_only = _bare(edit.old) == _bare(edit.new)
    shares_words = any(_changed_words(edit) & _changed_words(each) for each in own)
    return layout_only or shares_words or bool(claim.names(edit))


def _consequences(own: Sequence[Edit], rest: Sequence[Edit]) -> Iterator[Edit]:
    """The other end of a move, and the other uses of a renamed name, however far away."""
    moved = {_bare(edit.old) for edit in own if not edit.new} - {""}
    renames = dict(pair for edit in own for pair in _renames(edit))
    for edit in rest:
        if not edit.old and _bare(edit.new) in moved:
            yield edit
        elif renames:
            yield from filter(None, (_renamed(line, renames) for line in edit.by_line()))


def _renames(edit: Edit) -> Iterator[tuple[str, str]]:
    old, new = (_TOKEN.findall("".join(side))[:_MAX_TOKENS] for side in (edit.old, edit.new))
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        one_for_one = b - a == d - c == 1 and old[a] != new[c]
        if one_for_one and old[a].isidentifier() and new[c].isidentifier():
            yield old[a], new[c]


def _renamed(edit: Edit, renames: dict[str, str]) -> Edit | None:
    """Only the renaming, where the edit did more besides."""
    made = {old: new for old, new in _renames(edit) if renames.get(old) == new}
    lines = tuple(_WORD.sub(lambda word: made.get(word[0], word[0]), line) for line in edit.old)
    return Edit(edit.span, edit.old, lines) if made else None


def _changed_words(edit: Edit) -> set[str]:
    return _words(edit.old) ^ _words(edit.new)


def _words(lines: Sequence[str]) -> set[str]:
    return {word for line in lines for word in _WORD.findall(line)}


def _bare(lines: Sequence[str]) -> str:
    return "".join("".join(lines).split())
