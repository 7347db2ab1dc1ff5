"""`nitmend jobs`."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from bot.cli import options
from bot.settings import operator_settings
from models.errors import NitmendError

if TYPE_CHECKING:
    from bot.service.queue import FailedJob, JobQueue


@click.group("jobs", invoke_without_command=True)
@options.as_json
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List and retry the service's failed jobs, in NITMEND_DATABASE_URL."""
    if context.invoked_subcommand is None:
        context.invoke(list_jobs, as_json=as_json)


@command.command("list")
@options.as_json
def list_jobs(as_json: bool) -> None:
    """Count the jobs, and show each failed one with its error. This is the default."""
    queue = _open_queue()
    counts, failed = queue.counts(), queue.failed()
    if as_json:
        click.echo(json.dumps({"counts": counts, "failed": list(map(_as_json, failed))}))
        return
    click.echo(", ".join(f"{count} {state}" for state, count in counts.items()))
    for one in failed:
        when = f"{one.failed:%Y-%m-%d %H:%M} UTC"
        click.echo(f"\n{one.id}  {one.job.name}  {when}, attempt {one.job.attempt}\n  {one.error}")
    if failed:
        click.echo("\nMend the cause, then run `nitmend jobs retry ID`, or `retry --all`.")


def _selection(function: Callable[..., Any]) -> Callable[..., Any]:
    every = click.option("--all", "every", is_flag=True, help="Every failed job.")
    return click.argument("ids", nargs=-1)(every(options.as_json(function)))


@command.command()
@_selection
def retry(ids: tuple[str, ...], every: bool, as_json: bool) -> None:
    """Queue failed jobs again."""
    queue = _open_queue()
    chosen = _chosen(queue, ids, every)
    queue.retry(chosen)
    _report("queued", chosen, as_json)


@command.command()
@_selection
def drop(ids: tuple[str, ...], every: bool, as_json: bool) -> None:
    """Forget failed jobs."""
    queue = _open_queue()
    chosen = _chosen(queue, ids, every)
    queue.drop(chosen)
    _report("dropped", chosen, as_json)


def _open_queue() -> "JobQueue":
    from bot.service.database import Database
    from bot.service.queue import JobQueue

    database = Database(operator_settings().database_url.get_secret_value())
    if not database.is_set_up():
        raise NitmendError(
            f"No service has used {database}. Set NITMEND_DATABASE_URL as `nitmend serve` has it."
        )
    return JobQueue(database)


def _chosen(queue: "JobQueue", ids: tuple[str, ...], every: bool) -> "list[FailedJob]":
    if bool(ids) == every:
        raise click.UsageError("Give either job IDs or --all.")
    failed = {one.id: one for one in queue.failed()}
    for unknown in set(ids) - failed.keys():
        raise NitmendError(f"No failed job has the ID {unknown!r}. `nitmend jobs` lists them.")
    return [one for one in failed.values() if every or one.id in ids]


def _report(verb: str, jobs: "list[FailedJob]", as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({verb: list(map(_as_json, jobs))}))
    else:
        click.echo("\n".join(f"{verb} {one.job.name}" for one in jobs) or "No job has failed.")


def _as_json(one: "FailedJob") -> dict[str, Any]:
    job = one.job.model_dump(include={"forge", "project", "number", "attempt"})
    return {"id": one.id, **job, "failed": one.failed.isoformat(), "error": one.error}
