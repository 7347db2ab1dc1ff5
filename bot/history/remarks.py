"""The comment that stands for each thread, and what Nitmend offered in answer to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.forges.facts import Comment
from bot.history.facts import PastThread, Place
from bot.history.omissions import Omission
from bot.history.own_suggestions import OwnSuggestion, own_suggestions
from bot.review.commands import command_in
from bot.review.markers import Marker, marker_of
from bot.settings import Policy
from models.revise.request import Role, Turn


@dataclass(frozen=True)
class Remark:
    comment: Comment
    text: str
    place: Place
    suggestion: OwnSuggestion | None
    omission: Omission | None
    """Set where it gets no row. It may still be the cause of a change."""
    thread: PastThread


@dataclass(frozen=True)
class Remarks:
    threads: Sequence[PastThread]
    policy: Policy
    can_write: Callable[[str], bool]
    all_reviewers: bool
    author: str | None

    def of(self, thread: PastThread) -> Remark | Omission | None:
        """None for a thread that Nitmend started: it belongs to the comment that it answers."""
        root, place = thread.comments[0], thread.place
        if self._marker(root):
            return None
        if place is None:
            return Omission.NO_LINES
        if self.policy.ignores_path(place.path):
            return Omission.IGNORED_PATH
        answered = next((c for c in thread.comments if c.id in self._suggestions), root)
        command = command_in(answered.body)
        # A bare `/nitmend` asks for what the thread asks for.
        comment = root if command and not command.instruction else answered
        text = _request_in(comment)
        omission = self._omission(comment) or (None if text.strip() else Omission.NO_COMMENT)
        return Remark(comment, text, place, self._suggestions.get(answered.id), omission, thread)

    def conversation(self, thread: PastThread) -> tuple[Turn, ...]:
        """Less Nitmend's own comments, and internal notes."""
        said = (c for c in thread.comments if not c.internal and not self._marker(c))
        return tuple(Turn(self._role(comment), comment.body) for comment in said)

    def has_a_say(self, account: str) -> bool:
        return account == self.author or self.can_write(account)

    def _role(self, comment: Comment) -> Role:
        if comment.automated:
            return "bot"
        if comment.author is not None and comment.author == self.author:
            return "author"
        return "reviewer" if self._is_writer(comment) else "outsider"

    def _omission(self, comment: Comment) -> Omission | None:
        ignored = self.policy.ignores_user(comment.author)
        if comment.automated or comment.internal or ignored:
            return Omission.AUTOMATED
        # The history ends up in prompts, where outsiders' words do not belong.
        return None if self.all_reviewers or self._is_writer(comment) else Omission.OUTSIDER

    def _is_writer(self, comment: Comment) -> bool:
        return comment.author is not None and self.can_write(comment.author)

    def _marker(self, comment: Comment) -> Marker | None:
        # Nitmend may have run under a person's account, and not the one that we have now.
        ours = comment.body.startswith("<!--") and (comment.automated or self._is_writer(comment))
        return marker_of(replace(comment, automated=True)) if ours else None

    @cached_property
    def _suggestions(self) -> dict[str, OwnSuggestion]:
        return own_suggestions(self.threads, self._marker)


def _request_in(comment: Comment) -> str:
    command = command_in(comment.body)
    return command.instruction if command else comment.body
