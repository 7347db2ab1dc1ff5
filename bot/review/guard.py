"""Keeps a fault in one thread, or one row, from harming the others."""

import ctypes
import logging
import math
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from bot.review.reasons import Reason
from models.errors import NitmendError

T = TypeVar("T")

log = logging.getLogger(__name__)

_MAX_CAUSE = 300
_SLOWEST = 20
"""How many times its limit a computation may last while it waits for the processor."""


def guarded(
    work: Callable[[], T], subject: str, seconds: float | None = None, *, of_cpu: bool = False
) -> T | Reason:
    """The result, or the reason for none, with the cause in the log.

    With `of_cpu`, the seconds are the work's own CPU time, where the system tells it. Giving up
    is final, so a busy machine must not be the cause.

    A `NitmendError` passes: a failing forge or a bad setting concerns the whole run.
    """
    try:
        if seconds is None:
            return work()
        worker = _Worker(work, seconds, of_cpu)
        if worker.finishes():
            return worker.outcome.result()
        log.warning("Gave up on %s after %g seconds.", _inert(subject), seconds)
    except (NitmendError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # noqa: BLE001  A panic in a Rust library is no `Exception`.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        cause = _inert(f"{type(error).__name__}: {error}")
        log.error("Nitmend failed on %s, at %s: %s", _inert(subject), place, cause)
        return Reason.FAULT
    return Reason.TIMED_OUT


@contextmanager
def untimed() -> Iterator[None]:
    """Stops the clock of `guarded`. A slow or throttled forge is not the thread's fault."""
    worker = threading.current_thread()
    if not isinstance(worker, _Worker):
        yield
        return
    left, worker.deadline = worker.deadline - time.monotonic(), math.inf
    try:
        yield
    finally:
        worker.deadline = time.monotonic() + left


class _Worker(threading.Thread, Generic[T]):
    def __init__(self, work: Callable[[], T], seconds: float, of_cpu: bool) -> None:
        super().__init__(daemon=True)
        self._work, self._seconds = work, seconds
        self._of_cpu = of_cpu and hasattr(time, "pthread_getcpuclockid")
        self._cpu_clock: int | None = None
        self.deadline = time.monotonic() + seconds * (_SLOWEST if self._of_cpu else 1)
        self.outcome: Future[T] = Future()

    def run(self) -> None:
        try:
            if self._of_cpu:
                self._cpu_clock = time.pthread_getcpuclockid(threading.get_ident())
            self.outcome.set_result(self._work())
        except BaseException as error:  # noqa: BLE001
            self.outcome.set_exception(error)

    def finishes(self) -> bool:
        self.start()
        while (left := self.deadline - time.monotonic()) > 0:
            if wait([self.outcome], min(left, 1)).done:
                return True
            if self._cpu_seconds() > self._seconds:
                break
        # Left alone, it would keep a core busy for as long as the service runs.
        thread_id = ctypes.c_ulong(self.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(SystemExit))
        return False

    def _cpu_seconds(self) -> float:
        try:
            return 0 if self._cpu_clock is None else time.clock_gettime(self._cpu_clock)
        except OSError:  # The thread has just ended.
            return 0


def _inert(text: str) -> str:
    """Paths and messages hold users' text, which must not become a workflow command."""
    return ascii(text[:_MAX_CAUSE]).replace("##[", "# #[")
