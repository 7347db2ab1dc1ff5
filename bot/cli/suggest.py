"""`nitmend suggest`: revise code as a comment asks, with no forge."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from bot.cli.options import as_json
from bot.review.suggester import Suggester, Verdict
from bot.settings import load_settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.revise.lines import split_lines
from models.revise.records import read_requests
from models.revise.request import Request
from models.revise.reviser import MAX_SOURCE_CHARACTERS

_MAX_UTF8_BYTES = 4 * MAX_SOURCE_CHARACTERS


def _suggester(flags: dict[str, Any]) -> Suggester:
    settings = load_settings(**flags)
    return Suggester(
        Toolkit(settings).reviser,
        settings,
        lambda failure, _: click.echo(f"Warning: {failure}", err=True),
    )


def _from_file(path: Path, lines: str, comment: str) -> Request:
    try:
        if path.stat().st_size > _MAX_UTF8_BYTES:
            raise NitmendError(
                f"{path} is over {MAX_SOURCE_CHARACTERS:,} characters. Name a smaller file."
            )
        source = path.read_bytes().decode("utf-8")
    except OSError as error:
        raise NitmendError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise NitmendError(f"{path} is not UTF-8 text. Convert it, or name another.") from error
    span = re.fullmatch(r"L?(\d{1,9})(?:\s*(?:[-:,]|\.\.)\s*L?(\d{1,9}))?", lines.strip())
    if span is None:
        raise NitmendError(f"Cannot read --lines {lines!r}. Write it as 12 or 12-15.")
    first, last, length = int(span[1]), int(span[2] or span[1]), len(split_lines(source))
    if not 1 <= first <= last <= length:
        raise NitmendError(f"{path} has {length} lines. Give --lines within them, lowest first.")
    return Request(path.as_posix(), source, first, last, comment)


def _print_json(key: object, verdict: Verdict) -> None:
    click.echo(json.dumps({"id": key, **asdict(verdict)}))


def _print_diff(request: Request, verdict: Verdict) -> None:
    from rich.console import Console

    from bot.cli.report_view import show_change
    from bot.review.change import Change

    console = Console()
    if verdict.revised is None:
        console.print(f"No suggestion: {verdict.reason}.", highlight=False)
        return
    action = "Would post" if verdict.post else "Would not post"
    line = f"{action}: {verdict.reason} (confidence {verdict.confidence:.2f})"
    console.print(line, style="bold green" if verdict.post else "dim", highlight=False)
    show_change(Change(request.path, request.source, verdict.revised), console)


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--lines", "--line", metavar="N[-M]", help="The commented lines of FILE, from 1.")
@click.option("--comment", help="The reviewer's comment on them.")
@click.option(
    "--batch", metavar="FILE", help="Answer each request in a file, or `-`, as JSON lines."
)
@click.option("--min-confidence", type=float, help="What an unprompted suggestion needs, 0-1.")
@click.option("--model", help="The language model. Overrides NITMEND_MODEL.")
@click.option("--ranker", type=click.Path(path_type=Path), help="From `nitmend train ranker`.")
@as_json
def command(
    file: Path | None,
    lines: str | None,
    comment: str | None,
    batch: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Revise FILE as a comment asks, and say whether the bot would post it. FILE is not changed.

    \b
    nitmend suggest app.py --lines 12 --comment 'rename `n` to `count`'
    nitmend suggest --batch requests.jsonl

    A batch has the fields id, path, source, start_line, end_line and comment.
    """
    one = (file, lines, comment)
    if batch is not None and one == (None, None, None):
        suggester = _suggester(flags)
        for key, request in read_requests(batch):
            _print_json(key, suggester.decide(request))
    elif batch is None and file is not None and lines is not None and comment is not None:
        request = _from_file(file, lines, comment)
        verdict = _suggester(flags).decide(request)
        if as_json:
            _print_json(request.path, verdict)
        else:
            _print_diff(request, verdict)
    else:
        raise click.UsageError("Give FILE with --lines and --comment, or else --batch alone.")
