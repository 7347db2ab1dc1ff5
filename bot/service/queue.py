"""The jobs in DBOS's queue: adding, counting, listing and pruning them."""

import hashlib
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus

from bot.service.database import FORMAT_VERSION, Database
from bot.service.job import Job

APPLICATION, QUEUE, WORKFLOW = "nitmend", "reviews", "review"
APPLICATION_VERSION = f"jobs-{FORMAT_VERSION}"
"""DBOS's default is a hash of the source, which would strand every job at an upgrade."""

_WAITING, _RUNNING, _RETRYING, _FINISHED = "ENQUEUED", "PENDING", "DELAYED", "SUCCESS"
_FAILED = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_STATES = {
    _WAITING: "waiting",
    _RUNNING: "running",
    _RETRYING: "retrying",
    **dict.fromkeys(_FAILED, "failed"),
}
_KEEP_FINISHED = 60
_BATCH = 200
_STOPPED_SERVICE = "The service stopped again and again while it ran this job."


@dataclass(frozen=True)
class FailedJob:
    id: str
    job: Job
    failed: datetime
    error: str


class JobQueue:
    """Every method raises `DatabaseDown` where the database fails."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def add(self, jobs: Iterable[Job]) -> None:
        """A job that has yet to start will see all that a second one would, so none is added."""
        unique = iter({job.key: job for job in jobs}.values())
        while batch := list(islice(unique, _BATCH)):
            found = self._list(_WAITING, workflow_id_prefix=list(map(_id_prefix, batch)))
            waiting = {one.queue_partition_key for one in found}
            with self._database.transaction() as connection:
                for job in batch:
                    if job.key not in waiting:
                        self._enqueue(connection, job)

    def add_later(self, job: Job, delay: float) -> None:
        """Unless another job for the pull request is due by then."""
        due = (time.time() + delay) * 1000
        others = self._list(_RETRYING, workflow_id_prefix=_id_prefix(job))
        if all((other.delay_until_epoch_ms or 0) > due for other in others):
            with self._database.transaction() as connection:
                self._enqueue(connection, job, delay)

    def counts(self) -> dict[str, int]:
        found = Counter(_STATES[one.status] for one in self._list(list(_STATES)))
        return {state: found[state] for state in _STATES.values()}

    def running(self) -> dict[str, str]:
        """The replica that holds each job, by the job's ID."""
        return {one.workflow_id: one.executor_id or "" for one in self._list(_RUNNING)}

    def next_waiting(self) -> str | None:
        return next((one.workflow_id for one in self._list(_WAITING, limit=1)), None)

    def requeue(self, ids: Iterable[str]) -> None:
        """Running jobs wait for their turn again. One that has ended meanwhile stays ended."""
        for one in self._list(_RUNNING, workflow_ids=list(ids)):
            with self._database.explaining_failures():
                self._client.resume_workflow(
                    one.workflow_id, queue_name=QUEUE, queue_partition_key=one.queue_partition_key
                )

    def failed(self) -> list[FailedJob]:
        with self._database.explaining_failures():
            return [_failed_job(found) for found in self._client.list_workflows(status=_FAILED)]

    def retry(self, failed: Sequence[FailedJob]) -> None:
        for one in failed:
            self.add([one.job.model_copy(update={"attempt": 1, "received": time.time()})])
            self.drop([one])

    def drop(self, failed: Sequence[FailedJob]) -> None:
        self._delete([one.id for one in failed])

    def prune(self, keep_finished: float = _KEEP_FINISHED) -> None:
        """Finished jobs go, and so does a failed one whose pull request has had a later job."""
        jobs = self._list([*_STATES, _FINISHED])
        latest: dict[str | None, float] = {}
        for one in jobs:
            key = one.queue_partition_key
            latest[key] = max(latest.get(key, 0), _ended(one))
        cutoff = (time.time() - keep_finished) * 1000
        self._delete(
            [
                one.workflow_id
                for one in jobs
                if (one.status == _FINISHED and _ended(one) < cutoff)
                or (one.status in _FAILED and _ended(one) < latest[one.queue_partition_key])
            ]
        )

    def _list(self, status: str | list[str], **filters: Any) -> list[WorkflowStatus]:
        with self._database.explaining_failures():
            return self._client.list_workflows(
                status=status, load_input=False, load_output=False, **filters
            )

    def _delete(self, ids: list[str]) -> None:
        with self._database.explaining_failures():
            for start in range(0, len(ids), _BATCH):
                self._client.delete_workflows(ids[start : start + _BATCH])

    def _enqueue(self, connection: sa.Connection, job: Job, delay: float = 0) -> None:
        options: EnqueueOptions = {
            "workflow_id": _id_prefix(job) + uuid.uuid4().hex[:12],
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "queue_partition_key": job.key,
            "app_version": APPLICATION_VERSION,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, job.model_dump())


def _id_prefix(job: Job) -> str:
    """DBOS lists jobs by the start of their ID, but not by their partition."""
    return hashlib.sha256(job.key.encode()).hexdigest()[:16]


def _ended(job: WorkflowStatus) -> float:
    return (job.updated_at or 0) if job.status in (_FINISHED, *_FAILED) else float("inf")


def _failed_job(status: WorkflowStatus) -> FailedJob:
    assert status.input is not None
    return FailedJob(
        id=status.workflow_id,
        job=Job.model_validate(status.input["args"][0]),
        failed=datetime.fromtimestamp((status.updated_at or 0) / 1000, UTC),
        error=str(status.error or _STOPPED_SERVICE),
    )
