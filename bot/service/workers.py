"""Running the queue's jobs under DBOS."""

import logging
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from typing import Any

import tenacity
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer

from bot.service.attempts import Retry
from bot.service.database import Database, DatabaseDown
from bot.service.job import Job
from bot.service.keeper import ROUND, Keeper
from bot.service.queue import APPLICATION, APPLICATION_VERSION, QUEUE, WORKFLOW, JobQueue
from bot.service.replicas import SILENCE, Heartbeat

STOP_TIMEOUT = 20
_POLL = 0.25
_MAX_CRASHES = 15
"""A job that was running at this many crashes may be their cause, and is set aside."""

log = logging.getLogger(__name__)


class Workers:
    """DBOS is global, so a process has one of these."""

    def __init__(
        self, database: Database, queue: JobQueue, run: Callable[[Job], Retry | None], count: int
    ) -> None:
        self._database, self._queue, self._run, self._count = database, queue, run, count
        # A SQLite file has one service. Under a fixed name, it resumes its jobs as it starts.
        self.replica = "local" if database.is_sqlite else uuid.uuid4().hex[:12]
        self._heartbeat = Heartbeat(database, self.replica)
        self._stopped = threading.Event()
        self._at_work: list[str] = []
        self.keeper = Keeper(queue, self._heartbeat, at_work=self._at_work, take_over=_take_over)

    def start(self) -> None:
        self._heartbeat.beat()
        DBOS(config=self._configuration())

        @tenacity.retry(
            retry=tenacity.retry_if_exception_type(DatabaseDown), wait=tenacity.wait_fixed(1)
        )
        def retry_later(retry: Retry) -> None:
            self._queue.add_later(retry.job, retry.delay)

        # It has no steps, since all of it is safe to repeat. DBOS would skip a recorded step when
        # the job is run again, and so drop the retry that this later run asks for.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=_MAX_CRASHES)
        def review(fields: dict[str, Any]) -> None:
            job_id = DBOS.workflow_id or ""
            self._at_work.append(job_id)
            try:
                if retry := self._run(Job.model_validate(fields)):
                    # DBOS's client refuses to enqueue where it can see a workflow around it.
                    Context().run(retry_later, retry)
            finally:
                self._at_work.remove(job_id)
                self.wake()

        DBOS.launch()
        DBOS.register_queue(
            QUEUE,
            worker_concurrency=self._count,
            partition_concurrency=1,
            polling_interval_sec=_POLL,
            on_conflict="always_update",
        )
        threading.Thread(target=self._keep_house, name="keeper", daemon=True).start()

    def wake(self) -> None:
        if not self._stopped.is_set():
            DBOS.wake_queue(QUEUE)

    def stop(self) -> None:
        """Jobs that outlast `STOP_TIMEOUT` stay in the queue."""
        self._stopped.set()
        done = threading.Event()
        # The heart beats on meanwhile, or another replica would take over what still runs here.
        beating = threading.Thread(target=self._beat_until, args=(done,), daemon=True)
        beating.start()
        DBOS.destroy(workflow_completion_timeout_sec=STOP_TIMEOUT)
        done.set()
        beating.join()
        with suppress(DatabaseDown):
            self._heartbeat.leave()

    def _configuration(self) -> DBOSConfig:
        return {
            "name": APPLICATION,
            "application_version": APPLICATION_VERSION,
            "executor_id": self.replica,
            "system_database_url": self._database.url.render_as_string(hide_password=False),
            "db_engine_kwargs": {"connect_args": self._database.connect_arguments},
            "serializer": DBOSPortableJSONSerializer(),
            "sys_db_pool_size": 10,
            # A frozen replica must not hold the lock under which retries fall due.
            "sys_db_idle_transaction_timeout_sec": SILENCE,
            "use_listen_notify": False,
            "log_level": "WARNING",
        }

    def _beat_until(self, done: threading.Event) -> None:
        while not done.wait(ROUND):
            with suppress(DatabaseDown):
                self._heartbeat.beat()

    def _keep_house(self) -> None:
        while not self._stopped.wait(ROUND):
            self.keeper.do_round()
            self.wake()  # After contention, DBOS polls as seldom as every two minutes.


def _take_over(dead: list[str]) -> None:
    jobs = DBOS.recover_workflows(dead)
    log.warning("took over", extra={"replicas": dead, "jobs": len(jobs)})
