"""The jobs in DBOS's queue: adding, counting, listing and pruning them.

DBOS's client cannot count, or filter by partition, so those queries read its status table.
"""

import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus

from bot.service.database import FORMAT_VERSION, Database
from bot.service.job import Job

APPLICATION, QUEUE, WORKFLOW = "nitmend", "reviews", "review"
APPLICATION_VERSION = f"jobs-{FORMAT_VERSION}"
"""DBOS's default is a hash of the source, which would strand every job at an upgrade."""

_FAILED = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
STATES = {
    "waiting": ["ENQUEUED"],
    "running": ["PENDING"],
    "retrying": ["DELAYED"],
    "failed": _FAILED,
}
_KEEP_FINISHED = 60
_PRUNE_BATCH = 200
_STOPPED_SERVICE = "The service stopped again and again while it ran this job."


@dataclass(frozen=True)
class FailedJob:
    id: str
    job: Job
    failed: datetime
    error: str


class JobQueue:
    """Every method raises `DatabaseDown` rather than wait for the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )
        names = "workflow_uuid status queue_name queue_partition_key executor_id"
        times = "created_at updated_at delay_until_epoch_ms"
        columns: list[sa.ColumnClause[Any]] = list(map(sa.column, f"{names} {times}".split()))
        self._jobs = sa.table(
            "workflow_status", *columns, schema=None if database.is_sqlite else "dbos"
        )
        jobs = self._jobs.c
        # As literals, and with the partial index's own condition, so that the index is used.
        self._waiting = sa.select(jobs.queue_partition_key).where(
            sa.text("status = 'ENQUEUED' AND status IN ('ENQUEUED', 'PENDING')"),
            jobs.queue_name == QUEUE,
            jobs.queue_partition_key.in_(sa.bindparam("keys", expanding=True)),
        )

    def add(self, jobs: Iterable[Job]) -> None:
        """A job that has yet to start will see all that a second one would, so none is added."""
        by_key = {job.key: job for job in jobs}
        with self._database.transaction() as connection:
            waiting = set(connection.scalars(self._waiting, {"keys": list(by_key)}))
            for key, job in by_key.items():
                if key not in waiting:
                    self._enqueue(connection, job)

    def add_later(self, job: Job, delay: float) -> None:
        """Unless another job for the pull request is due by then."""
        jobs = self._jobs.c
        due_by_then = sa.select(jobs.workflow_uuid).where(
            sa.text("status = 'DELAYED'"),
            jobs.queue_partition_key == job.key,
            jobs.delay_until_epoch_ms <= int((time.time() + delay) * 1000),
        )
        with self._database.transaction() as connection:
            if connection.scalar(due_by_then) is None:
                self._enqueue(connection, job, delay)

    def ping(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(self._waiting, {"keys": [""]})

    def counts(self) -> dict[str, int]:
        status = self._jobs.c.status
        query = sa.select(status, sa.func.count()).group_by(status)
        with self._database.transaction() as connection:
            found = dict(connection.execute(query).all())
        return {state: sum(found.get(s, 0) for s in names) for state, names in STATES.items()}

    def busy_replicas(self) -> set[str]:
        query = sa.select(self._jobs.c.executor_id).where(sa.text("status = 'PENDING'"))
        with self._database.transaction() as connection:
            return set(connection.scalars(query))

    def failed(self) -> list[FailedJob]:
        self.ping()
        return [_failed_job(found) for found in self._client.list_workflows(status=_FAILED)]

    def retry(self, failed: Sequence[FailedJob]) -> None:
        for one in failed:
            self.add([one.job.model_copy(update={"attempt": 1, "received": time.time()})])
            self.drop([one])

    def drop(self, failed: Sequence[FailedJob]) -> None:
        self._delete([one.id for one in failed])

    def prune(self, keep_finished: float = _KEEP_FINISHED) -> None:
        """Finished jobs go, and so does a failed one whose pull request has had a later job."""
        jobs, later = self._jobs.c, self._jobs.alias("later").c
        superseded = sa.select(jobs.workflow_uuid).where(
            jobs.status.in_(_FAILED),
            later.queue_partition_key == jobs.queue_partition_key,
            later.created_at > jobs.updated_at,
        )
        cutoff = int((time.time() - keep_finished) * 1000)
        finished = sa.select(jobs.workflow_uuid).where(
            jobs.status == "SUCCESS", jobs.updated_at < cutoff
        )
        with self._database.transaction() as connection:
            ids = [*connection.scalars(superseded.distinct()), *connection.scalars(finished)]
        self._delete(ids)

    def _delete(self, ids: list[str]) -> None:
        for start in range(0, len(ids), _PRUNE_BATCH):
            self._client.delete_workflows(ids[start : start + _PRUNE_BATCH])

    def _enqueue(self, connection: sa.Connection, job: Job, delay: float = 0) -> None:
        options: EnqueueOptions = {
            "workflow_id": uuid.uuid4().hex[:16],
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "queue_partition_key": job.key,
            "app_version": APPLICATION_VERSION,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, job.model_dump())


def _failed_job(status: WorkflowStatus) -> FailedJob:
    assert status.input is not None
    return FailedJob(
        id=status.workflow_id,
        job=Job.model_validate(status.input["args"][0]),
        failed=datetime.fromtimestamp((status.updated_at or 0) / 1000, UTC),
        error=str(status.error or _STOPPED_SERVICE),
    )
