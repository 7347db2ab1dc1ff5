"""From one merged pull request to its rows of history."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from bot.history.attribution import Claim, attribute
from bot.history.facts import Archive, Closed
from bot.history.omissions import Doubt, Omission
from bot.history.remarks import Remark, Remarks
from bot.history.versions import Version, Versions
from bot.review.markers import Offer
from bot.review.tracking import state_in
from bot.settings import Policy
from models.revise.checks.parsing import parses_no_worse
from models.revise.comment.reader import asks_for_change, holds_suggestion
from models.revise.history import Example
from models.revise.line_edits import Edit, applied
from models.revise.lines import split_lines
from models.revise.request import Precedent, Request

_MAX_PRECEDENTS = 30
_Edits = list[Edit] | Doubt


@dataclass(frozen=True)
class _Located:
    remark: Remark
    claim: Claim
    reviewed: Version
    later: Version | None
    """None if the file was removed."""
    asks: bool

    @property
    def file(self) -> str:
        return (self.later or self.reviewed)[0]


def mine(
    archive: Archive, closed: Closed, policy: Policy, *, all_reviewers: bool = False
) -> Iterator[Example | Omission]:
    """A row, or the reason for none, for each thread that Nitmend did not start."""
    pull = archive.open(closed.number)
    threads = pull.past_threads()
    remarks = Remarks(threads, policy, cache(pull.can_write), all_reviewers, closed.author)
    found = [remarks.of(thread) for thread in threads]
    yield from (each for each in found if isinstance(each, Omission))
    on_lines = [each for each in found if isinstance(each, Remark)]
    wanted_paths = {remark.place.path for remark in on_lines if not remark.omission}
    versions = Versions(pull, closed.head)
    placed: list[_Located] = []
    for remark in on_lines:
        located = _locate(remark, versions) if remark.place.path in wanted_paths else None
        if isinstance(located, _Located):
            placed.append(located)
        if omission := remark.omission or (located if isinstance(located, Omission) else None):
            yield omission
    kept = [each for each in placed if not each.remark.omission]
    for index, each in enumerate(kept):
        on_file = [other for other in placed if other.file == each.file]
        request = _request(each, kept[:index], versions)
        fate, edits = _answer(each, on_file, versions)
        own = each.remark.suggestion
        if own and fate == "ignored" and own.was_downvoted(pull, remarks.has_a_say):
            fate = "downvoted"
        revised = _revised(request, edits)
        yield Example(
            id=f"{archive.name}/{closed.number}/{each.remark.comment.id}",
            request=request,
            revised=request.source if isinstance(revised, Doubt) else revised,
            date=each.remark.comment.created,
            merged=closed.merged,
            suggestion=fate,
            later=(each.later and versions.text(each.later)) or "",
            conversation=remarks.conversation(each.remark.thread),
            unattributed=revised.code if isinstance(revised, Doubt) else "",
        )


def _locate(remark: Remark, versions: Versions) -> _Located | Omission:
    place = remark.place
    reviewed = place.path, place.reviewed_commit
    if versions.text(reviewed) is None:
        return Omission.UNREADABLE
    if (span := versions.reviewed_span(place)) is None:
        return Omission.MISPLACED
    later = place.later or versions.merged(reviewed)
    asks = bool(remark.suggestion) or holds_suggestion(remark.text) or asks_for_change(remark.text)
    claim = Claim(span, remark.text, tuple(span.of(versions.lines(reviewed))))
    remains = later is not None and bool(versions.text(later))
    return _Located(remark, claim, reviewed, later if remains else None, asks)


def _request(it: _Located, earlier: list[_Located], versions: Versions) -> Request:
    precedents = [
        Precedent(e.reviewed[0], e.claim.span.first, e.remark.text, "".join(e.claim.lines))
        for e in earlier
        if e.remark.comment.author == it.remark.comment.author
    ]
    return Request(
        it.reviewed[0],
        versions.text(it.reviewed) or "",
        it.claim.span.first,
        it.claim.span.last,
        it.remark.text,
        precedents=tuple(precedents[-_MAX_PRECEDENTS:]),
        changed=it.remark.place.changed,
    )


def _answer(it: _Located, on_file: list[_Located], versions: Versions) -> tuple[str, _Edits]:
    """What became of Nitmend's suggestion, if it made one, and the author's edits."""
    edits = _outcome(it, it.later, on_file, versions) if it.later else Doubt.FILE_REMOVED
    if it.remark.suggestion is None:
        return "", edits
    if it.later is None:
        return "ignored", edits
    offer = it.remark.suggestion.offer_in(it.remark.place.path)
    all_edits = versions.edits(it.reviewed, it.later)
    return _with_offer(offer, versions.lines(it.reviewed), edits, all_edits)


def _revised(request: Request, edits: _Edits) -> str | Doubt:
    if isinstance(edits, Doubt):
        return edits
    revised = "".join(applied(split_lines(request.source), edits))
    is_whole = not edits or parses_no_worse(request.path, request.source, revised)
    return revised if is_whole else Doubt.PARTIAL


def _outcome(it: _Located, later: Version, on_file: list[_Located], versions: Versions) -> _Edits:
    """`on_file` is in the order in which the threads were started."""
    rivals, next_round, is_later = [], None, False
    for other in on_file:
        is_later |= other is it
        # Praise or a question does not take a change from a request.
        if other is it or not other.asks:
            continue
        if span := versions.follow(other.claim.span, other.reviewed, it.reviewed):
            rivals.append(replace(other.claim, span=span))
        elif is_later and next_round is None and _reviews_the_answer(other, it, versions):
            next_round = other.reviewed

    def rebased(edit: Edit) -> bool:
        # A revert also leaves no trace in the merged diff, but it replaces the author's own lines.
        own_lines = it.remark.place.added and not edit.distance(it.claim.span)
        return not own_lines and versions.came_from_base(edit, later[0])

    answer = attribute(it.claim, rivals, versions.edits(it.reviewed, later), rebased)
    if next_round is None or answer == []:
        return answer
    return attribute(it.claim, rivals, versions.edits(it.reviewed, next_round), rebased)


def _reviews_the_answer(later: _Located, it: _Located, versions: Versions) -> bool:
    """Whether a later comment is on the lines that replaced this comment's."""
    shift = 0
    for edit in versions.edits(it.reviewed, later.reviewed):
        first = edit.span.first + shift
        overlaps = first <= later.claim.span.last and later.claim.span.first < first + len(edit.new)
        if overlaps and not edit.distance(it.claim.span):
            return True
        shift += len(edit.new) - len(edit.old)
    return False


def _with_offer(
    offer: Offer, lines: list[str], edits: _Edits, all_edits: list[Edit]
) -> tuple[str, _Edits]:
    """What became of Nitmend's suggestion. An applied one settles which edits were the answer."""

    def holds(chosen: list[Edit]) -> bool:
        text = "".join(applied(lines, chosen))
        return state_in(text, offer, thread_outdated=False) == "applied"

    if not isinstance(edits, Doubt) and edits and holds(edits):
        return "applied", edits
    pieces = [piece for edit in all_edits for piece in edit.by_line()]
    if not holds(pieces) or holds([]):
        return "ignored", edits
    # The suggested lines are consecutive, so trim the edits from both ends while they stand.
    first = bisect_left(range(len(pieces)), True, key=lambda i: not holds(pieces[i + 1 :]))
    count = bisect_left(range(len(pieces)), True, key=lambda n: holds(pieces[first : first + n]))
    return "applied", pieces[first : first + count]
