"""`nitmend train ranker`: recalibrate the confidence on a team's own history."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import track

from bot.cli.options import as_json
from bot.history.replay import Replayer
from bot.settings import load_settings
from models.errors import NitmendError
from models.revise.ranking.calibration import MIN_POSTS, TARGET_PRECISION
from models.revise.ranking.ranker import Ranker
from models.revise.ranking.recalibration import (
    Outcome,
    posted,
    with_curves,
    with_threshold,
)
from models.revise.ranking.storage import save_ranker

MIN_OUTCOMES = 30
_OLDER_SHARE = 0.7


@dataclass(frozen=True)
class Trial:
    """What one ranker would have posted on the newest comments."""

    threshold: float
    posted: int
    right: int

    @classmethod
    def of(cls, ranker: Ranker, setup: str, outcomes: Sequence[Outcome]) -> "Trial":
        posts = posted(ranker, outcomes)
        return cls(ranker.calibrations[setup].threshold, len(posts), sum(p.adopted for p in posts))

    def __str__(self) -> str:
        share = f" ({self.right / self.posted:.0%})" if self.posted else ""
        return f"posts {self.posted}, of which {self.right}{share} were adopted"


def _outcomes(replayer: Replayer, limit: int | None) -> list[Outcome]:
    """Oldest first, for each comment whose posting rests on the threshold."""
    places, console, found = replayer.places(limit=limit), Console(stderr=True), {}
    verdicts, quiet = replayer.verdicts(places), not console.is_terminal
    for place, row, verdict in track(
        verdicts, "Replaying", len(places), console=console, disable=quiet
    ):
        if verdict.proposal.model_unavailable:
            raise NitmendError(f"Nothing was saved. {verdict.proposal.model_failure}")
        if verdict.revised is not None and verdict.rests_on_threshold:
            choice, adopted = verdict.choice, row.fate(verdict.revised).adopted
            found[place] = Outcome(choice.setup, choice.score, adopted)
    return [found[place] for place in places if place in found]


@click.command()
@click.argument("history", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="nitmend-ranker.safetensors",
    show_default=True,
    help="Where the ranker goes.",
)
@click.option(
    "--adoption",
    "--precision",
    "precision",
    type=click.FloatRange(0.05, 0.95),
    default=TARGET_PRECISION,
    show_default=True,
    help="The share of unprompted suggestions that must be adopted.",
)
@click.option("--limit", type=click.IntRange(min=1), help="Replay only the newest comments.")
@click.option("--model", help="The language model. Overrides NITMEND_MODEL.")
@as_json
def command(
    history: Path, out: Path, precision: float, limit: int | None, as_json: bool, **flags: Any
) -> None:
    """Fit the confidence and the threshold to HISTORY, a file from `nitmend learn`.

    It replays each request with your settings. With a language model set, that is a call each.
    """
    if out.exists() and history.exists() and out.samefile(history):
        raise NitmendError("--out would overwrite the history. Name another file.")
    settings = load_settings(**flags)
    # A row among its own examples would give the answer away.
    own_examples = (
        settings.examples is not None and settings.examples.resolve() == history.resolve()
    )
    replayer = Replayer(history, settings, own_examples=own_examples)
    before, setup = replayer.toolkit.reviser.ranker, replayer.toolkit.reviser.setup
    outcomes = _outcomes(replayer, limit)
    if len(outcomes) < MIN_OUTCOMES:
        raise NitmendError(
            f"Nitmend had an edit for only {len(outcomes)} of the requests in {history}, and "
            f"needs {MIN_OUTCOMES}. Mine more pull requests with `nitmend learn`."
        )

    def fitted(rows: Sequence[Outcome]) -> Ranker:
        ranker = with_curves(before, rows)
        for each in {row.setup for row in rows}:
            ranker = with_threshold(ranker, each, rows, precision)
        return ranker

    split = int(len(outcomes) * _OLDER_SHARE)
    newest, ranker = outcomes[split:], fitted(outcomes)
    old, new = Trial.of(before, setup, newest), Trial.of(fitted(outcomes[:split]), setup, newest)
    save_ranker(ranker, out)
    threshold = ranker.calibrations[setup].threshold
    if as_json:
        checked = {"rows": len(newest), "before": asdict(old), "after": asdict(new)}
        result = {"ranker": str(out), "rows": len(outcomes), "threshold": threshold}
        click.echo(json.dumps(result | {"held_out": checked}))
        return
    click.echo(f"Of the newest {len(newest)} requests with an edit, held out:")
    click.echo(f"  before: {old}\n  after:  {new}")
    click.echo(f"Refitted on all {len(outcomes)}. The threshold is {threshold:.2f}.")
    if sum(each.setup == setup for each in outcomes) < MIN_POSTS:
        click.echo(f"It stays as it was: moving it needs {MIN_POSTS} requests with an edit.")
    posts, posts_before = len(posted(ranker, outcomes)), len(posted(before, outcomes))
    click.echo(f"On the whole history it posts {posts}, where {posts_before} were posted before.")
    if not posts:
        click.echo("With it, Nitmend would answer only on request. For more, lower --adoption.")
    click.echo(f"To use it, set NITMEND_RANKER={out}")
