"""`python -m tests.benchmarks.exactly_once`: 10,000 events, faults, and ten `kill -9`s."""

import json
import tempfile
import time
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click

from tests.bot.service.ordeal import Ordeal
from tests.bot.service.postgres import Postgres

_PAST_THE_TIMEOUT = 17


@click.command()
@click.option("--database", "kinds", type=click.Choice(["sqlite", "postgres"]), multiple=True)
@click.option("--events", default=10_000, show_default=True)
@click.option("--per-pull", default=20, show_default=True, help="Comments on a merge request.")
@click.option("--kills", default=10, show_default=True)
@click.option("--model/--no-model", default=True, help="With none, it takes less CPU time.")
@click.option("--seed", default=1, show_default=True)
def main(kinds, **size):
    """Exits 1 unless every event is answered exactly once. PostgreSQL gets two replicas."""
    exact = True
    for kind in kinds or ("sqlite", "postgres"):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            url, replicas = f"sqlite:///{folder}/queue.sqlite", 1
            if kind == "postgres":
                url, replicas = stack.enter_context(Postgres()).new_database(), 2
            start = time.monotonic()
            outcome = Ordeal(folder, url, replicas=replicas, hang=_PAST_THE_TIMEOUT, **size).run()
        verdict = {"exact": outcome.is_exact, "seconds": round(time.monotonic() - start)}
        click.echo(json.dumps({"database": kind, **verdict, **asdict(outcome)}))
        exact &= outcome.is_exact
    raise SystemExit(not exact)


if __name__ == "__main__":
    main()
