"""Working on several rows at once, while their results keep the rows' order."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Queue
from typing import TypeVar

from bot.settings import Settings

T = TypeVar("T")
R = TypeVar("R")

_HOSTED_CALLS = 10


def rows_at_once(settings: Settings) -> int:
    """Only waiting for a hosted model gains from threads."""
    is_hosted = settings.model is not None and settings.model.partition(":")[0] != "local"
    return _HOSTED_CALLS if is_hosted else 1


def in_order(work: Callable[[T], R], rows: Iterable[T], at_once: int) -> Iterator[R]:
    """A row that cannot be read raises in its turn, after the results of those before it."""
    if at_once == 1:
        yield from map(work, rows)
        return
    pool = ThreadPoolExecutor(at_once)
    started: Queue[Future[R] | Exception | None] = Queue(at_once)

    # Read apart, so that a caller who waits for each answer before writing the next row gets it.
    def read() -> None:
        try:
            for row in rows:
                started.put(pool.submit(work, row))
        except Exception as error:  # noqa: BLE001
            started.put(error)
        else:
            started.put(None)

    threading.Thread(target=read, daemon=True).start()
    try:
        while (result := started.get()) is not None:
            if isinstance(result, Exception):
                raise result
            yield result.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
