"""`nitmend train reviser`: fine-tune a language model on review history."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from bot.cli.options import as_json
from models.chat.local import missing_extra
from models.errors import NitmendError
from models.revise.history import in_date_order, read_history
from models.revise.llm.prompts.catalog import open_prompt
from models.revise.llm.tuning.lessons import TOO_LONG, Lesson, lessons_from, write_chat_lines
from models.revise.llm.tuning.options import Options

MAX_VALIDATION_ROWS = 200
_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_POSITIVE = click.FloatRange(min=0, min_open=True)


def _option(name: str, kind: Any, text: str) -> Any:
    default = getattr(Options, name.replace("-", "_"))
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=text)


@click.command()
@click.argument("file", type=_FILE)
@click.option("--out", type=_FOLDER, help="Where the adapter goes.  [default: nitmend-reviser]")
@click.option("--merged", type=_FOLDER, help="Also save a whole model here, for a server to host.")
@click.option("--export-chat", type=_FILE, help="Write chat JSON lines. Alone, it trains nothing.")
@click.option("--validation", type=_FILE, help="History to validate on.  [default: newest tenth]")
@_option("base", str, "A Hugging Face name or a folder; `local` continues the shipped adapter.")
@_option("base-revision", str, "Pin the base to this commit.")
@_option("prompt", str, "The format to train on: tuned, P1, P2, P3 or a file.")
@click.option("--persona", is_flag=True, help="Train with the expert developer's persona.")
@_option("method", click.Choice(["dora", "lora"], case_sensitive=False), "LoRA is quicker.")
@_option("rank", _COUNT, "The adapter's rank.")
@_option("alpha", _COUNT, "The adapter's scale.")
@_option("dropout", click.FloatRange(0, 1, max_open=True), "The adapter's dropout.")
@_option("layers", _COUNT, "Adapt only this many of the last layers, which is quicker.")
@_option("learning-rate", _POSITIVE, "The peak rate. Lower it for a large base.")
@_option("epochs", _COUNT, "Passes over the history.")
@_option("minutes", _POSITIVE, "Wind training down by this time, if the epochs take longer.")
@_option("batch-size", _COUNT, "Rows in a step.")
@_option("max-length", _COUNT, "Leave out rows with more tokens than this.")
@_option("seed", click.IntRange(0, 2**32), "Seeds the order and the initial weights.")
@as_json
def command(
    file: Path,
    out: Path | None,
    merged: Path | None,
    export_chat: Path | None,
    validation: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Fine-tune a language model on FILE, a review history from `nitmend learn`.

    If it is interrupted, run the same command again to resume.
    """
    options = Options(**choices)
    lessons, left_out = _read(file, options)
    result: dict[str, Any] = {"rows": len(lessons), "left_out": left_out}
    try:
        if export_chat:
            if export_chat.resolve() in (file.resolve(), (validation or file).resolve()):
                raise NitmendError("--export-chat would overwrite the history. Name another file.")
            write_chat_lines(export_chat, lessons)
            result["chat"] = str(export_chat)
        if out or merged or not export_chat:
            kept = len(lessons) - min(MAX_VALIDATION_ROWS, len(lessons) // 10)
            parts = lessons[:kept], lessons[kept:]
            if validation:
                parts = lessons, _read(validation, options)[0]
            result |= _train(*parts, out or Path("nitmend-reviser"), merged, options)
            left_out += Counter({TOO_LONG: result.pop("too_long")})
    except OSError as error:
        raise NitmendError(f"Cannot write {error.filename}: {error.strerror}.") from error
    click.echo(json.dumps(result) if as_json else _described(result, options))


def _read(file: Path, options: Options) -> tuple[list[Lesson], Counter[str]]:
    prompt = open_prompt(options.prompt, persona=options.persona)
    lessons, left_out = lessons_from(in_date_order(read_history(file)), prompt)
    if not lessons:
        reasons = "; ".join(f"{reason} ({count})" for reason, count in left_out.items())
        raise NitmendError(
            f"{file} has no row to train on: {reasons or 'it is empty'}. Mine more with "
            "`nitmend learn`."
        )
    return lessons, left_out


def _train(
    training: list[Lesson], checks: list[Lesson], out: Path, merged: Path | None, options: Options
) -> dict[str, Any]:
    if merged and merged.resolve() == out.resolve():
        raise NitmendError("--merged and --out name one folder. Give each its own.")
    for folder in filter(None, (out, merged)):
        whole_model = (folder / "config.json").exists()
        if whole_model and (folder == out or folder.resolve() == Path(options.base).resolve()):
            raise NitmendError(f"{folder} holds another model. Name an empty folder.")
    try:
        from models.revise.llm.tuning.export import save_merged
        from models.revise.llm.tuning.trainer import train
    except ImportError as error:
        raise NitmendError(missing_extra(error)) from error
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task("Loading", total=1)

        def report(done: float, loss: float) -> None:
            bar.update(task, completed=done, description=f"Training, loss {loss:.3f}")

        outcome = train(training, checks, out, options, report)
    if merged:
        save_merged(out, merged)
    result = asdict(outcome)
    result.update(adapter=str(out), merged=merged and str(merged))
    progress = result.pop("progress")
    return result | {
        "steps": progress["step"],
        "seconds": round(progress["seconds"], 1),
        "validation_losses": progress["validation_losses"],
    }


def _described(result: dict[str, Any], options: Options) -> str:
    lines = [f"Left out {count}: {reason}." for reason, count in result["left_out"].items()]
    asking = f"NITMEND_PROMPT={options.prompt} NITMEND_SHOTS=0"
    asking += " NITMEND_PERSONA=true" if options.persona else ""
    if "chat" in result:
        lines.append(f"Wrote {result['rows']} conversations to {result['chat']}.")
        lines.append(f"Ask a model that is tuned on them with {asking}.")
    if "adapter" not in result:
        return "\n".join(lines)
    if result["resumed_at"]:
        lines.append(f"Resumed at step {result['resumed_at']}.")
    lines.append(f"Trained on {result['training_rows']} rows, in {result['steps']} steps.")
    if losses := result["validation_losses"]:
        lines.append(
            f"Loss on {result['validation_rows']} validation rows: {losses[0]:.3f} before, "
            f"{min(losses):.3f} as saved."
        )
        if min(losses) == losses[0]:
            lines.append("Training did not help, so the starting weights were kept.")
    else:
        lines.append("Nothing was validated: that takes ten usable rows, or --validation.")
    lines.append(f"Use it with NITMEND_MODEL=local:{result['adapter']}")
    if result["merged"]:
        lines.append(f"Or host {result['merged']}, and ask it with {asking}.")
    return "\n".join(lines)
