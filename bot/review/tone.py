"""The tone of the comments that are new since the last run."""

from collections.abc import Callable, Sequence

from bot.forges.facts import Comment
from bot.review.budget import Budget, MeteredChat
from bot.toolkit import Toolkit
from models.chat.protocol import ModelError
from models.tone.verdict import Tone


def read_tones(
    comments: Sequence[Comment],
    toolkit: Toolkit,
    budget: Budget,
    is_writer: Callable[[Comment], bool],
) -> dict[str, Tone]:
    """By comment id. Only writers' comments reach a prompted classifier, and within the budget."""
    if not comments:
        return {}
    if not (toolkit.tone_asks_model and toolkit.chat):
        tones = toolkit.classifier().classify([comment.body for comment in comments])
        return {comment.id: tone for comment, tone in zip(comments, tones, strict=True)}
    prompted = toolkit.classifier(MeteredChat(toolkit.chat, budget))

    def read(comment: Comment) -> Tone:
        try:
            if budget.allows_call and is_writer(comment):
                return prompted.classify([comment.body])[0]
        except ModelError:
            pass  # The budget has recorded it, and the run will report it.
        return toolkit.shipped_classifier.classify([comment.body])[0]

    return {comment.id: read(comment) for comment in comments}
