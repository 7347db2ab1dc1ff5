"""Writing no faster than a forge asks."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_MARGIN = 1
"""Seconds. The forge counts a comment a little later than we send it."""


class Pace:
    def __init__(
        self, sleep: Callable[[float], None], *, gap: float, comments: int, within: float
    ) -> None:
        """`gap` seconds between two writes, and at most so many new `comments` in `within`."""
        self._sleep, self._gap = sleep, gap
        self._created: deque[float] = deque(maxlen=comments)
        self._most, self._within = comments, within + _MARGIN
        self._free_at = self._skew = 0.0
        self._turn = threading.Lock()

    @contextmanager
    def write(self, comments: int = 0) -> Iterator[None]:
        with self._turn:
            start = self._free_at
            if (excess := len(self._created) + comments - self._most) > 0:
                start = max(start, self._created[excess - 1] + self._within)
            if (wait := start - self._now()) > 0:
                self._sleep(wait)
                # A `sleep` that returns early has let that time pass by its own clock.
                self._skew += max(0, start - self._now())
            self._created.extend([self._now()] * comments)
            self._free_at = self._now() + self._gap  # For a thread that comes during this write.
        try:
            yield
        finally:
            self._free_at = self._now() + self._gap

    def _now(self) -> float:
        return time.monotonic() + self._skew
