"""`bot-eval rebuild reviser`: the shipped adapter."""

from pathlib import Path

import click

from eval.cli import options
from models.chat.folder import SHIPPED_ADAPTER


@click.command()
@options.data_dir
@options.cache_dir
@click.option("--out", type=options.FOLDER, default=SHIPPED_ADAPTER, help="[default: in place]")
@click.option("--minutes", type=float, help="End the learning-rate schedule after this long.")
def command(data_dir: Path | None, cache_dir: Path, out: Path, minutes: float | None) -> None:
    """Train the shipped adapter. Run it again to resume. Then rebuild `answers`."""
    with options.needs_extra(), options.progress_bar() as bar:
        from eval.recipes.reviser.adapter import train_adapter

        task = bar.add_task("Loading", total=100)

        def report(done: float, loss: float) -> None:
            bar.update(task, completed=100 * done, description=f"loss {loss:.3f}")

        outcome = train_adapter(options.public_data(data_dir, cache_dir), out, minutes, report)
    before, after = outcome.progress.validation_losses[0], min(outcome.progress.validation_losses)
    click.echo(f"Saw {outcome.progress.rows:,} rows. Validation loss: {before:.3f} to {after:.3f}.")
