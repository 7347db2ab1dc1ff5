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
from bot.settings import Settings, load_settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.revise.history import Example, in_date_order, read_history
from models.revise.intent import asks_for_change, holds_suggestion
from models.revise.ranking.calibration import TARGET_PRECISION
from models.revise.ranking.ranker import Ranker
from models.revise.ranking.recalibration import (
    Outcome,
    is_right,
    posted,
    with_curves,
    with_threshold,
)
from models.revise.ranking.storage import save_ranker
from models.revise.reviser import Reviser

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
        posts = posted(ranker, setup, outcomes)
        return cls(ranker.calibrations[setup].threshold, len(posts), sum(p.right for p in posts))

    def __str__(self) -> str:
        share = f" ({self.right / self.posted:.0%})" if self.posted else ""
        return f"posts {self.posted}, of which {self.right}{share} are what the author did"


def _outcomes(toolkit: Toolkit, settings: Settings, file: Path, limit: int | None) -> list[Outcome]:
    history = in_date_order(read_history(file))
    requests = [(number, row) for number, row in enumerate(history) if _is_request(row)]
    generator, reviser, pool = toolkit.generator, toolkit.reviser, None
    if generator and generator.shots and settings.examples and settings.examples.samefile(file):
        from models.revise.llm.examples.pool import ExamplePool

        pool = ExamplePool.of(lambda: history)
    console, outcomes = Console(stderr=True), []
    rows = requests[-limit:] if limit else requests
    for number, row in track(rows, "Replaying", console=console, disable=not console.is_terminal):
        if generator and pool:
            # A row among its own examples would give the answer away.
            reviser = Reviser(generator.with_examples(pool.first(number)), reviser.ranker)
        choice = reviser.choose(row.request)
        if choice.proposal.model_unavailable:
            raise NitmendError(f"Nothing was saved. {choice.proposal.model_failure}")
        if (revised := choice.proposal.revised) is not None:
            right = is_right(row.request.source, revised, row.revised)
            outcomes.append(
                Outcome(
                    choice.setup,
                    choice.score,
                    False,
                    right,
                    choice.proposal.wild_guess,
                )
            )
    return outcomes


def _is_request(row: Example) -> bool:
    return asks_for_change(row.request.comment) and not holds_suggestion(row.request.comment)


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
    "--precision",
    type=click.FloatRange(0.05, 0.95),
    default=TARGET_PRECISION,
    show_default=True,
    help="The share of unprompted suggestions that must be right.",
)
@click.option("--limit", type=click.IntRange(min=1), help="Replay only the newest requests.")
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
    toolkit = Toolkit(settings)
    before, setup = toolkit.reviser.ranker, toolkit.reviser.setup
    outcomes = _outcomes(toolkit, settings, history, limit)
    if len(outcomes) < MIN_OUTCOMES:
        raise NitmendError(
            f"Nitmend had an edit for only {len(outcomes)} of the requests in {history}, and "
            f"needs {MIN_OUTCOMES}. Mine more pull requests with `nitmend learn`."
        )

    def fitted(rows: Sequence[Outcome]) -> Ranker:
        return with_threshold(with_curves(before, rows), setup, [rows], precision)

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
    click.echo(f"To use it, set NITMEND_RANKER={out}")
