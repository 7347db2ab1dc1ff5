"""Every command, flag, setting, reason and Action input. Run as a script, it reads the release."""

import json
import sys
from pathlib import Path

import click
import yaml

from bot.cli.main import main as nitmend
from bot.review.reasons import Reason
from bot.settings import Policy, Settings, variable_name
from eval.cli.main import main as bot_eval
from eval.experiments import SUMMARIES


def declared(root):
    action = yaml.safe_load((root / "action.yml").read_text(encoding="utf-8"))
    return {
        "commands": sorted([*_usages(nitmend, "nitmend"), *_usages(bot_eval, "bot-eval")]),
        "variables": sorted(map(variable_name, Settings.model_fields)),
        "repository settings": sorted(Policy.model_fields),
        "reasons": sorted(reason.code for reason in Reason),
        "experiments": sorted(SUMMARIES),
        "action inputs": sorted(action["inputs"]),
        "action outputs": sorted(action["outputs"]),
    }


def _usages(command, path):
    yield path
    for place, _ in enumerate(p for p in command.params if isinstance(p, click.Argument)):
        yield f"{path} ARGUMENT-{place + 1}"
    for option in (p for p in command.params if isinstance(p, click.Option)):
        for flag in option.opts + option.secondary_opts:
            yield f"{path} {flag}" if option.is_flag else f"{path} {flag} VALUE"
            yield from (f"{path} {flag}={one}" for one in getattr(option.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _usages(command.get_command(context, name), f"{path} {name}")


if __name__ == "__main__":
    print(json.dumps(declared(Path(sys.argv[1]))))
