"""`nitmend learn`."""

import json
import shlex
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.cli import options
from bot.forges.repository import open_repository
from bot.history.facts import Archive, Closed
from bot.history.gerrit.archive import GerritArchive
from bot.history.learning import Choices, Tally, learn
from bot.settings import operator_settings
from models.errors import NitmendError

_WORTH_SAYING = 5
_LOG_EVERY = 25
_MAX_LOG_LINES = 40


@click.command("learn")
@click.argument("repo")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="history.jsonl",
    show_default=True,
    help="The history file. An existing one is added to.",
)
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="Only those merged since then.")
@click.option("--limit", type=click.IntRange(1), help="Only the latest N that are not yet mined.")
@click.option(
    "--context",
    type=click.IntRange(0),
    metavar="LINES",
    help="Keep this many lines around each comment and its change, not the whole file.",
)
@click.option("--all-reviewers", is_flag=True, help="Keep outsiders' and Gerrit owners' threads.")
@click.option("--ignore-paths", metavar="PATTERNS", help="Files to skip, comma-separated.")
@click.option("--ignore-users", metavar="NAMES", help="Accounts to skip, comma-separated.")
@click.option(
    "--max-wait",
    type=click.IntRange(0),
    default=3700,
    show_default=True,
    metavar="SECONDS",
    help="The longest wait for a rate limit. Past it, stop; the next run resumes.",
)
@options.as_json
def command(
    repo: str,
    out: Path,
    since: datetime | None,
    limit: int | None,
    context: int | None,
    all_reviewers: bool,
    max_wait: int,
    as_json: bool,
    **flags: Any,
) -> None:
    """Mine the merged pull requests of REPO: each review thread, and what came of it.

    REPO is OWNER/REPO, or the address of a GitHub repository or a GitLab project. The token comes
    from GITHUB_TOKEN or NITMEND_GITLAB_TOKEN, and is only used to read. For Gerrit, REPO is a
    folder made by `git clone --mirror`.
    """
    settings = operator_settings(**flags)
    console = Console(stderr=True, highlight=False, markup=False)

    def sleep(seconds: float) -> None:
        if seconds >= _WORTH_SAYING:
            console.print(f"Waiting {seconds:.0f} s for the rate limit. It is safe to interrupt.")
        time.sleep(seconds)

    archive: Archive
    if _names_folder(repo):
        archive = mirror = GerritArchive(Path(repo))
        click.get_current_context().call_on_close(mirror.close)
    else:
        archive = open_repository(repo, settings, longest_wait=max_wait, sleep=sleep).archive()
    unit = "Changes" if isinstance(archive, GerritArchive) else "Pull requests"
    choices = Choices(since and since.replace(tzinfo=UTC), limit, context, all_reviewers)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        task = progress.add_task(unit, total=None)
        bar = partial(progress.track, task_id=task)
        track = bar if console.is_terminal else partial(_logged, unit)
        tally = learn(archive, out, settings, choices, track)
    if isinstance(archive, GerritArchive) and archive.unreadable_notes:
        console.print(f"Warning: notes not in Gerrit's JSON form: {archive.unreadable_notes:,}.")
    click.echo(json.dumps(_as_json(tally, out)) if as_json else _as_text(tally, out, unit))
    if tally.failures:
        raise NitmendError(" ".join([*tally.failures[-3:], "The next run resumes there."]))


def _names_folder(repo: str) -> bool:
    """A checkout that happens to be at OWNER/REPO still names the repository on the forge."""
    folder = Path(repo)
    if folder.is_absolute() or repo.startswith("."):
        if not folder.is_dir():
            raise NitmendError(f"There is no folder {repo}. Give the Gerrit mirror's folder.")
        return True
    return folder.is_dir() and ("/" not in repo.rstrip("/") or (folder / "HEAD").is_file())


def _logged(unit: str, pulls: Sequence[Closed]) -> Iterator[Closed]:
    """Progress for a log, where a bar would show only at the end."""
    for done, pull in enumerate(pulls):
        if done % max(_LOG_EVERY, len(pulls) // _MAX_LOG_LINES) == 0:
            click.echo(f"{unit}: {done:,} of {len(pulls):,}", err=True)
        yield pull


def _as_json(tally: Tally, out: Path) -> dict[str, object]:
    return {
        "history": str(out),
        "rows": tally.total,
        "pull_requests": tally.pulls,
        "changed": tally.changed,
        "unchanged": tally.unchanged,
        "unattributed": {doubt.code: count for doubt, count in tally.unattributed.most_common()},
        "suggestions": tally.suggestions,
        "left_out": {omission.code: count for omission, count in tally.omitted.most_common()},
        "failures": tally.failures,
    }


def _as_text(tally: Tally, out: Path, unit: str) -> str:
    unclear = tally.unattributed.total()
    lines = [
        f"{unit} mined: {tally.pulls:,}",
        f"Comments added: {tally.changed + tally.unchanged + unclear:,} "
        f"({tally.changed:,} led to a change, {tally.unchanged:,} to none"
        + (f", {unclear:,} unclear)" if unclear else ")"),
    ]
    if offered := tally.suggestions:
        applied, downvoted = offered["applied"], offered["downvoted"]
        line = f"Nitmend's suggestions: {applied} applied, {offered.total() - applied} not"
        lines += [line + (f" ({downvoted} with a thumbs-down)" if downvoted else "")]
    if tally.omitted:
        lines += [f"Threads left out: {tally.omitted.total():,}"]
        lines += [f"{count:>7,}  {why.value}" for why, count in tally.omitted.most_common()]
    lines += [f"Comments in {out}: {tally.total:,}"]
    if tally.total:
        lines += [f"Next: bot-eval backtest {shlex.quote(str(out))} --out backtest.html"]
    return "\n".join(lines)
