"""`nitmend review`."""

import json
from typing import Any

import click
from rich.console import Console

from bot.cli import options
from bot.cli.report_view import show_report
from bot.forges.locate import open_forge
from bot.review.run import review
from bot.settings import operator_settings
from bot.toolkit import Toolkit
from models.errors import NitmendError


@click.command("review")
@click.argument("url")
@click.option("--post", is_flag=True, help="Post the replies and the summary.")
@options.policy_flags
@options.as_json
def command(url: str, post: bool, as_json: bool, **flags: Any) -> None:
    """Review the pull request or merge request at URL. Without --post, only print.

    The token comes from GITHUB_TOKEN or NITMEND_GITLAB_TOKEN.
    """
    settings = operator_settings(dry_run=None if post else True, **flags)
    report = review(open_forge(url, settings), settings, Toolkit(settings))
    if as_json:
        click.echo(json.dumps(report.as_json()))
    else:
        show_report(report, Console())
    if report.failures:
        raise NitmendError(" ".join(report.failures))
