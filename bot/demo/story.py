"""The sample review from start to end: comments, suggestions, and the author's one commit."""

from dataclasses import dataclass
from typing import Any

from bot.demo.forge import SampleForge
from bot.forges.facts import Comment
from bot.review.change import Change
from bot.review.markers import without_marker
from bot.review.render import diff_lines
from bot.review.report import Report
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.tone.verdict import Tone

COMMAND = "/nitmend commit"


@dataclass(frozen=True)
class Story:
    report: Report
    tones: list[tuple[Comment, Tone]]
    answer: str
    """What Nitmend says to the author's command."""
    commit: list[Change]

    def as_json(self) -> dict[str, Any]:
        comments = [
            {"body": comment.body, "sentiment": tone.sentiment, "toxic": tone.toxic}
            for comment, tone in self.tones
        ]
        files = {change.path: "\n".join(diff_lines(change)) for change in self.commit}
        commit = {"answer": self.answer, "diffs": files}
        return self.report.as_json() | {"comments": comments, "commit": commit}


def play() -> Story:
    settings = Settings.model_construct()  # Defaults only: the environment may name an endpoint.
    forge, toolkit = SampleForge(), Toolkit(settings)
    comments, base = forge.thread_comments(), forge.head()
    report = review(forge, settings, toolkit)
    tones = toolkit.classifier().classify([comment.body for comment in comments])
    forge.author_says(COMMAND)
    review(forge, settings, toolkit)
    changes = (
        Change(path, forge.file(path, base).decode(), forge.file(path, forge.head()).decode())
        for path in forge.changed_paths()
    )
    return Story(
        report,
        list(zip(comments, tones, strict=True)),
        without_marker(forge.conversation()[-1].body),
        [change for change in changes if change.source != change.revised],
    )
