"""One run of `learn`: find the pull requests that are not yet in the history, and mine them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from bot.forges.protocol import ForgeError, Gone, Unavailable
from bot.history.excerpt import excerpt
from bot.history.facts import Archive, Closed
from bot.history.mining import mine
from bot.history.omissions import Doubt, Omission
from bot.history.store import Store
from bot.review.markers import digest
from bot.settings import Policy
from models.revise.history import Example

_MAX_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Choices:
    since: datetime | None = None
    limit: int | None = None
    context: int | None = None
    all_reviewers: bool = False


@dataclass
class Tally:
    pulls: int = 0
    changed: int = 0
    unchanged: int = 0
    unattributed: Counter[Doubt] = field(default_factory=Counter)
    total: int = 0
    """The rows now in the file, earlier runs' too."""
    suggestions: Counter[str] = field(default_factory=Counter)
    omitted: Counter[Omission] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def count(self, examples: Sequence[Example], omissions: Iterable[Omission]) -> None:
        doubts = [Doubt[each.unattributed.upper()] for each in examples if each.unattributed]
        changed = sum(example.revised != example.request.source for example in examples)
        self.pulls += 1
        self.changed += changed
        self.unchanged += len(examples) - changed - len(doubts)
        self.unattributed.update(doubts)
        self.suggestions.update(example.suggestion for example in examples if example.suggestion)
        self.omitted.update(omissions)


def learn(
    archive: Archive,
    path: Path,
    policy: Policy,
    choices: Choices,
    track: Callable[[Sequence[Closed]], Iterable[Closed]] = iter,
) -> Tally:
    """`track` wraps the work in a progress display. The forge's failures end up in the tally."""
    filters = choices.all_reviewers, policy.ignore_paths, policy.ignore_users
    store = Store(path, f"{archive.name} {digest(repr(filters))}")
    waiting, complete_until = _waiting(archive, store, choices)
    tally, in_a_row = Tally(), 0
    for closed in track(waiting):
        try:
            found = list(mine(archive, closed, policy, all_reviewers=choices.all_reviewers))
        except ForgeError as error:
            # One pull request that the forge cannot serve must not block the rest for ever.
            in_a_row += 1
            tally.failures.append(f"Number {closed.number}: {error}")
            if in_a_row == _MAX_FAILURES_IN_A_ROW or not _concerns_one_pull(error):
                break
            continue
        in_a_row = 0
        rows = sorted((f for f in found if isinstance(f, Example)), key=lambda row: str(row.date))
        if choices.context is not None:
            rows = [excerpt(row, choices.context) for row in rows]
        tally.count(store.add(closed.number, rows), (f for f in found if isinstance(f, Omission)))
    if complete_until and not tally.failures:
        store.mark_complete(complete_until)
    tally.total = len(store)
    return tally


def _waiting(
    archive: Archive, store: Store, choices: Choices
) -> tuple[list[Closed], datetime | None]:
    """Oldest first, and the time up to which the history is complete once they are mined."""
    waiting: dict[int, Closed] = {}
    newest, whole = None, True
    for closed in archive.closed():
        newest = newest or closed.updated
        if store.complete_until and closed.updated < store.complete_until:
            break
        if len(waiting) == choices.limit or (choices.since and closed.updated < choices.since):
            whole = False
            break
        if closed.merged is None or closed.number in store.done:
            continue
        if choices.since and closed.merged < choices.since:
            whole = False
        else:
            waiting[closed.number] = closed
    in_order = sorted(waiting.values(), key=lambda closed: (closed.merged, closed.number))
    return in_order, newest if whole else None


def _concerns_one_pull(error: ForgeError) -> bool:
    return isinstance(error, Gone) or (isinstance(error, Unavailable) and not error.retry_after)
