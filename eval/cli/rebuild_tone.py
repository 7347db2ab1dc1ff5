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
    "--start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of a student to go on from.  [default: train one]",
)
@click.option(
    "--hold-out", metavar="FILE", help="Test comments, whose near copies stay out of training."
)
def command(
    data_dir: Path | None,
    cache_dir: Path,
    out: Path,
    live: bool,
    start: Path | None,
    hold_out: str | None,
) -> None:
    """Train the encoder, the detectors, the stacker and the toxicity score. It resumes."""
    with options.needs_extra():
        from eval.live.conversations import load_conversations
        from eval.live.threads import load
        from eval.recipes.tone.corpus import load_corpus
        from eval.recipes.tone.live import comments_of
        from eval.recipes.tone.model import rebuild

        records = read_records(hold_out, [TEXT]) if hold_out else ()
        held_out = [record.text(TEXT.name) for record in records]
        comments = comments_of(load(cache_dir=cache_dir)) if live else {}
        conversations = load_conversations(cache_dir / "mirrors") if live else None
        data = options.public_data(data_dir, cache_dir)
        corpus = load_corpus(data, comments, conversations, held_out)
        rebuild(corpus, cache_dir / ("tone-live" if live else "tone"), out, start)
    click.echo(f"Saved in {out}. `bot-eval reproduce shipped` measures what ships.")
