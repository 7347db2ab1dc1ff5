"""`bot-eval rebuild tone`: the shipped sentiment and toxicity model."""

from pathlib import Path

import click

from eval.cli import options
from models.tables import TEXT, read_records
from models.tone.ensemble import SHIPPED


@click.command()
@options.data_dir
@options.cache_dir
@click.option("--out", type=options.FOLDER, default=SHIPPED, help="[default: in place]")
@click.option(
    "--live", is_flag=True, help="Also learn from the live projects' mirrors in the cache."
)
@click.option(
    "--teacher",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of a full-size encoder to start from.  [default: train one]",
)
@click.option(
    "--hold-out", metavar="FILE", help="Test comments, whose near copies stay out of training."
)
def command(
    data_dir: Path | None,
    cache_dir: Path,
    out: Path,
    live: bool,
    teacher: Path | None,
    hold_out: str | None,
) -> None:
    """Train the encoder, the detectors, the stacker and the toxicity score. It resumes."""
    with options.needs_extra():
        from eval.live.threads import load
        from eval.recipes.tone.model import rebuild

        records = read_records(hold_out, [TEXT]) if hold_out else ()
        held_out = [record.text(TEXT.name) for record in records]
        threads = load(cache_dir=cache_dir) if live else []
        work = cache_dir / ("tone-live" if live else "tone")
        data = options.public_data(data_dir, cache_dir)
        rebuild(data, work, out, threads=threads, held_out=held_out, teacher=teacher)
    click.echo(f"Saved in {out}. `bot-eval reproduce shipped` measures what ships.")
