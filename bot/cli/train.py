"""`nitmend train`: a subcommand per model."""

from bot.cli.group import LazyGroup

command = LazyGroup(
    "train",
    package="bot.cli",
    module_prefix="train_",
    help="Train a model on your own data.",
    summaries={
        "tone": "Train the tone model on your own labels.",
        "reviser": "Fine-tune a language model on your review history.",
        "ranker": "Recalibrate the confidence on your review history.",
    },
)
