"""`bot-eval rebuild`: a subcommand per shipped model."""

from bot.cli.group import LazyGroup

command = LazyGroup(
    "rebuild",
    package="eval.cli",
    module_prefix="rebuild_",
    help="Train a shipped model again from the public datasets.",
    summaries={
        "tone": "The sentiment and toxicity model.",
        "ranker": "The ranker of revisions, and its calibration.",
        "answers": "The scorers of a language model's answers.",
        "reviser": "The editor behind NITMEND_MODEL=local.",
        "vetter": "The editor's confidence.",
    },
)
