"""A run's attempts: the most wanted first, and several at once while a model is waited for."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from bot.review.budget import Budget
from bot.review.markers import Offer
from bot.review.reasons import Reason
from bot.review.suggestion import Suggestion
from bot.review.verdicts import Attempt, Skip

_TOKENS_AN_ATTEMPT = 8_000
"""A large prompt and one repair. Near the budget's end, attempts go in a row, by priority."""
_HEAD_START = 1.5
"""Seconds for the first attempt alone, so that a bad key costs one call and not a dozen."""

Decided = Suggestion | Skip


def decide_all(
    attempts: Sequence[Attempt],
    decide: Callable[[Attempt], Decided],
    budget: Budget,
    *,
    max_backlog: int,
    at_once: int,
) -> dict[str, Decided]:
    """By the id of each attempt's comment."""
    decided: dict[str, Decided] = {}
    running: dict[Future[Decided], Attempt] = {}
    room = max_backlog

    def collect(timeout: float | None = None) -> None:
        nonlocal room
        for future in wait(running, timeout, FIRST_COMPLETED).done:
            attempt = running.pop(future)
            outcome = decided[attempt.comment.id] = future.result()
            room -= attempt.backlog and isinstance(outcome, Suggestion)

    def must_wait(attempt: Attempt) -> bool:
        affordable = (budget.limit - budget.total) // _TOKENS_AN_ATTEMPT
        may_fill_backlog = attempt.backlog and sum(a.backlog for a in running.values()) >= room
        return may_fill_backlog or len(running) >= min(at_once, affordable)

    # Commands, then the newest, get the budget and the backlog's room first.
    by_priority = sorted(attempts, key=lambda a: (a.commanded, a.comment.created), reverse=True)
    with ThreadPoolExecutor(at_once) as pool:
        for attempt in by_priority:
            while running and must_wait(attempt):
                collect()
            if attempt.backlog and not room:
                decided[attempt.comment.id] = attempt.skip(Reason.BACKLOG)
                continue
            running[pool.submit(decide, attempt)] = attempt
            if attempt is by_priority[0]:
                collect(_HEAD_START)
        while running:
            collect()
    return decided


def without_repeats(
    attempts: Sequence[Attempt], decided: Mapping[str, Decided], offers: Mapping[str, Offer]
) -> dict[str, Decided]:
    """Where two threads ask for one edit, the second gets only a plain reply in its own thread.

    Any more would start the same threads twice, or repeat a diff.
    """
    kept = dict(decided)
    offered = {offer.change: to for to, offer in offers.items()}
    made = [(a, s) for a in attempts if isinstance(s := decided[a.comment.id], Suggestion)]
    for attempt, suggestion in sorted(made, key=lambda pair: not pair[1].is_one_reply):
        first = offered.setdefault(suggestion.identity, attempt.comment.id)
        is_new = first != attempt.comment.id and attempt.comment.id not in offers
        if is_new and not (suggestion.is_one_reply or attempt.commanded):
            kept[attempt.comment.id] = attempt.skip(Reason.ALREADY_OFFERED)
    return kept
