"""Keeps a fault in one thread, or one row, from harming the others."""

import ctypes
import logging
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TypeVar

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
        outcome: Future[T] = Future()
        worker = threading.Thread(target=_fulfil, args=(outcome, work), daemon=True)
        worker.start()
        if wait([outcome], seconds).done:
            return outcome.result()
        _stop(worker)
        log.warning("Gave up on %s after %g seconds.", _inert(subject), seconds)
    except NitmendError:
        raise
    except Exception as error:  # noqa: BLE001
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        cause = _inert(f"{type(error).__name__}: {error}")
        log.error("Nitmend failed on %s, at %s: %s", _inert(subject), place, cause)
        return Reason.FAULT
    return Reason.TIMED_OUT


def _fulfil(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except (Exception, SystemExit) as error:  # noqa: BLE001
        outcome.set_exception(error)


def _stop(worker: threading.Thread) -> None:
    """Left alone, it would keep a core busy for as long as the service runs."""
    thread_id = ctypes.c_ulong(worker.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(SystemExit))


def _inert(text: str) -> str:
    """Paths and messages hold users' text, which must not become a workflow command."""
    return ascii(text[:_MAX_CAUSE]).replace("##[", "# #[")
