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


def guarded(work: Callable[[], T], subject: str, seconds: float | None = None) -> T | Reason:
    """The result, or the reason for none, with the cause in the log.

    A `NitmendError` passes: a failing forge or a bad setting concerns the whole run.
    """
    try:
        if seconds is None:
            return work()
        worker = _Worker(work, seconds)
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
    def __init__(self, work: Callable[[], T], seconds: float) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.deadline = time.monotonic() + seconds
        self.outcome: Future[T] = Future()

    def run(self) -> None:
        try:
            self.outcome.set_result(self._work())
        except BaseException as error:  # noqa: BLE001
            self.outcome.set_exception(error)

    def finishes(self) -> bool:
        self.start()
        while (left := self.deadline - time.monotonic()) > 0:
            if wait([self.outcome], min(left, 1)).done:
                return True
        # Left alone, it would keep a core busy for as long as the service runs.
        thread_id = ctypes.c_ulong(self.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(SystemExit))
        return False


def _inert(text: str) -> str:
    """Paths and messages hold users' text, which must not become a workflow command."""
    return ascii(text[:_MAX_CAUSE]).replace("##[", "# #[")
