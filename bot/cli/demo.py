"""`nitmend demo`."""

import json

import click
from rich.console import Console
from rich.table import Table

from bot.cli import options
from bot.cli.report_view import quote, show_report
from bot.demo.forge import SampleForge
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit


@click.command("demo")
@options.as_json
def command(as_json: bool) -> None:
    """Run the real pipeline over a bundled sample pull request. Needs no network and no key."""
    settings = Settings.model_construct()  # Defaults only: the environment may name an endpoint.
    forge, toolkit = SampleForge(), Toolkit(settings)
    bodies = [comment.body for comment in forge.thread_comments()]
    report = review(forge, settings, toolkit)
    tones = list(zip(bodies, toolkit.classifier().classify(bodies), strict=True))
    if as_json:
        comments = [{"body": b, "sentiment": t.sentiment, "toxic": t.toxic} for b, t in tones]
        click.echo(json.dumps(report.as_json() | {"comments": comments}))
        return
    console = Console()
    show_report(report, console)
    table = Table("Comment", "Sentiment", "Toxicity (private)")
    for body, tone in tones:
        table.add_row(quote(body), tone.sentiment, f"{tone.toxicity:.2f}")
    console.print()
    console.print(table)
