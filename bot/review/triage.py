"""Which comments deserve an attempt, and why the others do not. Pure."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from bot.forges.facts import Comment, Position, PullRequest, Thread
from bot.review.commands import Command, command_in
from bot.review.markers import Marker, digest, marked
from bot.review.memory import Memory
from bot.review.reasons import Reason
from bot.settings import Policy
from models.revise.intent import asks_for_change, holds_suggestion

_FRESH = timedelta(days=1)
_LEFT_BEHIND = timedelta(days=7)
_SETTLES = re.compile(
    r"^\W{0,9}(?:ok(?:ay)?\W{1,3}|thanks\W{1,3})?(?:(?:done|fixed|addressed|changed|removed|renamed"
    r"|updated|nope|nah)\b|no[,.!])"
    r"|\b(?:never ?mind|nvm|scratch that|(?:ignore|disregard) (?:me|my|this|that)|i disagree"
    r"|won.?t fix|(?:leave|keep) (?:it|this|that) as|i.d rather not|(?:it|this|that).s fine as)\b",
    re.IGNORECASE,
)
_POSITION_REASONS = {
    Position.OUTDATED: Reason.OUTDATED,
    Position.REMOVED_LINES: Reason.REMOVED_LINES,
    Position.WHOLE_FILE: Reason.WHOLE_FILE,
}


@dataclass(frozen=True)
class Attempt:
    """Look for a revision."""

    thread: Thread
    comment: Comment
    request: str
    context: tuple[str, ...]
    commanded: bool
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
class Triage:
    pull: PullRequest
    policy: Policy
    memory: Memory | None
    """None on the first run."""
    can_write: Callable[[str], bool]
    """Asked only about those whose comment would otherwise be acted on."""
    now: datetime

    def verdicts(self) -> Iterator[Attempt | Skip | Help]:
        """One for each thread, and one for each command that is on no thread."""
        for thread in self.pull.threads:
            yield self._command_verdict(thread) or self._unprompted_verdict(thread)
        for comment, command in self._conversation_commands:
            if command.verb != "revise":
                yield Help(None, comment)
        yield from self._refusal()

    @property
    def sweeps(self) -> list[Comment]:
        """Unanswered `/nitmend` commands in the conversation, which ask about every thread."""
        return [c for c, command in self._conversation_commands if command.verb == "revise"]

    @cached_property
    def spoken(self) -> list[Comment]:
        """Every public comment by a person whom we do not ignore."""
        return self._by_people(self.pull.comments)

    @cached_property
    def answers(self) -> dict[str, tuple[Comment, Marker]]:
        """Our answers, by the id of the comment that each answers."""
        found = reversed(list(marked(self.pull.comments)))
        return {marker.to: (c, marker) for c, marker in found if marker.kind == "answer"}

    def is_writer(self, comment: Comment) -> bool:
        return comment.author is not None and self.can_write(comment.author)

    def left_behind(self, comment: Comment) -> bool:
        """On a first run: the review went on long after this comment."""
        return self.memory is None and self._last_activity - comment.created > _LEFT_BEHIND

    def _command_verdict(self, thread: Thread) -> Attempt | Skip | Help | None:
        comments = self._by_people(thread.comments)
        for comment in reversed(comments):
            if not (command := command_in(comment.body)):
                continue
            if self._is_answered(comment):
                return None
            if self._may_command(comment):
                return self._obey(thread, comments, comment, command)
        return None

    def _obey(
        self, thread: Thread, comments: list[Comment], comment: Comment, command: Command
    ) -> Attempt | Skip | Help:
        if self.left_behind(comment):
            return Skip(thread, comment, Reason.BACKLOG)
        if command.verb == "help":
            return Help(thread, comment)
        obstacle = self._obstacle(thread)
        if obstacle and not (obstacle is Reason.REMOVED_LINES and thread.anchor.removed_text):
            return Skip(thread, comment, obstacle, explain=True)
        if command.verb == "improve":
            return Attempt(thread, comment, "", (), commanded=True)
        earlier = [c for c in comments[: comments.index(comment)] if not command_in(c.body)]
        trusted = [c.body for c in earlier if c.author == comment.author or self.is_writer(c)]
        if command.instruction:
            return Attempt(thread, comment, command.instruction, tuple(trusted), commanded=True)
        if earlier and not trusted:
            detail = "nobody with write access asks for one here. Write your own after /nitmend"
            return Skip(thread, comment, Reason.NO_WRITE_ACCESS, detail, explain=True)
        first = trusted[0] if trusted else ""
        request = next((body for body in reversed(trusted) if asks_for_change(body)), first)
        context = tuple(body for body in trusted if body != request)
        return Attempt(thread, comment, request, context, commanded=True)

    def _unprompted_verdict(self, thread: Thread) -> Attempt | Skip:
        root = thread.comments[0]
        comments = self._by_people(thread.comments)
        if not comments:
            return Skip(thread, root, Reason.AUTOMATED)
        if obstacle := self._obstacle(thread):
            return Skip(thread, root, obstacle)
        requests = self._requests(thread, comments)
        if not requests:
            suggested = any(holds_suggestion(c.body) for c in comments)
            commanded = any(self._is_answered(c) for c in comments)
            reason = Reason.HOLDS_SUGGESTION if suggested else Reason.NO_REQUEST
            return Skip(thread, root, Reason.ANSWERED if commanded else reason)
        # The latest request stands, unless it is an outsider's.
        for request in requests:
            decided = self._already_decided(request, comments)
            if decided and decided is not Reason.NO_WRITE_ACCESS:
                return Skip(thread, request, decided)
            if not decided and self.is_writer(request):
                others = (c for c in comments if c is not request and not command_in(c.body))
                context = tuple(c.body for c in others if self.is_writer(c))
                backlog = self._counts_backlog and self.now - request.created > _FRESH
                return Attempt(thread, request, request.body, context, False, backlog)
        return Skip(thread, requests[0], Reason.NO_WRITE_ACCESS)

    def _requests(self, thread: Thread, comments: list[Comment]) -> list[Comment]:
        """Latest first. The author's replies to a reviewer are answers, not requests."""
        starter = thread.comments[0].author
        return [
            c
            for c in reversed(comments)
            if (c.author == starter or c.author != self.pull.author)
            and not command_in(c.body)
            and not holds_suggestion(c.body)
            and asks_for_change(c.body)
        ]

    def _already_decided(self, request: Comment, comments: list[Comment]) -> Reason | None:
        later = comments[comments.index(request) + 1 :]
        if any(self._is_answered(c) and command_in(c.body) for c in later):
            return Reason.ANSWERED
        if self._is_answered(request) and not self._is_reworded(request):
            return Reason.ANSWERED
        if any(holds_suggestion(c.body) for c in later):
            return Reason.HOLDS_SUGGESTION
        if any(_SETTLES.search(c.body) for c in later):
            return Reason.SETTLED
        if self.policy.mode == "on-request" and not self.sweeps:
            return Reason.ON_REQUEST
        if self._counts_backlog and self.left_behind(request):
            return Reason.BACKLOG
        if self.memory is None:
            return None
        outcome = self.memory.outcome(request)
        if outcome is Reason.BACKLOG:
            return None if self.sweeps else outcome
        return outcome if all(map(self.memory.recall, comments)) else None

    def _obstacle(self, thread: Thread) -> Reason | None:
        if not self.pull.is_open:
            return Reason.CLOSED
        if thread.resolved:
            return Reason.RESOLVED
        if self.policy.ignores_path(thread.anchor.path):
            return Reason.IGNORED_PATH
        return _POSITION_REASONS.get(thread.anchor.position)

    def _refusal(self) -> Iterator[Skip]:
        """Outsiders get one refusal between them, so that they cannot make the bot talk."""
        if any(marker.kind == "refusal" for _, marker in marked(self.pull.comments)):
            return
        if self.memory and self.memory.has_refused():
            return
        places = [(None, self.pull.conversation), *((t, t.comments) for t in self.pull.threads)]
        for thread, comments in places:
            for comment, _ in self._unanswered_commands(comments):
                if not self._may_command(comment):
                    yield Skip(thread, comment, Reason.REFUSED, explain=True)
                    return

    def _unanswered_commands(self, comments: Iterable[Comment]) -> list[tuple[Comment, Command]]:
        return [
            (comment, command)
            for comment in self._by_people(comments)
            if (command := command_in(comment.body))
            and not self._is_answered(comment)
            and not self.left_behind(comment)
        ]

    def _may_command(self, comment: Comment) -> bool:
        is_author = comment.author is not None and comment.author == self.pull.author
        return is_author or self.is_writer(comment)

    def _is_answered(self, comment: Comment) -> bool:
        # The memory counts too: an answer that a maintainer has deleted must not come back.
        outcome = self.memory.outcome(comment) if self.memory else None
        passed_over = outcome in (Reason.BACKLOG, Reason.REJECTED) and command_in(comment.body)
        return comment.id in self.answers or outcome is Reason.ANSWERED or bool(passed_over)

    def _is_reworded(self, request: Comment) -> bool:
        if request.id not in self.answers:
            return False
        marker = self.answers[request.id][1]
        still_offered = marker.offer is not None and marker.offer.state == "offered"
        return still_offered and marker.asked != digest(request.body)

    def _by_people(self, comments: Iterable[Comment]) -> list[Comment]:
        return [
            c
            for c in comments
            if not (c.automated or c.internal)
            and c.body.strip()
            and not self.policy.ignores_user(c.author)
        ]

    @property
    def _counts_backlog(self) -> bool:
        return self.memory is None and not self.sweeps

    @cached_property
    def _conversation_commands(self) -> list[tuple[Comment, Command]]:
        commands = self._unanswered_commands(self.pull.conversation)
        return [(comment, command) for comment, command in commands if self._may_command(comment)]

    @cached_property
    def _last_activity(self) -> datetime:
        return max(comment.created for comment in self.spoken)
