"""Which comments deserve an attempt, and why the others do not. Pure."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice

from bot.forges.facts import Comment, Position, PullRequest, Thread
from bot.review.commands import Command, command_in, may_hold_command
from bot.review.dialogue import Cast, Dialogue
from bot.review.markers import digest, marked
from bot.review.memory import Memory
from bot.review.offers import Answer, answers_in
from bot.review.precedents import earlier_threads
from bot.review.reasons import Reason
from bot.review.verdicts import Attempt, Commit, Help, Skip, Verdict
from bot.settings import Policy
from models.revise.comment.reader import plainly_no_request
from models.revise.comment.thread import Ask, Ending, Unasked

_FRESH = timedelta(days=1)
_LEFT_BEHIND = timedelta(days=7)
_OUTSIDERS_READ, _OUTSIDER_CHARACTERS = 20, 2_000
"""How much of outsiders' text is searched for a command to refuse."""
_POSITION_REASONS = {
    Position.OUTDATED: Reason.OUTDATED,
    Position.REMOVED_LINES: Reason.REMOVED_LINES,
    Position.WHOLE_FILE: Reason.WHOLE_FILE,
}
_UNASKED_REASONS = {
    Unasked.NO_REQUEST: Reason.NO_REQUEST,
    Unasked.FOR_ANOTHER_BOT: Reason.FOR_ANOTHER_BOT,
    Unasked.UNENDORSED: Reason.NO_WRITE_ACCESS,
}


def worth_a_model(comment: str) -> bool:
    """A model can tell for itself that a question or a remark asks for nothing."""
    return not plainly_no_request(comment)


@dataclass(frozen=True)
class Triage:
    pull: PullRequest
    policy: Policy
    memory: Memory | None
    """None on the first run."""
    can_write: Callable[[str], bool]
    """Asked only about those who wrote in an open thread, or wrote a command."""
    now: datetime
    has_model: bool = False
    _dialogues: dict[str, Dialogue] = field(default_factory=dict, init=False, repr=False)

    def in_thread(self, thread: Thread) -> list[Verdict]:
        """One for each request that stands in it, or else one that says why there is none."""
        people = self._by_people(thread.comments)
        if not people:
            return [Skip(thread, thread.comments[0], Reason.AUTOMATED)]
        if commanded := self._command_verdict(thread, people):
            return [commanded]
        if obstacle := self._obstacle(thread):
            return [Skip(thread, thread.comments[0], obstacle)]
        dialogue = self._dialogue(thread)
        asks = dialogue.reading.asks
        verdicts: list[Verdict] = [self._unprompted(thread, dialogue, ask) for ask in asks]
        return verdicts or [self._silence(thread, dialogue, thread.comments[0])]

    def elsewhere(self) -> list[Verdict]:
        """For the commands in the conversation, and the one refusal."""
        answered = (
            (Commit if command.verb == "commit" else Help)(None, comment)
            for comment, command in self._conversation_commands
            if command.verb != "revise"
        )
        return [*answered, *islice(self._refusals(), 1)]

    def retired_in(self, thread: Thread) -> dict[str, Ending]:
        """Our offers that the thread has since overtaken, by the id of the comment answered."""
        on_offer = {comment.id for comment in thread.comments if self._is_on_offer(comment)}
        return self._dialogue(thread).overtaken(on_offer) if on_offer else {}

    @property
    def sweeps(self) -> list[Comment]:
        """Unanswered `/nitmend` commands in the conversation, which ask about every thread."""
        return [c for c, command in self._conversation_commands if command.verb == "revise"]

    @cached_property
    def spoken(self) -> list[Comment]:
        """Every public comment by a person whom we do not ignore."""
        return self._by_people(self.pull.comments)

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """Ours, by the id of the comment that each answers."""
        return answers_in(self.pull)

    def is_writer(self, comment: Comment) -> bool:
        return self._cast.is_writer(comment)

    def left_behind(self, comment: Comment) -> bool:
        """On a first run: the review went on long after this comment."""
        return self.memory is None and self._last_activity - comment.created > _LEFT_BEHIND

    def _command_verdict(self, thread: Thread, people: list[Comment]) -> Verdict | None:
        """Only the thread's latest command counts."""
        if not any(may_hold_command(comment.body) for comment in people):
            return None
        dialogue = self._dialogue(thread)
        if not dialogue.commands:
            return None
        turn = max(dialogue.commands)
        comment, command = dialogue.comments[turn], dialogue.commands[turn]
        if self._is_answered(comment):
            return None
        if self.left_behind(comment):
            return Skip(thread, comment, Reason.BACKLOG)
        if command.verb in ("help", "commit"):
            return (Help if command.verb == "help" else Commit)(thread, comment)
        obstacle = self._obstacle(thread)
        if obstacle and not (obstacle is Reason.REMOVED_LINES and thread.anchor.removed_text):
            return Skip(thread, comment, obstacle, explain=True)
        if command.verb == "improve":
            return Attempt(thread, comment, "", commanded=True)
        for ask in dialogue.reading.asks:
            if turn in ask.turns:
                return self._attempt(thread, dialogue, ask, comment, commanded=True)
        if ending := dialogue.reading.endings.get(turn):
            return Skip(thread, comment, Reason.SETTLED, ending.value, explain=True)
        detail = "nobody with write access asks for one here. Write your own after /nitmend"
        return Skip(thread, comment, Reason.NO_WRITE_ACCESS, detail, explain=True)

    def _unprompted(self, thread: Thread, dialogue: Dialogue, ask: Ask) -> Attempt | Skip:
        asker = dialogue.asker(ask)
        if reason := self._already_decided(dialogue, ask):
            return Skip(thread, asker, reason)
        offered = [
            dialogue.comments[i] for i in ask.turns if self._is_on_offer(dialogue.comments[i])
        ]
        return self._attempt(thread, dialogue, ask, offered[-1] if offered else asker)

    def _attempt(
        self, thread: Thread, dialogue: Dialogue, ask: Ask, to: Comment, *, commanded: bool = False
    ) -> Attempt:
        context, position = dialogue.around(ask)
        backlog = not commanded and self._counts_backlog and self.now - to.created > _FRESH
        by_writer = dialogue.roles[0] == "reviewer"
        earlier = earlier_threads(self.pull, thread) if by_writer else ()
        return Attempt(thread, to, ask.comment, commanded, context, position, earlier, backlog)

    def _silence(self, thread: Thread, dialogue: Dialogue, comment: Comment) -> Skip:
        silence = dialogue.reading.silence
        if isinstance(silence, Ending):
            return Skip(thread, comment, Reason.SETTLED, silence.value)
        if any(self._is_answered(dialogue.comments[turn]) for turn in dialogue.commands):
            return Skip(thread, comment, Reason.ANSWERED)
        return Skip(thread, comment, _UNASKED_REASONS[silence or Unasked.NO_REQUEST])

    def _already_decided(self, dialogue: Dialogue, ask: Ask) -> Reason | None:
        asker = dialogue.asker(ask)
        if self._has_answer(dialogue, ask):
            return None if self._needs_second_look(dialogue, ask) else Reason.ANSWERED
        if ask.holds_suggestion:
            return Reason.HOLDS_SUGGESTION
        if self.policy.mode == "on-request" and not self.sweeps:
            return Reason.ON_REQUEST
        if self._counts_backlog and self.left_behind(asker):
            return Reason.BACKLOG
        if self.memory is None:
            return None
        outcome = self.memory.outcome(asker)
        if outcome is Reason.BACKLOG:
            return None if self.sweeps else outcome
        # Only a writer's words are worth another try, which may cost a model call.
        return outcome if all(map(self.memory.recall, dialogue.by_writers)) else None

    def _has_answer(self, dialogue: Dialogue, ask: Ask) -> bool:
        """One to a later reply counts: an earlier release may have taken that for the request."""
        others = {turn for other in dialogue.reading.asks for turn in other.turns}
        others |= {turn for turn, c in dialogue.commands.items() if c.verb in ("help", "commit")}
        later = (i for i in range(ask.turns[-1] + 1, len(dialogue.comments)) if i not in others)
        return any(self._is_answered(dialogue.comments[i]) for i in (ask.turns[-1], *later)) or any(
            self._is_on_offer(dialogue.comments[i]) for i in ask.turns
        )

    def _needs_second_look(self, dialogue: Dialogue, ask: Ask) -> bool:
        """Whether an offer's request was reworded, or has a new reply for the model to read."""
        asker, unread = dialogue.asker(ask), dialogue.reading.unread
        if ask.turns[-1] in dialogue.commands or not self._is_on_offer(asker):
            return False
        if self.answers[asker.id].marker.asked != digest(asker.body):
            return True
        if not self.has_model or unread is None or self.memory is None:
            return False
        return not self.memory.recall(dialogue.comments[unread])

    def _obstacle(self, thread: Thread) -> Reason | None:
        if not self.pull.is_open:
            return Reason.CLOSED
        if thread.resolved:
            return Reason.RESOLVED
        if self.policy.ignores_path(thread.anchor.path):
            return Reason.IGNORED_PATH
        return _POSITION_REASONS.get(thread.anchor.position)

    def _refusals(self) -> Iterator[Skip]:
        """Outsiders get one refusal between them, so that they cannot make the bot talk."""
        if any(marker.kind == "refusal" for _, marker in marked(self.pull.comments)):
            return
        if self.memory and self.memory.has_refused():
            return
        places = [(None, self.pull.conversation), *((t, t.comments) for t in self.pull.threads)]
        by_outsiders = (
            (thread, comment)
            for thread, comments in places
            for comment in self._possible_commands(comments)
            if not self._may_command(comment)
        )
        for thread, comment in islice(by_outsiders, _OUTSIDERS_READ):
            if command_in(comment.body[:_OUTSIDER_CHARACTERS]):
                yield Skip(thread, comment, Reason.REFUSED, explain=True)

    def _possible_commands(self, comments: Iterable[Comment]) -> Iterator[Comment]:
        for comment in self._by_people(comments):
            if may_hold_command(comment.body) and not (
                self._is_answered(comment) or self.left_behind(comment)
            ):
                yield comment

    def _may_command(self, comment: Comment) -> bool:
        return self._cast.is_author(comment) or self.is_writer(comment)

    def _is_answered(self, comment: Comment) -> bool:
        # The memory counts too: an answer that a maintainer has deleted must not come back.
        outcome = self.memory.outcome(comment) if self.memory else None
        passed_over = outcome in (Reason.BACKLOG, Reason.REJECTED) and may_hold_command(
            comment.body
        )
        return comment.id in self.answers or outcome is Reason.ANSWERED or passed_over

    def _is_on_offer(self, comment: Comment) -> bool:
        return comment.id in self.answers and self.answers[comment.id].is_open

    def _by_people(self, comments: Iterable[Comment]) -> list[Comment]:
        return [c for c in comments if not c.automated and self._cast.is_heard(c)]

    def _dialogue(self, thread: Thread) -> Dialogue:
        if thread.id not in self._dialogues:
            may_ask = worth_a_model if self.has_model else None
            self._dialogues[thread.id] = self._cast.dialogue(thread, may_ask)
        return self._dialogues[thread.id]

    @property
    def _counts_backlog(self) -> bool:
        return self.memory is None and not self.sweeps

    @cached_property
    def _cast(self) -> Cast:
        return Cast(self.pull, self.policy, self.can_write)

    @cached_property
    def _conversation_commands(self) -> list[tuple[Comment, Command]]:
        allowed = filter(self._may_command, self._possible_commands(self.pull.conversation))
        return [(comment, command) for comment in allowed if (command := command_in(comment.body))]

    @cached_property
    def _last_activity(self) -> datetime:
        return max(comment.created for comment in self.spoken)
