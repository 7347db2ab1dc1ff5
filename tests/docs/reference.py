"""Writes docs/settings.md from the code: `make docs`."""

import click

from bot.cli.main import main as nitmend
from bot.review.reasons import Reason
from bot.settings import Policy, Settings, variable_name
from eval.cli.main import main as bot_eval
from tests.bot.action.steps import ACTION
from tests.support import ROOT

PAGE = ROOT / "docs/settings.md"
_OPENING = """\
# Settings and commands

<!-- `make docs` writes this page. -->

To keep Nitmend out of vendored code, and let authors commit by a comment, put this in
`.nitmend.toml` on your default branch:

```toml
ignore_paths = ["vendor/", "*.min.js"]
allow_commit = true
```

`nitmend doctor REPO` checks the file. A misspelt key is refused, and the message names the nearest
valid one.

A repository sets what Nitmend does there. The *operator*, who owns the workflow, the CI job or the
service, sets models, keys and addresses in its environment. Where both set a value, a flag wins
over the environment, which wins over `.nitmend.toml`.

## A repository's settings

Put these at the top level of `.nitmend.toml` on the default branch, or set them as variables. A
list in a variable is comma-separated."""


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def default_of(field):
    value = field.default
    value = value.get_secret_value() if hasattr(value, "get_secret_value") else value
    shown = str(value).lower() if isinstance(value, bool) else value
    return "" if value in (None, ()) else f"`{shown}`"


def commands(command, path):
    if isinstance(command, click.Group) and not command.invoke_without_command:
        listed = []
    else:
        listed = [(path, command)]
    context = click.Context(command)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        listed += commands(command.get_command(context, name), f"{path} {name}")
    return listed


def command_row(path, command):
    context = click.Context(command)
    arguments = (p.make_metavar(context) for p in command.params if isinstance(p, click.Argument))
    flags = (f"`{p.opts[0]}`" for p in command.params if isinstance(p, click.Option))
    return f"`{' '.join([path, *arguments])}`", command.get_short_help_str(200), " ".join(flags)


def page():
    fields = Settings.model_fields
    policy = [
        (f"`{name}`", f"`{variable_name(name)}`", default_of(field), field.description)
        for name, field in Policy.model_fields.items()
    ]
    operator = [
        (f"`{variable_name(name)}`", default_of(field), field.description)
        for name, field in fields.items()
        if name not in Policy.model_fields
    ]
    inputs, outputs = (
        [(f"`{name}`", each["description"]) for name, each in ACTION[kind].items()]
        for kind in ("inputs", "outputs")
    )
    every_command = [*commands(nitmend, "nitmend"), *commands(bot_eval, "bot-eval")]
    blocks = [
        _OPENING,
        table(("Key", "Variable", "Default", "Meaning"), policy),
        "## The operator's settings\n\nThese come only from the environment.",
        table(("Variable", "Default", "Meaning"), operator),
        "## Action\n\nAn empty input falls back to its variable, then to `.nitmend.toml`.",
        table(("Input", "Meaning"), inputs),
        table(("Output", "Meaning"), outputs),
        "## Reasons\n\nWhy a comment got no suggestion. The code is that of `--json` and "
        "`/metrics`.",
        table(("Code", "Reason"), [(f"`{reason.code}`", reason.value) for reason in Reason]),
        "## Commands\n\n`--help` explains each flag.",
        table(("Command", "What it does", "Flags"), [command_row(*each) for each in every_command]),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
