"""A thread as a conversation: who spoke in which role, and what is asked now. Pure."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from bot.forges.facts import Comment, PullRequest, Thread
from bot.review.commands import Command, command_in
from bot.review.markers import marker_of
from bot.settings import Policy
from models.revise.comment.thread import Ask, Ending, Reading, read_thread
from models.revise.request import Role, Turn


@dataclass(frozen=True)
class Dialogue:
    comments: tuple[Comment, ...]
    """The thread's public comments, less ours and those of ignored accounts."""
    roles: tuple[Role, ...]
    bots: Collection[str] = ()
    may_ask: Callable[[str], bool] | None = None

    @cached_property
    def commands(self) -> dict[int, Command]:
        """Those of the author and of writers, by turn."""
        allowed = (i for i, role in enumerate(self.roles) if role in ("author", "reviewer"))
        return {i: command for i in allowed if (command := command_in(self.comments[i].body))}

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """A command counts for its instruction alone."""
        return tuple(
            Turn(role, self.commands[i].instruction if i in self.commands else comment.body)
            for i, (role, comment) in enumerate(zip(self.roles, self.comments, strict=True))
        )

    @cached_property
    def reading(self) -> Reading:
        asking = {i: c.instruction for i, c in self.commands.items() if c.verb == "revise"}
        return read_thread(self.turns, commands=asking, bots=self.bots, may_ask=self.may_ask)

    @property
    def by_writers(self) -> list[Comment]:
        return [c for c, role in zip(self.comments, self.roles, strict=True) if role == "reviewer"]

    def overtaken(self, on_offer: Collection[str]) -> dict[str, Ending]:
        """Of these ids of answered comments, those whose answer no longer fits, and why."""
        offered = {i for i, comment in enumerate(self.comments) if comment.id in on_offer}
        endings = dict(self.reading.endings)
        for ask in self.reading.asks:
            endings |= dict.fromkeys(sorted(offered.intersection(ask.turns))[:-1], Ending.REPLACED)
        return {self.comments[i].id: endings[i] for i in sorted(offered) if i in endings}

    def asker(self, ask: Ask) -> Comment:
        """The comment that our answer to the request is addressed to."""
        return self.comments[ask.turns[-1]]

    def around(self, ask: Ask) -> tuple[tuple[Turn, ...], int]:
        """The other turns that a prompt may hold, and how many of them came before the request."""
        shown = [
            i
            for i in self.reading.trusted
            if self.turns[i].body and (i != ask.origin or self.turns[i].body != ask.comment)
        ]
        verbatim = ask.origin not in shown and len(ask.turns) == 1
        asked_at = ask.origin if verbatim else ask.turns[-1]
        return tuple(self.turns[i] for i in shown), sum(i <= asked_at for i in shown)


@dataclass(frozen=True)
class Cast:
    """Who is who on a pull request."""

    pull: PullRequest
    policy: Policy
    can_write: Callable[[str], bool]

    def dialogue(self, thread: Thread, may_ask: Callable[[str], bool] | None = None) -> Dialogue:
        comments = tuple(c for c in thread.comments if self.is_heard(c) and not marker_of(c))
        roles = [self._role(comment) for comment in comments]
        # A writer who opens a thread on their own pull request reviews it, until another does.
        if roles[:1] == ["author"] and self.is_writer(comments[0]):
            alone = roles.index("reviewer") if "reviewer" in roles else len(roles)
            roles[:alone] = ["reviewer" if role == "author" else role for role in roles[:alone]]
        return Dialogue(comments, tuple(roles), self._bots, may_ask)

    def is_heard(self, comment: Comment) -> bool:
        ignored = comment.internal or self.policy.ignores_user(comment.author)
        return not ignored and bool(comment.body.strip())

    def is_writer(self, comment: Comment) -> bool:
        return comment.author is not None and self.can_write(comment.author)

    def is_author(self, comment: Comment) -> bool:
        return comment.author is not None and comment.author == self.pull.author

    def _role(self, comment: Comment) -> Role:
        if comment.automated:
            return "bot"
        if self.is_author(comment):
            return "author"
        return "reviewer" if self.is_writer(comment) else "outsider"

    @cached_property
    def _bots(self) -> frozenset[str]:
        automated = [c for c in self.pull.comments if c.automated and c.author]
        ours = {c.author for c in automated if marker_of(c)}
        return frozenset(c.author for c in automated if c.author and c.author not in ours)
