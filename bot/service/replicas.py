"""Telling a dead replica from a live one. DBOS leaves that to its user."""

import time
from collections.abc import Callable, Collection

import sqlalchemy as sa

from bot.service.database import Database, DatabaseDown, replicas

SILENCE = 15
"""Seconds without a heartbeat after which a replica counts as dead."""


class Heartbeat:
    """Silence is timed on the watcher's own clock, so the machines' clocks need not agree."""

    def __init__(
        self, database: Database, replica: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._database, self.replica, self._clock = database, replica, clock
        self._last_change: dict[str, tuple[int, float]] = {}

    def beat(self) -> None:
        own = replicas.c.id == self.replica
        try:
            with self._database.transaction() as connection:
                update = replicas.update().where(own).values(beats=replicas.c.beats + 1)
                if not connection.execute(update).rowcount:
                    connection.execute(replicas.insert().values(id=self.replica, beats=0))
        except DatabaseDown:
            self._last_change = {}  # The others cannot beat either.
            raise

    def dead_among(self, busy: Collection[str]) -> list[str]:
        """`busy` must be read before this call, so that a replica that has just joined is known."""
        now = self._clock()
        with self._database.transaction() as connection:
            beats = dict(connection.execute(sa.select(replicas.c.id, replicas.c.beats)).all())
            earlier = self._last_change
            changes = {
                name: earlier[name] if earlier.get(name, (None,))[0] == count else (count, now)
                for name, count in beats.items()
            }
            silent = {name for name, (_, t) in changes.items() if now - t > SILENCE}
            self._last_change = {name: changes[name] for name in changes.keys() - silent}
            if silent:
                connection.execute(replicas.delete().where(replicas.c.id.in_(silent)))
        alive = beats.keys() - silent | {self.replica}
        return sorted(set(busy) - alive)

    def leave(self) -> None:
        """The others then take over at once."""
        with self._database.transaction() as connection:
            connection.execute(replicas.delete().where(replicas.c.id == self.replica))
