"""What `nitmend apply` does, in a terminal and as JSON."""

from collections.abc import Mapping
from typing import Any

from rich.console import Console

from bot.apply.plan import Plan
from bot.apply.suggestions import OpenSuggestion, bare_lines, text_of
from bot.cli.report_view import plain_text, quote, show_change
from bot.review.change import Change


def show_plan(plan: Plan, local: Mapping[str, str], console: Console, *, dry_run: bool) -> None:
    if dry_run:
        for path, text in plan.files.items():
            console.print(plain_text(path, "cyan"))
            show_change(Change(path, local[path], text), console)
            console.print()
    for suggestion in plan.applied:
        _show_line("would apply" if dry_run else "applied", "green", suggestion, console)
    for suggestion in plan.present:
        _show_line("already there", "dim", suggestion, console)
    for each in plan.left_out:
        _show_line("left out", "yellow", each.suggestion, console)
        console.print(plain_text(f"  {each.why}: {each.suggestion.url}"), soft_wrap=True)
    console.print(_total(plan, dry_run=dry_run), highlight=False, soft_wrap=True)


def show_suggestion(
    suggestion: OpenSuggestion, head: Mapping[str, str], console: Console, *, endorsed: bool
) -> None:
    console.print()
    _show_line("offered" if endorsed else "not endorsed by a writer", "bold", suggestion, console)
    for path in suggestion.paths:
        if suggestion.paths != [suggestion.path]:
            console.print(plain_text(f"  {path}", "cyan"))
        lines = bare_lines(head[path])
        show_change(Change(path, text_of(lines), text_of(suggestion.spliced(path, lines))), console)


def plan_as_json(plan: Plan) -> dict[str, Any]:
    return {
        "applied": list(map(_as_json, plan.applied)),
        "already_there": list(map(_as_json, plan.present)),
        "left_out": [_as_json(each.suggestion) | {"why": each.why} for each in plan.left_out],
        "files": list(plan.files),
    }


def _as_json(suggestion: OpenSuggestion) -> dict[str, Any]:
    return {name: getattr(suggestion, name) for name in ("url", "path", "line", "by")}


def _show_line(verdict: str, style: str, suggestion: OpenSuggestion, console: Console) -> None:
    place, by = plain_text(suggestion.place, "cyan"), plain_text(f"({suggestion.by})", "dim")
    title = quote(suggestion.title)
    console.print(plain_text(verdict, style), place, title, by, sep="  ", soft_wrap=True)


def _total(plan: Plan, *, dry_run: bool) -> str:
    if not (plan.applied or plan.present or plan.left_out):
        return "There is no open suggestion to apply."
    verb, files = "Would apply" if dry_run else "Applied", len(plan.files)
    parts = [f"{verb} {len(plan.applied)} in {files} file{'' if files == 1 else 's'}"]
    parts += [f"{len(plan.present)} already there"] if plan.present else []
    parts += [f"{len(plan.left_out)} left out"] if plan.left_out else []
    return f"{', '.join(parts)}. Nothing is {'written' if dry_run else 'committed'}."
