"""From one merged pull request to its rows of history."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from bot.history.attribution import Claim, attribute
from bot.history.facts import Archive, Closed
from bot.history.omissions import Omission
from bot.history.remarks import Remark, Remarks
from bot.history.versions import Version, Versions
from bot.review.markers import Offer
from bot.review.tracking import state_in
from bot.settings import Policy
from models.revise.history import Example
from models.revise.intent import asks_for_change, holds_suggestion
from models.revise.line_edits import Edit, applied
from models.revise.request import Request
from models.revise.syntax import parses_no_worse


@dataclass(frozen=True)
class _Located:
    remark: Remark
    claim: Claim
    reviewed: Version
    merged: Version
    asks: bool


def mine(
    archive: Archive, closed: Closed, policy: Policy, *, all_reviewers: bool = False
) -> Iterator[Example | Omission]:
    """A row, or the reason for none, for each thread that Nitmend did not start."""
    pull = archive.open(closed.number)
    threads = pull.past_threads()
    remarks = Remarks(threads, policy, cache(pull.can_write), all_reviewers)
    found = [remarks.of(thread) for thread in threads]
    yield from (each for each in found if isinstance(each, Omission))
    on_lines = [each for each in found if isinstance(each, Remark)]
    wanted_paths = {remark.place.path for remark in on_lines if not remark.omission}
    versions = Versions(pull, closed.head)
    by_file: dict[Version, list[_Located]] = {}
    for remark in on_lines:
        located = _locate(remark, versions) if remark.place.path in wanted_paths else None
        if isinstance(located, _Located):
            by_file.setdefault(located.merged, []).append(located)
        if omission := remark.omission or (located if isinstance(located, Omission) else None):
            yield omission
    for on_file in by_file.values():
        for each in on_file:
            if not each.remark.omission:
                key = f"{archive.name}/{closed.number}/{each.remark.comment.id}"
                yield _row(key, each, _outcome(each, on_file, versions), closed, versions)


def _locate(remark: Remark, versions: Versions) -> _Located | Omission:
    place = remark.place
    reviewed = place.path, place.reviewed_commit
    if versions.text(reviewed) is None:
        return Omission.UNREADABLE
    if (span := versions.reviewed_span(place)) is None:
        return Omission.MISPLACED
    if (merged := versions.merged(reviewed)) is None:
        return Omission.FILE_REMOVED
    asks = bool(remark.offer) or holds_suggestion(remark.text) or asks_for_change(remark.text)
    claim = Claim(span, remark.text, tuple(span.of(versions.lines(reviewed))))
    return _Located(remark, claim, reviewed, merged, asks)


def _outcome(it: _Located, on_file: list[_Located], versions: Versions) -> list[Edit] | Omission:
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
        return not own_lines and versions.came_from_base(edit, it.merged[0])

    at_merge = attribute(it.claim, rivals, versions.edits(it.reviewed, it.merged), rebased)
    if next_round is None or at_merge == []:
        return at_merge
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


def _row(
    key: str, it: _Located, edits: list[Edit] | Omission, closed: Closed, versions: Versions
) -> Example | Omission:
    lines, offer, fate = versions.lines(it.reviewed), it.remark.offer, ""
    if offer:
        all_edits = versions.edits(it.reviewed, it.merged)
        fate, edits = _with_offer(offer, lines, edits, all_edits)
    if isinstance(edits, Omission):
        return edits
    span = it.claim.span
    request = Request(it.reviewed[0], "".join(lines), span.first, span.last, it.remark.text)
    revised = "".join(applied(lines, edits))
    if edits and not parses_no_worse(request.path, request.source, revised):
        return Omission.PARTIAL
    return Example(key, request, revised, it.remark.comment.created, closed.merged, fate)


def _with_offer(
    offer: Offer, lines: list[str], edits: list[Edit] | Omission, all_edits: list[Edit]
) -> tuple[str, list[Edit] | Omission]:
    """What became of Nitmend's suggestion. An applied one settles which edits were the answer."""

    def holds(chosen: list[Edit]) -> bool:
        text = "".join(applied(lines, chosen))
        return state_in(text, offer, thread_outdated=False) == "applied"

    if not isinstance(edits, Omission) and edits and holds(edits):
        return "applied", edits
    pieces = [piece for edit in all_edits for piece in edit.by_line()]
    if not holds(pieces) or holds([]):
        return "ignored", edits
    # The suggested lines are consecutive, so trim the edits from both ends while they stand.
    first = bisect_left(range(len(pieces)), True, key=lambda i: not holds(pieces[i + 1 :]))
    count = bisect_left(range(len(pieces)), True, key=lambda n: holds(pieces[first : first + n]))
    return "applied", pieces[first : first + count]
