"""Flags that several commands share."""

from collections.abc import Callable
from typing import Any

import click

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")

_POLICY = (
    click.option("--mode", metavar="automatic|on-request", help="Answer unprompted, or not."),
    click.option("--min-confidence", type=float, help="What an unprompted suggestion needs, 0-1."),
    click.option("--ignore-paths", metavar="PATTERNS", help="Files to skip, comma-separated."),
    click.option("--ignore-users", metavar="NAMES", help="Accounts to skip, comma-separated."),
    click.option("--budget", type=int, metavar="TOKENS", help="Tokens for one pull request."),
    click.option("--max-backlog", type=int, help="Suggestions for old comments on a first run."),
    click.option("--summary/--no-summary", default=None, help="Show the summary, or shrink it."),
    click.option("--model", help="The language model. Overrides NITMEND_MODEL."),
)


def policy_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    """Each is named as its setting, and is None when not given."""
    for option in reversed(_POLICY):
        command = option(command)
    return command
