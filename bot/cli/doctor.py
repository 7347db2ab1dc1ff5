"""`nitmend doctor`."""

import json
from dataclasses import asdict

import click

from bot.cli import options
from bot.doctor.checkup import checkup
from models.errors import NitmendError

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command("doctor")
@click.argument("repo", required=False, envvar="GITHUB_REPOSITORY")
@options.as_json
def command(repo: str | None, as_json: bool) -> None:
    """Check the settings, the tokens, the models and the database, and say how to mend them.

    With REPO, also check the token's rights there. Nothing is posted. A language model, if one
    is set, is tried on a dozen short cases. Exits with 1 if a check fails.
    """
    failures = 0
    for finding in checkup(repo):
        failures += finding.status == "failed"
        if as_json:
            click.echo(json.dumps(asdict(finding)))
        else:
            status = click.style(f"{finding.status:<8}", fg=_COLOURS.get(finding.status))
            click.echo(f"{status}{finding.check + ':':<16}{finding.message}")
    if failures:
        raise NitmendError(f"{failures} of the checks failed. Each line above gives its remedy.")
