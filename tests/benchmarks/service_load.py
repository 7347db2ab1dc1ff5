"""`python -m tests.benchmarks.service_load`: the service's speed and memory, on Linux."""

import asyncio
import json
import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import click

from tests.bot.driver import NEEDS_MODEL, REMOVE, SOURCE
from tests.bot.service.harness import SECRET, Service, wait_until
from tests.bot.service.postgres import Postgres
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.openai import FakeOpenAI, Hang

_RATE = 100
_PADDING = {"padding": "x" * 5_000}
"""Brings a payload to the size of GitLab's."""


def send_steadily(port, bodies):
    """Each latency counts from when its delivery was due, so that a stall hides nothing."""

    async def send(body, due):
        await asyncio.sleep(due - time.monotonic())
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        head = f"POST /webhooks/gitlab HTTP/1.1\r\nHost: nitmend\r\nX-Gitlab-Token: {SECRET}\r\n"
        writer.write(
            f"{head}Connection: close\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        answer = await reader.read()
        writer.close()
        assert b'"queued"' in answer, answer
        return time.monotonic() - due

    async def send_all():
        start = time.monotonic() + 0.5
        return await asyncio.gather(*(send(b, start + n / _RATE) for n, b in enumerate(bodies)))

    return asyncio.run(send_all())


class Load:
    """Every delivery is for a merge request of its own, so that none is saved by coalescing."""

    def __init__(self, service, gitlab):
        self.service, self.gitlab = service, gitlab

    def idle_reply(self):
        seconds = []
        for [(pull, payload)] in (self._requests(1) for _ in range(20)):
            time.sleep(0.3)
            start = time.monotonic()
            self.service.from_gitlab(payload)
            wait_until(lambda pull=pull: pull.answers, pause=0.005)
            seconds.append(time.monotonic() - start)
        return {"median_s": round(statistics.median(seconds), 3), "max_s": round(max(seconds), 3)}

    def busy(self, events):
        requests = self._requests(events)
        cpu, start = self.service.metric("process_cpu_seconds_total"), time.time()
        figures = self._acknowledge(requests)
        wait_until(self.service.is_idle, 1800, pause=0.5)
        seconds = time.time() - start
        assert all(len(pull.answers) == 1 for pull, _ in requests)
        self.gitlab.requests.clear()
        cpu = self.service.metric("process_cpu_seconds_total") - cpu
        return figures | {
            "pull_requests_per_s": round(events / seconds, 1),
            "cpu_ms_each": round(1000 * cpu / events, 1),
            **self._memory(),
        }

    def stalled(self, events):
        return self._acknowledge(self._requests(events, 9, NEEDS_MODEL)) | self._memory()

    def _requests(self, count, line=7, text=REMOVE):
        pulls = (self.gitlab.open_pull({"shop.py": SOURCE}) for _ in range(count))
        return [(p, p.hook(p.comment_on("shop.py", line, text)) | _PADDING) for p in pulls]

    def _acknowledge(self, requests):
        bodies = [json.dumps(payload) for _, payload in requests]
        # In a process of its own, since the fakes keep this one busy.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as sender:
            latencies = sender.submit(send_steadily, self.service.port, bodies).result()
        cuts = statistics.quantiles(latencies, n=100, method="inclusive")
        percentiles = {f"ack_p{p}_ms": round(1000 * cuts[p - 1], 1) for p in (50, 99)}
        return {"events": len(requests), **percentiles}

    def _memory(self):
        lines = Path(f"/proc/{self.service.process.pid}/status").read_text().splitlines()
        status = dict(line.split(":", 1) for line in lines)
        names = {"memory_mb": "VmRSS", "peak_memory_mb": "VmHWM"}
        return {name: int(status[key].split()[0]) // 1024 for name, key in names.items()}


@click.command()
@click.option("--database", type=click.Choice(["sqlite", "postgres"]), default="sqlite")
@click.option("--events", default=500, show_default=True, help="A second round has ten times more.")
@click.option("--quick", is_flag=True, help="Leave out that second round.")
def main(database, events, quick):
    """Deliver 100 events a second, to a service with no key and to one whose model hangs."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres()) if database == "postgres" else None
        gitlab, model = stack.enter_context(FakeGitLab()), stack.enter_context(FakeOpenAI(Hang()))

        def service(name, *environments):
            url = postgres.new_database() if postgres else "sqlite:///queue.sqlite"
            return Service(
                folder / name, gitlab.environment, *environments, NITMEND_DATABASE_URL=url
            )

        def show(name, figures):
            click.echo(json.dumps({"database": database, "phase": name, **figures}))

        with service("no-key") as keyless:
            load = Load(keyless, gitlab)
            show("idle reply", load.idle_reply())
            for size in (events,) if quick else (events, 10 * events):
                show("busy", load.busy(size))
        with service("hanging", model.environment) as hanging:
            show("model hangs", Load(hanging, gitlab).stalled(2 * events))
            assert model.requests


if __name__ == "__main__":
    main()
