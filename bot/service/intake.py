"""Storing jobs without blocking the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

from bot.service.database import TIMEOUT, DatabaseDown
from bot.service.job import Job
from bot.service.queue import JobQueue

T = TypeVar("T")


class Intake:
    """Jobs that arrive during one commit share the next, so a burst costs few writes to disk."""

    def __init__(self, queue: JobQueue, stored: Callable[[], None]) -> None:
        self._queue, self._stored = queue, stored
        self._arrived: list[tuple[Job, asyncio.Future[None]]] = []
        self._writer: asyncio.Task[None] | None = None
        self._threads = ThreadPoolExecutor(4, "intake")

    async def store(self, job: Job) -> None:
        """Returns once it is committed. Raises `DatabaseDown` otherwise."""
        done = asyncio.get_running_loop().create_future()
        self._arrived.append((job, done))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        await done

    async def counts(self) -> dict[str, int]:
        return await in_time(self._queue.counts)

    async def _write(self) -> None:
        while self._arrived:
            batch, self._arrived = self._arrived, []
            jobs = [job for job, _ in batch]
            [failure] = await asyncio.gather(self._add(jobs), return_exceptions=True)
            for _, done in batch:
                if not done.cancelled():
                    done.set_exception(failure) if failure else done.set_result(None)

    async def _add(self, jobs: list[Job]) -> None:
        await in_time(lambda: self._queue.add(jobs), self._threads)
        self._stored()


async def in_time(use_database: Callable[[], T], threads: Executor | None = None) -> T:
    """Raises `DatabaseDown` rather than wait for longer than a forge or a probe would."""
    call = asyncio.get_running_loop().run_in_executor(threads, use_database)
    try:
        return await asyncio.wait_for(call, TIMEOUT)
    except TimeoutError:
        raise DatabaseDown("The database does not answer.") from None
