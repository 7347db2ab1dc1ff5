"""The `nitmend` entry point."""

import click

from bot.cli.group import LazyGroup

main = LazyGroup(
    "nitmend",
    package="bot.cli",
    help="Answer reviewers' requests with one-click suggestions, and read a review's tone.",
    summaries={
        "demo": "Review a bundled sample pull request, offline.",
        "review": "Review one pull request or merge request.",
        "apply": "Put a pull request's open suggestions into this checkout.",
        "action": "Run as a GitHub Action.",
        "serve": "Run the webhook service.",
        "jobs": "List and retry the service's failed jobs.",
        "tone": "Classify the sentiment and toxicity of comments.",
        "suggest": "Revise code as a comment asks.",
        "learn": "Mine merged pull requests into a history file.",
        "train": "Train a model on your own data.",
        "doctor": "Check a set-up, and say how to mend it.",
    },
    elsewhere={
        "backtest": "bot-eval backtest",
        "eval": "bot-eval",
        "reproduce": "bot-eval reproduce",
        "version": "nitmend --version",
    },
)
click.version_option(package_name="nitmend", message="%(package)s %(version)s")(main)
