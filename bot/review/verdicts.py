"""What triage decides about a comment."""

from dataclasses import dataclass

from bot.forges.facts import Comment, Thread
from bot.review.reasons import Reason
from models.revise.request import Turn


@dataclass(frozen=True)
class Attempt:
    """Look for a revision."""

    thread: Thread
    comment: Comment
    """The one to answer."""
    request: str
    """What is asked, as one self-contained comment."""
    commanded: bool
    context: tuple[Turn, ...] = ()
    """The thread's other comments that a prompt may hold."""
    position: int = 0
    """How many of those came before the request."""
    earlier: tuple[Thread, ...] = ()
    """The threads that the same reviewer opened before this one."""
    backlog: bool = False

    def skip(self, reason: Reason, detail: str = "", confidence: float | None = None) -> "Skip":
        return Skip(self.thread, self.comment, reason, detail, confidence, explain=self.commanded)


@dataclass(frozen=True)
class Skip:
    thread: Thread | None
    comment: Comment
    reason: Reason
    detail: str = ""
    confidence: float | None = None
    explain: bool = False
    """A command always gets an answer, if only why not."""

    @property
    def explanation(self) -> str:
        return self.detail or self.reason.value


@dataclass(frozen=True)
class Help:
    thread: Thread | None
    comment: Comment


@dataclass(frozen=True)
class Commit(Help):
    """Someone wrote `/nitmend commit`. Whether they may is still to be seen."""


Verdict = Attempt | Skip | Help | Commit
