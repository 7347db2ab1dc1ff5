"""`bot-eval backtest`."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import track

from bot.cli import options
from bot.settings import load_settings
from eval.backtest.figures import Figures
from eval.backtest.page import backtest_page
from eval.backtest.replay import replay
from models.errors import NitmendError
from models.revise.ranking.calibration import TARGET_PRECISION


@click.command("backtest")
@click.argument("history", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="backtest.html",
    show_default=True,
    help="The page to write.",
)
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="Only comments from then on.")
@click.option("--limit", type=click.IntRange(1), help="Only the latest N comments.")
@click.option(
    "--adoption",
    "--precision",
    "precision",
    type=click.FloatRange(0, 1),
    default=TARGET_PRECISION,
    show_default=True,
    help="The share of answers that must be adopted at the advised threshold.",
)
@click.option("--starter-examples", is_flag=True, help="Draw no examples from the history.")
@click.option("--model", help="The language model. Overrides NITMEND_MODEL.")
@click.option("--ranker", type=click.Path(path_type=Path), help="Overrides NITMEND_RANKER.")
@click.option("--min-confidence", type=float, help="What an unprompted suggestion needs, 0-1.")
@click.option("--ignore-paths", metavar="PATTERNS", help="Files to skip, comma-separated.")
@options.as_json
def command(
    history: Path,
    out: Path,
    since: datetime | None,
    limit: int | None,
    precision: float,
    starter_examples: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Show what the bot would have said on HISTORY, against what the authors did.

    `nitmend learn` writes a history. With a language model, each request costs tokens: try
    --limit first. Comments that --since or --limit pass over still serve as examples.
    """
    settings = load_settings(**flags)
    _check_files(history, out)
    console = Console(stderr=True)
    result = replay(
        history,
        settings,
        since=since and since.replace(tzinfo=UTC),
        limit=limit,
        own_examples=not starter_examples,
        track=lambda rows, total: track(
            rows, "Comments", total, console=console, disable=not console.is_terminal
        ),
    )
    if result.stopped and not result.cases:
        raise NitmendError(result.stopped)
    figures = Figures(result, precision)
    try:
        out.write_text(backtest_page(figures), encoding="utf-8")
    except OSError as error:
        raise NitmendError(f"Cannot write {out}: {error.strerror}.") from error
    click.echo(json.dumps(figures.as_json()) if as_json else _as_text(figures, out))
    if result.stopped:
        raise NitmendError(result.stopped)


def _check_files(history: Path, out: Path) -> None:
    """Before the replay, which may be long and cost tokens."""
    if out.exists() and out.samefile(history):
        raise NitmendError("--out is the history itself. Give the page another name.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NitmendError(f"Cannot write {out}: {error.strerror}.") from error
    if not out.exists() and not os.access(out.parent, os.W_OK):
        raise NitmendError(f"Cannot write in {out.parent}. Give --out another folder.")


def _as_text(figures: Figures, out: Path) -> str:
    now = figures.current
    lines = [
        f"Comments: {now.comments:,}",
        f"Answered: {now.answered:,} ({now.coverage:.0%}) at min_confidence {now.threshold:.2f}",
        f"Adopted: {now.matched:,} ({now.precision or 0:.0%} of the answers), {now.exact:,} exact",
        f"Language-model tokens: {figures.tokens:,}",
        figures.advice,
    ]
    lines += [f"Warning: {warning}" for warning in figures.replay.warnings]
    return "\n".join([*lines, f"Wrote {out}"])
