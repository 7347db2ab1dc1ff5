"""`nitmend serve`."""

from typing import Any

import click

from bot.cli import options
from bot.settings import operator_settings


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--workers", type=int, help="Pull requests to review at once.")
@click.option("--dry-run", is_flag=True, default=None, help="Decide and count, but post nothing.")
@options.policy_flags
def command(host: str, port: int, **flags: Any) -> None:
    """Take GitLab's and GitHub's webhooks, and review the pull requests that they name.

    Needs NITMEND_WEBHOOK_SECRET, and NITMEND_GITLAB_TOKEN or a GitHub App. Jobs are kept in
    NITMEND_DATABASE_URL, by default the file nitmend.sqlite in the working directory.
    """
    settings = operator_settings(**flags)
    from bot.service.server import serve

    serve(settings, host, port)
