"""`nitmend action`."""

import json
from collections.abc import Iterator
from typing import Any

import click

from bot.action import runner
from bot.action.handle import Result, handle
from bot.action.job_summary import job_summary
from bot.cli import options
from bot.review.report import Report
from bot.settings import operator_settings
from models.errors import NitmendError
from models.tone.verdict import SENTIMENTS


@click.command("action")
@click.option("--dry-run", is_flag=True, default=None, help="Decide and report, but post nothing.")
@options.policy_flags
@options.as_json
def command(as_json: bool, **flags: Any) -> None:
    """Handle the event of a GitHub Actions run, from the runner's GITHUB_* variables."""
    try:
        result = handle(runner.read_event(), operator_settings(**flags))
    except NitmendError as error:
        result = Result(errors=[str(error)])
    reports = result.reports
    runner.add_job_summary("".join(map(job_summary, reports)))
    runner.set_outputs(
        {name: sum(report.sentiments[name] for report in reports) for name in SENTIMENTS}
        | {"suggestions": sum(report.suggestions_posted for report in reports)}
        | {"tokens": sum(report.tokens for report in reports)}
    )
    for line in map(_json_line, reports) if as_json else _log(result):
        click.echo(line)
    annotations = [
        *(runner.annotation("notice", notice) for notice in result.notices),
        *(runner.annotation("warning", w) for report in reports for w in report.warnings),
        *(runner.annotation("error", error) for error in result.errors),
    ]
    for line in annotations:
        click.echo(line, err=as_json)
    if result.errors:
        raise SystemExit(1)


def _json_line(report: Report) -> str:
    # The runner obeys `##[command]` anywhere in a line, and the JSON quotes code.
    return json.dumps(report.as_json()).replace("##[", "#\\u0023[")


def _log(result: Result) -> Iterator[str]:
    """Only addresses and our own words, so that no comment or path becomes a workflow command."""
    if result == Result():
        yield "This event is about no open pull request."
    for report in result.reports:
        for decision in report.decisions:
            yield f"{decision.action} {decision.outcome.comment.url}: {decision.reason}"
        yield f"{report.url}: {report.suggestions_posted} posted, {report.tokens} tokens spent"
