"""`nitmend apply`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import click
from rich.console import Console

from bot.apply.checkout import Checkout, Unusable
from bot.apply.plan import Plan, plan
from bot.apply.suggestions import LeftOut, OpenSuggestion
from bot.cli import options
from bot.cli.plan_view import plan_as_json, show_plan, show_suggestion
from bot.forges.locate import open_forge
from bot.review.open_suggestions import open_suggestions, seen_by_a_person
from bot.settings import operator_settings
from models.errors import NitmendError


@click.command("apply")
@click.argument("url")
@click.option("--dry-run", is_flag=True, help="Show the changes, and write nothing.")
@click.option("-i", "--interactive", is_flag=True, help="Take or leave each suggestion in turn.")
@click.option(
    "--from",
    "accounts",
    multiple=True,
    metavar="NAME",
    help="Also take the suggestions of this account, which has no write access. Repeatable.",
)
@options.as_json
def command(
    url: str, dry_run: bool, interactive: bool, accounts: tuple[str, ...], as_json: bool
) -> None:
    """Put the open suggestions of the pull request at URL into this checkout. Commits nothing.

    The token comes from GITHUB_TOKEN or NITMEND_GITLAB_TOKEN. It only needs to read.
    """
    if interactive and as_json:
        raise click.UsageError("Give --interactive or --json, not both.")
    settings = operator_settings()
    forge = open_forge(url, settings)
    trusted = {name.lower().removeprefix("@") for name in accounts}
    pull = seen_by_a_person(forge, forge.pull_request(), trusted)
    found = open_suggestions(forge, pull, settings.with_repository_file(forge.settings_file()))
    wanted = [s for s in found.unendorsed if interactive or s.by.lower() in trusted]
    left_out = found.left_out + [_unendorsed(s) for s in found.unendorsed if s not in wanted]
    checkout = Checkout.around(Path.cwd(), found.head)
    local, usable, unusable = _read(checkout, [*found.taken, *wanted])
    if unusable and not any((checkout.root / s.path).exists() for s in [*found.taken, *wanted]):
        raise NitmendError(
            f"Nothing was applied: {unusable[0].why!r}. Run this in a checkout of the pull "
            "request's branch."
        )
    console = Console()
    if interactive:
        usable = _chosen(usable, found.unendorsed, found.head, local, console)
    result = plan(usable, found.head, local)
    result = replace(result, left_out=(*result.left_out, *unusable, *left_out))
    if not dry_run:
        checkout.write(result.files, local)
    _report(result, local, pull.gaps, console, dry_run=dry_run, as_json=as_json)


def _unendorsed(suggestion: OpenSuggestion) -> LeftOut:
    why = f"no writer has endorsed it. Take it with --from {suggestion.by} or --interactive"
    return LeftOut(suggestion, why)


def _read(
    checkout: Checkout, suggestions: Iterable[OpenSuggestion]
) -> tuple[dict[str, str], list[OpenSuggestion], list[LeftOut]]:
    local: dict[str, str] = {}
    usable, unusable = [], []
    for suggestion in suggestions:
        try:
            local |= {path: checkout.read(path) for path in suggestion.paths if path not in local}
        except Unusable as error:
            unusable.append(LeftOut(suggestion, str(error)))
        else:
            usable.append(suggestion)
    return local, usable, unusable


def _chosen(
    suggestions: list[OpenSuggestion],
    unendorsed: list[OpenSuggestion],
    head: Mapping[str, str],
    local: Mapping[str, str],
    console: Console,
) -> list[OpenSuggestion]:
    chosen = list(plan(suggestions, head, local).present)
    waiting = sorted((s for s in suggestions if s not in chosen), key=lambda s: (s.path, s.line))
    for number, suggestion in enumerate(waiting, 1):
        endorsed = suggestion not in unendorsed
        show_suggestion(suggestion, head, console, endorsed=endorsed)
        answer = click.prompt(
            f"Take it? ({number} of {len(waiting)}; q leaves the rest)",
            type=click.Choice(["y", "n", "q"], case_sensitive=False),
            default="y" if endorsed else "n",
        )
        if answer == "q":
            break
        chosen += [suggestion] if answer == "y" else []
    return chosen


def _report(
    result: Plan,
    local: Mapping[str, str],
    warnings: tuple[str, ...],
    console: Console,
    *,
    dry_run: bool,
    as_json: bool,
) -> None:
    if as_json:
        click.echo(json.dumps(plan_as_json(result) | {"dry_run": dry_run, "warnings": warnings}))
        return
    show_plan(result, local, console, dry_run=dry_run)
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
