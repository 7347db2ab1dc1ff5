"""The `bot-eval` entry point."""

import click

from bot.cli.group import LazyGroup

main = LazyGroup(
    "bot-eval",
    package="eval.cli",
    help="Measure Nitmend: against three papers, and against your own review history.",
    summaries={
        "list": "List the experiments, or one experiment's trials and options.",
        "reproduce": "Run an experiment, and set its figures beside the published ones.",
        "report": "Show finished runs again.",
        "datasets": "List, fetch and verify the public datasets.",
        "backtest": "Replay a review history, and show what the bot would have said.",
        "rebuild": "Train a shipped model again from the public datasets.",
    },
    elsewhere={name: f"nitmend {name}" for name in ("learn", "train", "suggest", "tone")},
)
click.version_option(package_name="nitmend", message="%(package)s %(version)s")(main)
