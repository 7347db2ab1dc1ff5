"""`nitmend demo`."""

import json

import click
from rich.console import Console
from rich.table import Table

from bot.cli import options
from bot.cli.report_view import plain_text, quote, show_change, show_report
from bot.demo.story import COMMAND, play


@click.command("demo")
@options.as_json
def command(as_json: bool) -> None:
    """Run the real pipeline over a bundled sample pull request. Needs no network and no key."""
    story = play()
    if as_json:
        click.echo(json.dumps(story.as_json()))
        return
    console = Console()
    show_report(story.report, console)
    table = Table("By", "Comment", "Sentiment", "Toxicity (private)")
    for comment, tone in story.tones:
        table.add_row(comment.author, quote(comment.body), tone.sentiment, f"{tone.toxicity:.2f}")
    console.print()
    console.print(table)
    console.print(plain_text(f"\nThe author comments: {COMMAND}", "bold"))
    console.print(plain_text(story.answer, "bold green"))
    for change in story.commit:
        console.print(plain_text(f"\n{change.path}", "cyan"))
        show_change(change, console)
