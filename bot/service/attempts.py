"""One attempt at a job, and what follows from it: done, try again, or failed."""

import logging
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bot.forges.protocol import Gone, Unavailable
from bot.review.reasons import Reason
from bot.review.report import Report
from bot.review.verdicts import Skip
from bot.service.job import Job
from bot.service.metrics import Metrics
from models.errors import NitmendError

Review = Callable[[Job, Callable[[float], None]], Report]
"""Its second argument is what it sleeps with."""

_LONGEST_DELAY = 3_600
_PATIENCE_WITH_LIMITS = 24 * 3_600
_BRIEF = 3
"""Seconds. A review sleeps for longer only when a rate limit asks."""

log = logging.getLogger(__name__)


class JobFailed(NitmendError):
    """The job is set aside, with this message."""


@dataclass(frozen=True)
class Retry:
    job: Job
    delay: float


class Attempts:
    def __init__(self, review: Review, metrics: Metrics, most: int) -> None:
        self._review, self._metrics, self._most = review, metrics, most
        self._limited_until: dict[tuple[str, int | None], float] = {}

    def run(self, job: Job) -> Retry | None:
        """Raises `JobFailed`, and nothing else."""
        if (wait := self._limited_until.get(_account(job), 0) - time.monotonic()) > 0:
            self._note(job, "deferred", logging.INFO, delay=round(wait, 1))
            return Retry(job, wait + random.random())
        try:
            report = self._review(job, partial(self._sleep, job))
        except Gone as error:
            self._note(job, "gone", logging.WARNING, error=str(error))
            return None
        except Unavailable as error:
            if error.retry_after is None:
                return self._again(job, str(error))
            return self._after_the_limit(job, str(error), error.retry_after)
        except NitmendError as error:
            raise self._failed(job, str(error)) from None
        except Exception as error:
            log.exception("unexpected error", extra={"job": job.name})
            # Its text may quote a comment.
            return self._again(job, f"Unexpected {type(error).__name__}. See the service's log.")
        self._metrics.count(report)
        if owed := _still_owed(report):
            return self._again(job, owed)
        self._finish(job, report)
        return None

    def _finish(self, job: Job, report: Report) -> None:
        seconds = time.time() - job.received
        self._metrics.job_seconds.observe(seconds)
        self._note(
            job,
            "done",
            logging.WARNING if report.warnings else logging.INFO,
            suggestions=report.suggestions_posted,
            tokens=report.tokens,
            seconds=round(seconds, 3),
            warnings=report.warnings,
        )

    def _after_the_limit(self, job: Job, error: str, seconds: float) -> Retry:
        """It costs no attempt: a long review may meet the limit many times, and gain each time."""
        self._obey(job, seconds)
        if time.time() - job.received > _PATIENCE_WITH_LIMITS:
            return self._again(job, error, seconds)
        delay = max(seconds, 1)
        self._note(job, "retrying", logging.WARNING, error=error, delay=round(delay, 1))
        return Retry(job, delay)

    def _again(self, job: Job, error: str, at_least: float = 0) -> Retry:
        if job.attempt >= self._most:
            raise self._failed(job, error) from None
        backoff = min(2 ** (job.attempt - 1), _LONGEST_DELAY) * random.uniform(0.8, 1.2)
        delay = max(backoff, at_least)
        self._note(job, "retrying", logging.WARNING, error=error, delay=round(delay, 1))
        return Retry(job.model_copy(update={"attempt": job.attempt + 1}), delay)

    def _failed(self, job: Job, error: str) -> JobFailed:
        self._note(job, "failed", logging.ERROR, error=error)
        return JobFailed(error)

    def _sleep(self, job: Job, seconds: float) -> None:
        # A reply waits where it is: giving up would waste the tokens that it has cost.
        if seconds > _BRIEF:
            self._obey(job, seconds)
        time.sleep(seconds)

    def _obey(self, job: Job, seconds: float) -> None:
        """A rate limit is on the account, so it holds back that account's other jobs too."""
        until = self._limited_until.get(_account(job), 0)
        self._limited_until[_account(job)] = max(until, time.monotonic() + seconds)

    def _note(self, job: Job, outcome: str, level: int, **fields: object) -> None:
        self._metrics.jobs.labels(outcome).inc()
        log.log(level, f"job {outcome}", extra={"job": job.name, "attempt": job.attempt, **fields})


def _account(job: Job) -> tuple[str, int | None]:
    return job.forge, job.installation


def _still_owed(report: Report) -> str | None:
    """A review gets past a failing model, write or alert webhook. No event would bring it back."""
    unanswered = any(
        isinstance(d.outcome, Skip) and d.outcome.reason is Reason.MODEL_FAILED and not d.posted
        for d in report.decisions
    )
    if unanswered:
        return " ".join(report.warnings) or "The language model failed."
    return " ".join([*report.failures, *report.private_warnings]) or None
