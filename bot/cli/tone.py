"""`nitmend tone`: the sentiment and toxicity of comments."""

import json
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

import click

from bot.cli.options import as_json
from bot.settings import load_settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.tables import TEXT, read_records
from models.tables.writer import SUFFIXES, write_table
from models.tone.classifier import BATCH
from models.tone.verdict import SENTIMENTS, Tone, ToneClassifier

MAX_COMMENT_CHARACTERS = 1_000_000
"""GitLab's limit. GitHub's is 65,536."""
_SHOWN_CHARACTERS = 60

Judged = tuple[str, Tone]


def _comments(file: str) -> Iterator[str]:
    for record in read_records(file, [TEXT]):
        text = record.text(TEXT.name)
        if len(text) > MAX_COMMENT_CHARACTERS:
            raise record.error(f"over the limit of {MAX_COMMENT_CHARACTERS:,} characters. Cut it.")
        yield text


def _judged(classifier: ToneClassifier, comments: Iterator[str], ahead: int) -> Iterator[Judged]:
    """With batches under way ahead, the detectors' Python runs while the encoder multiplies."""

    def judge(batch: list[str]) -> list[Judged]:
        return list(zip(batch, classifier.classify(batch), strict=True))

    batches = iter(lambda: list(islice(comments, BATCH)), [])
    if not ahead:
        yield from chain.from_iterable(map(judge, batches))
        return
    started: deque[Future[list[Judged]]] = deque()
    with ThreadPoolExecutor(ahead) as pool:
        for batch in batches:
            started.append(pool.submit(judge, batch))
            if len(started) > ahead:
                yield from started.popleft().result()
        for rest in started:
            yield from rest.result()


def _with_progress(judged: Iterator[Judged], total: int | None) -> Iterable[Judged]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(judged, total, description="Reading")


def _print_json(judged: Iterable[Judged]) -> None:
    for _, tone in judged:
        click.echo(json.dumps(vars(tone)))


def _print_text(judged: Iterable[Judged]) -> None:
    counts: Counter[str] = Counter()
    click.echo("Sentiment  Sure  Toxicity    Comment")
    for text, tone in judged:
        counts.update([tone.sentiment, *(["toxic"] if tone.toxic else [])])
        words = " ".join(text[: 4 * _SHOWN_CHARACTERS].split())
        shown = "".join(filter(str.isprintable, words))
        shown = shown if len(shown) <= _SHOWN_CHARACTERS else f"{shown[: _SHOWN_CHARACTERS - 1]}…"
        sure, flag = tone.probabilities[tone.sentiment], "toxic" if tone.toxic else ""
        click.echo(f"{tone.sentiment:<10} {sure:>4.0%}  {tone.toxicity:.2f} {flag:<6} {shown}")
    sentiments = ", ".join(f"{counts[name]:,} {name}" for name in reversed(SENTIMENTS))
    click.echo(f"\n{sentiments}; {counts['toxic']:,} toxic.")


def _write(out: Path, judged: Iterable[Judged]) -> None:
    header = ["text", "sentiment", *SENTIMENTS, "toxicity", "toxic"]
    rows = (
        [text, tone.sentiment, *map(tone.probabilities.get, SENTIMENTS), tone.toxicity, tone.toxic]
        for text, tone in judged
    )
    write_table(out, chain([header], rows))
    click.echo(f"Wrote {out}.", err=True)


@click.command()
@click.argument("file", required=False)
@click.option("--text", help="One comment, in place of a file.")
@click.option("--tone-model", metavar="NAME|FOLDER", help="Overrides NITMEND_TONE_MODEL.")
@click.option("--model", help="The language model, for a prompted tone model.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write a .csv or .xlsx table."
)
@click.option("--quick", is_flag=True, help="Faster, but misses some toxic comments.")
@as_json
def command(
    file: str | None,
    text: str | None,
    out: Path | None,
    quick: bool,
    as_json: bool,
    **flags: str | None,
) -> None:
    """Classify the sentiment and toxicity of each comment in FILE, in order.

    FILE is CSV, TSV, xlsx, JSON or JSON lines with a text, body or comment field, or `-` for
    the standard input.
    """
    if (file is None) == (text is None):
        raise click.UsageError("Give FILE or --text, and not both.")
    if out and (as_json or out.suffix.lower() not in SUFFIXES):
        raise click.UsageError("--out takes a .csv or .xlsx file, and does not go with --json.")
    if out and file and out.resolve() == Path(file).resolve():
        raise NitmendError("--out would overwrite the comments. Name another file.")
    settings = load_settings(**flags)
    toolkit = Toolkit(settings)
    # A first pass finds a bad row before any time is spent. A pipe can be read only once.
    total = sum(1 for _ in _comments(file)) if file and Path(file).is_file() else None
    # Bytes that the terminal's encoding lacks arrive as surrogates, which no tokenizer takes.
    typed = (text or "").encode(errors="replace").decode()
    comments = iter([typed]) if file is None else _comments(file)
    classifier = toolkit.quick_classifier() if quick else toolkit.classifier()
    # Another model may be paid for by the call, so it is never asked ahead.
    judged: Iterable[Judged] = _judged(classifier, comments, ahead=0 if settings.tone_model else 2)
    # Lines that go to the terminal are progress enough.
    if file and sys.stderr.isatty() and (out or not sys.stdout.isatty()):
        judged = _with_progress(iter(judged), total)
    if out:
        _write(out, judged)
    elif as_json:
        _print_json(judged)
    else:
        _print_text(judged)
