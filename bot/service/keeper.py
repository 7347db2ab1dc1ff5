"""Keeping the queue moving, and knowing whether it does."""

import logging
import time
from collections.abc import Callable, Collection

from bot.service.database import DatabaseDown
from bot.service.queue import JobQueue
from bot.service.replicas import Heartbeat

ROUND = 2
"""Seconds between rounds."""
PATIENCE = 20
"""Seconds after which a queue that does not move counts as stuck."""
_PRUNE_EVERY = 20

log = logging.getLogger(__name__)


class Keeper:
    def __init__(
        self,
        queue: JobQueue,
        heartbeat: Heartbeat,
        *,
        at_work: Collection[str],
        take_over: Callable[[list[str]], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`at_work` always holds the IDs of the jobs that this replica's threads are running."""
        self._queue, self._heartbeat = queue, heartbeat
        self._at_work, self._take_over, self._clock = at_work, take_over, clock
        self._pruned = self._round_ended = self._moved = clock()
        self._unattended: set[str] = set()
        self._passed_over: str | None = None
        self._round_failed = False

    def trouble(self) -> str | None:
        """Why this replica cannot take a job and finish it now. It tries a write to find out."""
        try:
            self._heartbeat.beat()
        except DatabaseDown:
            return "the database is down, or takes no writes"
        if self._round_failed or self._clock() - self._round_ended > PATIENCE:
            return "the queue cannot be kept in order"
        if self._round_ended - self._moved > PATIENCE:
            return "jobs are waiting, and none is started"
        return None

    def do_round(self) -> None:
        failed = True
        try:
            self._heartbeat.beat()
            running = self._queue.running()
            self._rescue_from_dead_replicas(set(running.values()))
            self._rescue_own(running)
            self._watch_the_waiting(any_running=bool(running))
            if self._clock() - self._pruned > _PRUNE_EVERY:
                self._queue.prune()
                self._pruned = self._clock()
            failed = False
        except DatabaseDown as error:
            log.warning("database down", extra={"error": str(error)})
        except Exception:
            log.exception("housekeeping failed")
        self._round_failed, self._round_ended = failed, self._clock()

    def _rescue_from_dead_replicas(self, busy: set[str]) -> None:
        if dead := self._heartbeat.dead_among(busy):
            self._take_over(dead)

    def _rescue_own(self, running: dict[str, str]) -> None:
        """A job whose start or end could not be written would hold its pull request for ever.

        Any job is unattended for a moment at both ends, so it must be so in two rounds.
        """
        own = (id for id, replica in running.items() if replica == self._heartbeat.replica)
        unattended = {id for id in own if id not in self._at_work}
        stranded, self._unattended = unattended & self._unattended, unattended
        if stranded:
            self._queue.requeue(stranded)
            self._unattended -= stranded
            log.warning("requeued", extra={"jobs": len(stranded)})

    def _watch_the_waiting(self, *, any_running: bool) -> None:
        passed_over = None if any_running else self._queue.next_waiting()
        if passed_over is None or passed_over != self._passed_over:
            self._moved = self._clock()
        self._passed_over = passed_over
