"""`nitmend train reviser`: fine-tune the editor, or a language model, on review history."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from bot.cli.options import as_json
from models.chat.folder import LOCAL_PREFIX, SHIPPED
from models.chat.local import missing_extra
from models.errors import NitmendError
from models.revise.history import Example, in_date_order, read_history
from models.revise.llm.editor.folder import MANIFEST, editor_named
from models.revise.llm.prompts.catalog import open_prompt
from models.revise.llm.tuning.lessons import TOO_LONG, lessons_from, write_chat_lines
from models.revise.llm.tuning.options import Options

_Lesson = TypeVar("_Lesson")
_Teach = Callable[[list[Example]], tuple[list[_Lesson], Counter[str]]]
MAX_VALIDATION_ROWS = 200
_DEFAULT_OUT = Path("nitmend-reviser")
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
@click.option("--base", help="A Hugging Face name or a folder.  [default: `local`, the editor]")
@_option("base-revision", str, "Pin the base to this commit.")
@click.option("--prompt", help="A language model's format: tuned (default), P1 to P3, or a file.")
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
    """Fine-tune the editor on FILE, a review history from `nitmend learn`.

    With --prompt, --persona, --merged, --export-chat or such a --base, it tunes a language model.
    If it is interrupted, run the same command again to resume.
    """
    base = choices["base"] or SHIPPED
    editor = editor_named(base if base == SHIPPED else LOCAL_PREFIX + base)
    for_language = any(choices[name] for name in ("prompt", "persona", "base_revision"))
    options = Options(**{name: value for name, value in choices.items() if value is not None})
    # A command that used to write an adapter there goes on doing so.
    for_language |= ((out or _DEFAULT_OUT) / "adapter_config.json").exists()
    try:
        if editor is None or for_language or merged or export_chat:
            result = _language_model(file, validation, out, merged, export_chat, options)
        else:
            result = _editor(file, validation, out or _DEFAULT_OUT, editor, options)
    except OSError as error:
        raise NitmendError(f"Cannot write {error.filename}: {error.strerror}.") from error
    except ImportError as error:
        raise NitmendError(missing_extra(error)) from error
    click.echo(json.dumps(result) if as_json else _described(result, options))


def _editor(
    file: Path, validation: Path | None, out: Path, base: Path, options: Options
) -> dict[str, Any]:
    from models.revise.llm.editor.teams import Adaptation

    _refuse_if_holding(out, "config.json")
    if out.resolve() == base.resolve():
        raise NitmendError(f"{out} is the base. Name another folder for --out.")
    adaptation = Adaptation(base, options)
    lessons, left_out = _read(file, adaptation.lessons)
    with _progress() as report:
        outcome = adaptation.train(*_parts(lessons, validation, adaptation.lessons), out, report)
    return {"rows": len(lessons)} | _fields(outcome, left_out, out, None)


def _language_model(
    file: Path,
    validation: Path | None,
    out: Path | None,
    merged: Path | None,
    export_chat: Path | None,
    options: Options,
) -> dict[str, Any]:
    if (Path(options.base) / MANIFEST).exists():
        raise NitmendError(
            f"{options.base} is an editor, so it has no prompt and cannot be hosted."
        )
    teach = partial(lessons_from, prompt=open_prompt(options.prompt, persona=options.persona))
    lessons, left_out = _read(file, teach)
    result: dict[str, Any] = {"rows": len(lessons), "left_out": left_out}
    if export_chat:
        if export_chat.resolve() in (file.resolve(), (validation or file).resolve()):
            raise NitmendError("--export-chat would overwrite the history. Name another file.")
        write_chat_lines(export_chat, lessons)
        result["chat"] = str(export_chat)
        if not (out or merged):
            return result
    out = out or _DEFAULT_OUT
    if merged and merged.resolve() == out.resolve():
        raise NitmendError("--merged and --out name one folder. Give each its own.")
    _refuse_if_holding(out, "config.json", MANIFEST)
    if merged:
        is_base = merged.resolve() == Path(options.base).resolve()
        _refuse_if_holding(merged, MANIFEST, *["config.json"] * is_base)
    from models.revise.llm.tuning.export import save_merged
    from models.revise.llm.tuning.trainer import train

    with _progress() as report:
        outcome = train(*_parts(lessons, validation, teach), out, options, report)
    if merged:
        save_merged(out, merged)
    return result | _fields(outcome, left_out, out, merged)


def _read(file: Path, teach: _Teach[_Lesson]) -> tuple[list[_Lesson], Counter[str]]:
    lessons, left_out = teach(in_date_order(read_history(file)))
    if not lessons:
        reasons = "; ".join(f"{reason} ({count})" for reason, count in left_out.items())
        raise NitmendError(
            f"{file} has no row to train on: {reasons or 'it is empty'}. Mine more with "
            "`nitmend learn`."
        )
    return lessons, left_out


def _parts(
    lessons: list[_Lesson], validation: Path | None, teach: _Teach[_Lesson]
) -> tuple[list[_Lesson], list[_Lesson]]:
    if validation:
        return lessons, _read(validation, teach)[0]
    kept = len(lessons) - min(MAX_VALIDATION_ROWS, len(lessons) // 10)
    return lessons[:kept], lessons[kept:]


def _refuse_if_holding(folder: Path, *names: str) -> None:
    if any((folder / name).exists() for name in names):
        raise NitmendError(f"{folder} holds another model. Name an empty folder.")


@contextmanager
def _progress() -> Iterator[Callable[[float, float], None]]:
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task("Loading", total=1)
        yield lambda done, loss: bar.update(
            task, completed=done, description=f"Training, loss {loss:.3f}"
        )


def _fields(outcome: Any, left_out: Counter[str], out: Path, merged: Path | None) -> dict[str, Any]:
    result = asdict(outcome)
    progress = result.pop("progress")
    left_out += Counter({TOO_LONG: result.pop("too_long")})
    return result | {
        "left_out": left_out,
        "adapter": str(out),
        "merged": merged and str(merged),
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
