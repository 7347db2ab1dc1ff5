"""Starting reviews no faster than the process can compute them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_GLANCE = 0.02
_MOST_GLANCES = 15
_BUSY_SHARE = 0.6


class Pacing:
    """Python runs one thread at a time, so reviews gain from overlapping only while they wait.

    Many that compute at once would starve the deliveries of that turn, and of SQLite's lock.
    """

    def __init__(self, cpu_clock: Callable[[], float] = time.process_time) -> None:
        self._cpu_clock = cpu_clock
        self._door = threading.Lock()
        self._latest_ended = threading.Event()
        self._latest_ended.set()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Begins once the latest review has ended, is only waiting, or proves to be a long one."""
        with self._door:
            for _ in range(_MOST_GLANCES):
                before = self._cpu_clock()
                if self._latest_ended.wait(_GLANCE):
                    break
                if self._cpu_clock() - before < _BUSY_SHARE * _GLANCE:
                    break
            self._latest_ended = ended = threading.Event()
        try:
            yield
        finally:
            ended.set()
