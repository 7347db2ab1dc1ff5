"""`nitmend suggest`: revise code as a comment asks, with no forge."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from bot.cli.options import as_json
from bot.review.in_order import in_order, rows_at_once
from bot.review.suggester import Suggester, Verdict
from bot.settings import Settings, load_settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.revise.lines import split_lines
from models.revise.records import read_requests
from models.revise.request import Request, Turn
from models.revise.reviser import MAX_SOURCE_CHARACTERS

_MAX_UTF8_BYTES = 4 * MAX_SOURCE_CHARACTERS


def _suggester(settings: Settings) -> Suggester:
    return Suggester.of(
        Toolkit(settings).reviser,
        settings,
        lambda failure, _: click.echo(f"Warning: {failure}", err=True),
    )


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_UTF8_BYTES:
            raise NitmendError(
                f"{path} is over {MAX_SOURCE_CHARACTERS:,} characters. Name a smaller file."
            )
        return path.read_bytes().decode("utf-8")
    except OSError as error:
        raise NitmendError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise NitmendError(f"{path} is not UTF-8 text. Convert it, or name another.") from error


def _reply(text: str) -> Turn:
    by, colon, body = text.partition(":")
    is_authors = colon and by.strip().lower() == "author"
    return Turn("author", body.strip()) if is_authors else Turn("reviewer", text)


def _from_files(
    path: Path, lines: str, comment: str, replies: Sequence[str], others: Sequence[Path]
) -> Request:
    source = _read(path)
    span = re.fullmatch(r"L?(\d{1,9})(?:\s*(?:[-:,]|\.\.)\s*L?(\d{1,9}))?", lines.strip())
    if span is None:
        raise NitmendError(f"Cannot read --lines {lines!r}. Write it as 12 or 12-15.")
    first, last, length = int(span[1]), int(span[2] or span[1]), len(split_lines(source))
    if not 1 <= first <= last <= length:
        raise NitmendError(f"{path} has {length} lines. Give --lines within them, lowest first.")
    texts = {other: _read(other) for other in others}
    files = {other.as_posix(): text for other, text in texts.items() if not other.samefile(path)}
    thread = tuple(map(_reply, replies))
    return Request(path.as_posix(), source, first, last, comment, thread=thread, files=files)


def _json_line(key: object, verdict: Verdict, explain: bool) -> str:
    fields = {
        "id": key,
        "revised": verdict.revised,
        "confidence": verdict.confidence,
        "post": verdict.post,
        "reason": verdict.reason,
        "files": dict(verdict.proposal.files),
        "caveat": verdict.proposal.caveat,
    }
    return json.dumps(fields | ({"explanation": _steps(verdict)} if explain else {}))


def _steps(verdict: Verdict) -> list[str]:
    steps = list(verdict.proposal.explanation)
    if verdict.threshold is not None:
        steps += [f"Confidence {verdict.confidence:.2f}; posting needs {verdict.threshold:.2f}."]
    elif verdict.revised is None and verdict.proposal.reason not in ("", verdict.reason):
        steps += [f"No edit: {verdict.proposal.reason}."]
    return steps


def _show(request: Request, verdict: Verdict, explain: bool) -> None:
    from rich.console import Console

    from bot.cli.report_view import plain_text, show_change
    from bot.review.change import Change

    def say(line: str, style: str = "") -> None:
        console.print(plain_text(line, style))

    console, confidence = Console(), f"(confidence {verdict.confidence:.2f})"
    if verdict.post:
        say(f"Would post: {verdict.reason} {confidence}", "bold green")
    elif verdict.revised is None or verdict.proposal.wild_guess:
        say(f"No suggestion: {verdict.reason}.")
    else:
        say(f"Would not post: {verdict.reason} {confidence}.")
        if not explain:
            say("Add --explain to see that edit.", "dim")
    if explain:
        for step in _steps(verdict):
            say(f"  {step}", "dim")
    if verdict.revised is not None and (verdict.post or explain):
        show_change(Change(request.path, request.source, verdict.revised), console)
        for path, revised in verdict.proposal.files.items():
            say(path, "cyan")
            show_change(Change(path, request.files[path], revised), console)
        if verdict.proposal.caveat:
            say(verdict.proposal.caveat, "yellow")


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--lines", "--line", metavar="N[-M]", help="The commented lines of FILE, from 1.")
@click.option("--comment", help="The reviewer's comment on them.")
@click.option(
    "--reply",
    "replies",
    multiple=True,
    help="A reply to it. Start the author's with `author:`. Repeat for more.",
)
@click.option(
    "--other",
    "others",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Another file of the pull request, which the edit may reach. Repeat for more.",
)
@click.option(
    "--batch", metavar="FILE", help="Answer each request in a file, or `-`, as JSON lines."
)
@click.option("--min-confidence", type=float, help="What an unprompted suggestion needs, 0-1.")
@click.option("--model", help="The language model. Overrides NITMEND_MODEL.")
@click.option("--ranker", type=click.Path(path_type=Path), help="From `nitmend train ranker`.")
@click.option("--explain", is_flag=True, help="Show each step, and an edit that is not posted.")
@as_json
def command(
    file: Path | None,
    lines: str | None,
    comment: str | None,
    replies: tuple[str, ...],
    others: tuple[Path, ...],
    batch: str | None,
    explain: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Revise FILE as a comment asks, and say whether the bot would post it. FILE is not changed.

    \b
    nitmend suggest app.py --lines 12 --comment 'rename `n` to `count`'
    nitmend suggest --batch requests.jsonl

    A batch has the fields id, path, source, start_line, end_line and comment. It may also have
    thread (the replies, or the whole thread) and files (the pull request's others).
    """
    one = (file, lines, comment)
    if batch is not None and one == (None, None, None) and not (replies or others):
        settings = load_settings(**flags)
        suggester = _suggester(settings)

        def answer(row: tuple[object, Request]) -> str:
            return _json_line(row[0], suggester.decide(row[1]), explain)

        for line in in_order(answer, read_requests(batch), rows_at_once(settings)):
            click.echo(line)
    elif batch is None and file is not None and lines is not None and comment is not None:
        request = _from_files(file, lines, comment, replies, others)
        verdict = _suggester(load_settings(**flags)).decide(request)
        if as_json:
            click.echo(_json_line(request.path, verdict, explain))
        else:
            _show(request, verdict, explain)
    else:
        raise click.UsageError("Give FILE with --lines and --comment, or else --batch alone.")
