"""`bot-eval rebuild tone`: the shipped sentiment and toxicity model."""

from pathlib import Path

import click

from eval.cli import options
from models.tone.ensemble import SHIPPED


@click.command()
@options.data_dir
@options.cache_dir
@click.option("--out", type=options.FOLDER, default=SHIPPED, help="[default: in place]")
def command(data_dir: Path | None, cache_dir: Path, out: Path) -> None:
    """Train the encoder, the detectors, the stacker and the toxicity score. It resumes."""
    with options.needs_extra():
        from eval.recipes.tone.model import rebuild

        rebuild(options.public_data(data_dir, cache_dir), cache_dir / "tone", out)
    click.echo(f"Saved in {out}. `bot-eval reproduce shipped` measures what ships.")
