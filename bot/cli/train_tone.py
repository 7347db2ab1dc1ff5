"""`nitmend train tone`: a sentiment model from a team's own labels."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click
from rich.console import Console

from bot.cli.options import as_json
from bot.settings import load_settings
from bot.toolkit import Toolkit
from models.tables.labels import read_sentiments
from models.tone import training
from models.tone.adapted import Adapted
from models.tone.catalog import DEFAULT_ENCODER, MODEL_NAMES, new_model
from models.tone.load import shipped_ensemble
from models.tone.prompted import PromptedClassifier
from models.tone.sentiment_model import SEED, SentimentModel


@click.command()
@click.argument("file")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="nitmend-tone",
    show_default=True,
    help="Where the model goes.",
)
@click.option("--labels", metavar="CODES", help="What your labels mean: 0=neutral,1=positive,...")
@click.option(
    "--method",
    type=click.Choice([Adapted.kind, *MODEL_NAMES], case_sensitive=False),
    default=Adapted.kind,
    metavar="NAME",
    help="The shipped model, adapted, or one of the papers' methods.  [default: adapted]",
)
@click.option("--encoder", default=DEFAULT_ENCODER, show_default=True, help="A name or a folder.")
@click.option("--peer", "peers", multiple=True, help="A further encoder that votes.")
@click.option("--prompt", type=click.IntRange(0, 2), default=0, help="For the method `prompted`.")
@click.option("--shots", type=int, default=3, help="For the method `prompted`: 0, 1, 3 or 5.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=SEED, help="For splits and weights.")
@as_json
def command(
    *,
    file: str,
    out: Path,
    labels: str | None,
    method: str,
    encoder: str,
    peers: tuple[str, ...],
    prompt: int,
    shots: int,
    seed: int,
    as_json: bool,
) -> None:
    """Train the tone model on FILE, a table with a text and a label in each row.

    A fifth of the comments is held out, to compare the result with the shipped model. The model
    that is saved is then trained on all of them. Toxicity stays the shipped model's.
    """
    rows = read_sentiments(file, labels)
    training.check_trainable(rows)
    training.check_destination(out)
    chat = Toolkit(load_settings()).chat if method == PromptedClassifier.kind else None

    def untrained() -> SentimentModel:
        if method == Adapted.kind:
            return Adapted(shipped_ensemble(), seed)
        return new_model(method, encoder, seed, peers=peers, chat=chat, prompt=prompt, shots=shots)

    with Console(stderr=True).status("Training on four fifths") as status:
        comparison = training.compare(untrained, rows, seed)
        status.update("Training on every comment")
        training.save_whole(training.fitted(untrained(), rows), out)
    counts = Counter(label for _, label in rows)
    if as_json:
        result = {"model": str(out), "method": method, "rows": len(rows), "labels": counts}
        click.echo(json.dumps(result | asdict(comparison)))
        return
    shares = ", ".join(f"{count:,} {label}" for label, count in counts.most_common())
    click.echo(f"Read {len(rows):,} comments: {shares}. On {comparison.held_out:,} held out:")
    for name, scores in ("shipped", comparison.shipped), ("yours", comparison.trained):
        click.echo(f"  {name:<8} macro-F1 {scores.macro_f1:.3f}, accuracy {scores.accuracy:.3f}")
    if comparison.trained.macro_f1 <= comparison.shipped.macro_f1:
        click.echo("Yours did no better. Keep the shipped model, or label more comments.")
    click.echo(f"Saved. To use it, set NITMEND_TONE_MODEL={out.resolve()}")
