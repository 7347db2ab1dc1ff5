"""`bot-eval rebuild reviser`: the shipped editor."""

from pathlib import Path

import click

from eval.cli import options
from models.revise.llm.editor.folder import SHIPPED_EDITOR


@click.command()
@options.data_dir
@options.cache_dir
@click.option("--out", type=options.FOLDER, default=SHIPPED_EDITOR, help="[default: in place]")
@click.option("--minutes", type=float, help="End the learning-rate schedule after this long.")
@click.option("--live", is_flag=True, help="Also learn from the live mirrors, as what ships did.")
def command(
    data_dir: Path | None, cache_dir: Path, out: Path, minutes: float | None, live: bool
) -> None:
    """Train the shipped editor. Run it again to resume. Then rebuild `vetter`."""
    with options.needs_extra(), options.progress_bar() as bar:
        from eval.live.threads import load
        from eval.recipes.reviser.editor import train_editor

        task = bar.add_task("Loading", total=100)

        def report(done: float, loss: float) -> None:
            bar.update(task, completed=100 * done, description=f"loss {loss:.3f}")

        threads = load(cache_dir=cache_dir) if live else []
        data = options.public_data(data_dir, cache_dir)
        outcome = train_editor(threads, data, out, minutes, report)
    before, after = outcome.progress.validation_losses[0], min(outcome.progress.validation_losses)
    click.echo(f"Saw {outcome.progress.rows:,} rows. Validation loss: {before:.3f} to {after:.3f}.")
