"""What `/metrics` shows. It names no project or person, and nothing about toxicity."""

from collections.abc import Mapping

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from bot.review.report import Report
from bot.review.verdicts import Skip

_JOB_BUCKETS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"nitmend_{name}", text, labels, registry=registry)

        self.deliveries = counter("deliveries", "Webhook deliveries.", "forge", "result")
        self.jobs = counter("jobs", "Attempts at a job.", "outcome")
        self._decisions = counter("decisions", "What reviews decided for threads.", "reason")
        self._tokens = counter("tokens", "Language-model tokens spent.")
        self._depth = Gauge(
            "nitmend_queue_depth", "Jobs of all replicas.", ["state"], registry=registry
        )
        self.delivery_seconds = Histogram(
            "nitmend_delivery_seconds", "Time to answer a delivery.", registry=registry
        )
        self.job_seconds = Histogram(
            "nitmend_job_latency_seconds",
            "Time from a delivery to the end of its review.",
            buckets=_JOB_BUCKETS,
            registry=registry,
        )

    def count(self, report: Report) -> None:
        self._tokens.inc(report.tokens)
        for outcome in (decision.outcome for decision in report.decisions):
            reason = outcome.reason.code if isinstance(outcome, Skip) else "suggest"
            self._decisions.labels(reason).inc()

    def render(self, depth: Mapping[str, int]) -> bytes:
        """`depth` is empty while the database is down, and then left out."""
        self._depth.clear()
        for state, count in depth.items():
            self._depth.labels(state).set(count)
        return generate_latest(self._registry)
