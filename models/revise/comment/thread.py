"""What a thread asks for now, given all that was said in it. Pure."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from models.revise.comment.reader import asks_for_change, holds_suggestion
from models.revise.comment.thread_replies import Reply
from models.revise.comment.thread_wording import (
    alternative_in,
    names_other_text,
    offered_in,
    proposal_in,
    with_alternative,
)
from models.revise.request import Turn


class Ending(Enum):
    """Why a request no longer stands."""

    WITHDRAWN = "a reviewer withdrew the request"
    REFUSED = "the author declined the request"
    DONE = "a reply says that it is done"
    COUNTERED = "the author proposed something else"
    DISPUTED = "a later reply puts the request in doubt"
    REPLACED = "a later reply asks for something else"


class Unasked(Enum):
    """Why a thread has never held a request."""

    NO_REQUEST = auto()
    FOR_ANOTHER_BOT = auto()
    UNENDORSED = auto()
    """No writer has backed what a bot, an outsider or the author wrote."""


@dataclass(frozen=True)
class Ask:
    """A request that stands. The numbers count the thread's turns from 0."""

    comment: str
    """Self-contained: it can be acted on without the rest of the thread."""
    origin: int
    """The turn that first put it into words."""
    turns: tuple[int, ...]
    """The turn that made it stand, then each that asked for it again."""

    @property
    def holds_suggestion(self) -> bool:
        return holds_suggestion(self.comment)


@dataclass(frozen=True)
class Reading:
    asks: tuple[Ask, ...]
    """Oldest first. There are several where a later reply adds a request."""
    silence: Ending | Unasked | None
    """Why there are none."""
    endings: Mapping[int, Ending]
    """The turns whose request, if they made one, has been ended."""
    trusted: tuple[int, ...]
    """The turns that may enter a prompt."""
    proposed: int | None = None
    """The author's proposal that no reviewer has answered."""
    unread: int | None = None
    """A writer's latest reply, if it may bear on the request in a way that only a model sees."""


def read_thread(
    turns: Sequence[Turn],
    *,
    commands: Mapping[int, str] | None = None,
    bots: Collection[str] = (),
    may_ask: Callable[[str], bool] | None = None,
) -> Reading:
    """Outsiders' and bots' text is not read until a writer answers it.

    `commands` are the turns that ask Nitmend for its best attempt, with their instruction or "".
    `bots` are accounts known to be bots. `may_ask` is the laxer test of a request that suits a
    language model, which can itself tell that a comment asks for nothing.
    """
    reader = _Reader(turns, bots, may_ask)
    for index, turn in enumerate(turns):
        if turn.by in ("outsider", "bot"):
            reader.hear_stranger(index)
        elif commands and index in commands:
            reader.hear_command(index, commands[index])
        elif turn.body.strip():
            reader.hear(index)
    return reader.reading()


class _Mood(Enum):
    """What the last speaker said of the request, where that was not a reviewer."""

    ACCEPTS = auto()
    ASKS = auto()
    ARGUES = auto()


@dataclass
class _Reader:
    turns: Sequence[Turn]
    bots: Collection[str]
    may_ask: Callable[[str], bool] | None
    asks: list[Ask] = field(default_factory=list)
    ended: list[Ask] = field(default_factory=list)
    endings: dict[int, Ending] = field(default_factory=dict)
    silence: Ending | Unasked = Unasked.UNENDORSED
    trusted: set[int] = field(default_factory=set)
    topic: str = ""
    """What a bare alternative would amend: the latest request, or else the opening comment."""
    proposal: Ask | None = None
    finding: int | None = None
    """The opening comment, while it lacks a writer's backing."""
    stranger: int | None = None
    """The turn just before, if it is an outsider's or a bot's reply."""
    mood: _Mood | None = None
    unread: int | None = None

    def reading(self) -> Reading:
        standing = {turn for ask in self.asks for turn in ask.turns}
        return Reading(
            asks=tuple(self.asks),
            silence=None if self.asks else self.silence,
            endings={turn: why for turn, why in self.endings.items() if turn not in standing},
            trusted=tuple(sorted(self.trusted)),
            proposed=self.proposal.origin if self.proposal else None,
            unread=self.unread,
        )

    def hear_stranger(self, index: int) -> None:
        if index == 0:
            self.finding = index
        elif self.finding is None:
            self.stranger = index

    def hear(self, index: int) -> None:
        reply = Reply(self.turns[index].body)
        if reply.is_for_another_bot(self.bots):
            if not isinstance(self.silence, Ending):
                self.silence = Unasked.FOR_ANOTHER_BOT
            return
        self.trusted.add(index)
        if self.turns[index].by == "author":
            self._hear_author(index, reply)
        else:
            self._hear_reviewer(index, reply)
            self.mood = self.proposal = None
        self.stranger = None
        self.topic = self.topic or reply.body

    def hear_command(self, index: int, instruction: str) -> None:
        by_writer = self.turns[index].by == "reviewer"
        if instruction:
            self._request(index, Reply(instruction))
        elif self.proposal:
            self._adopt(self.proposal, index)
        elif self.asks or self.ended:
            self._ask_again(index)
        elif self.finding is not None and (by_writer or self.finding in self.trusted):
            self._endorse(self.finding, index)
        elif said := [i for i in sorted(self.trusted) if self.turns[i].by == "reviewer"]:
            self._open(Ask(self.turns[said[0]].body, said[0], (index,)))
        elif self.finding is None:
            self._open(Ask("", index, (index,)))
        self.mood = self.proposal = self.stranger = self.unread = None

    def _hear_author(self, index: int, reply: Reply) -> None:
        suggests = holds_suggestion(reply.body)
        proposed = reply.body if suggests else proposal_in(reply, self.topic)
        if index == 0:
            self.finding = index
        elif reply.says_done and not suggests:
            self.proposal = None
            self._end(index, Ending.DONE)
        elif reply.keeps or (reply.objects and not proposed):
            self.proposal, self.mood = None, _Mood.ARGUES
            self._end(index, Ending.REFUSED)
            return
        if proposed and not reply.says_done:
            self.proposal = Ask(proposed, index, ())
            if suggests or (self._differs(proposed) and not reply.adds):
                self._end(index, Ending.COUNTERED)
        elif not (self.may_ask or reply.adds) and names_other_text(reply, self.topic):
            self._end(index, Ending.COUNTERED)
        if reply.says_done or reply.accepts or self.mood is _Mood.ACCEPTS:
            self.mood = _Mood.ACCEPTS
        else:
            self.mood = _Mood.ASKS if reply.only_asks or index == 0 else _Mood.ARGUES

    def _hear_reviewer(self, index: int, reply: Reply) -> None:
        self.unread = None
        if self.silence is Unasked.UNENDORSED and self.finding is None:
            self.silence = Unasked.NO_REQUEST
        if reply.is_cancelled and not (self.asks and (reply.retracts or reply.keeps)):
            return
        if not self.topic and self.finding is None:
            if holds_suggestion(reply.body) or (self.may_ask or asks_for_change)(reply.body):
                self._open(Ask(reply.body, index, (index,)))
            return
        if self.stranger is not None and reply.assents:
            self._second(self.stranger)
        if holds_suggestion(reply.body) or alternative_in(reply, self.topic):
            self._request(index, reply)
        elif self._withdraws(reply):
            self._end(index, Ending.WITHDRAWN)
        elif reply.says_done and not (reply.has_reservation or reply.insists or reply.adds):
            self._end(index, Ending.DONE)
        elif self.proposal and (reply.assents or reply.insists) and not reply.changes_mind:
            self._adopt(self.proposal, index)
        elif self.finding is not None and self._backs(reply):
            self._endorse(self.finding, index, only_a_request=True)
        elif reply.insists and (self.asks or self.ended) and not self._differs(reply.text):
            if not self.asks:
                self._ask_again(index)
        elif reply.orders and asks_for_change(reply.body):
            self._request(index, reply)
        elif self.mood is _Mood.ARGUES and (reply.assents or reply.thanks):
            self._end(index, Ending.WITHDRAWN)
        elif not (reply.assents or reply.thanks):
            self._hear_unclear(index, reply)

    def _hear_unclear(self, index: int, reply: Reply) -> None:
        if self.asks and self._puts_in_doubt(reply):
            self._end(index, Ending.DISPUTED)
        elif self.asks:
            self.unread = index
        elif asks_for_change(reply.body) if self.may_ask else self._may_open(reply):
            self._open(Ask(reply.body, index, (index,)))

    def _may_open(self, reply: Reply) -> bool:
        """With no model, only a plain request reopens what was ended."""
        return not isinstance(self.silence, Ending) and asks_for_change(reply.body)

    def _withdraws(self, reply: Reply) -> bool:
        if reply.keeps:
            return not reply.insists
        if reply.retracts:
            return not (reply.insists or (reply.orders and offered_in(reply.text)))
        if reply.acknowledges and (
            self.mood is _Mood.ARGUES or (self.mood is _Mood.ASKS and not self.proposal)
        ):
            return not (reply.insists or reply.orders or self._has_countered)
        if reply.closes:
            return not (reply.insists or reply.orders or self.proposal)
        # After the author has spoken, a reviewer's "no" is said to the author.
        return self.mood is None and reply.objects and not (reply.orders or reply.insists)

    @property
    def _has_countered(self) -> bool:
        return self.proposal is not None and not self.asks

    def _puts_in_doubt(self, reply: Reply) -> bool:
        """With no model to read the reply, an offer that may be unwanted is better withheld."""
        if self.may_ask or not reply.words:
            return False
        if reply.retracts or names_other_text(reply, self.topic):
            return True
        if self.mood is _Mood.ARGUES:
            return not reply.rebuts
        return self.mood is None and reply.doubts

    def _backs(self, reply: Reply) -> bool:
        return reply.insists or (
            reply.assents and self.mood is not _Mood.ARGUES and not offered_in(reply.text)
        )

    def _second(self, stranger: int) -> None:
        """A writer agrees with an outsider's or a bot's reply, which now counts."""
        reply = Reply(self.turns[stranger].body)
        self.trusted.add(stranger)
        if holds_suggestion(reply.body):
            self.proposal = Ask(reply.body, stranger, ())
        elif reply.keeps or reply.objects:
            self.mood = _Mood.ARGUES
        elif proposed := proposal_in(reply, self.topic) or (reply.orders and reply.text):
            self.proposal = Ask(proposed, stranger, ())

    def _request(self, index: int, reply: Reply) -> None:
        comment = reply.body
        alternative = alternative_in(reply, self.topic)
        if alternative and self.topic and not holds_suggestion(comment):
            comment = with_alternative(self.topic, alternative, reply)
        names_text = holds_suggestion(comment) or offered_in(comment)
        moves_on = reply.changes_mind or (self.mood is _Mood.ARGUES and not names_text)
        if not reply.adds and (moves_on or (names_text and self._differs(comment))):
            self._end(index, Ending.REPLACED)
        self._open(Ask(comment, index, (index,)))

    def _adopt(self, proposal: Ask, index: int) -> None:
        if not self.asks or holds_suggestion(proposal.comment) or self._differs(proposal.comment):
            if not Reply(self.turns[proposal.origin].body).adds:
                self._end(index, Ending.REPLACED)
            self._open(replace(proposal, turns=(index,)))
        else:
            self._ask_again(index)

    def _endorse(self, finding: int, index: int, *, only_a_request: bool = False) -> None:
        body = self.turns[finding].body
        self.trusted.add(finding)
        asks = self.may_ask or asks_for_change
        if not only_a_request or holds_suggestion(body) or asks(body):
            self._open(Ask(body, finding, (index,)))
        else:
            self.silence = Unasked.NO_REQUEST

    def _ask_again(self, index: int) -> None:
        self.asks = self.asks or self.ended
        self.asks[-1] = replace(self.asks[-1], turns=(*self.asks[-1].turns, index))

    def _open(self, ask: Ask) -> None:
        self.asks.append(ask)
        self.topic, self.finding = ask.comment, None

    def _end(self, index: int, why: Ending) -> None:
        for turn in (*range(len(self.endings), index), *(t for a in self.asks for t in a.turns)):
            self.endings[turn] = why
        if self.asks:
            self.asks, self.ended, self.silence = [], self.asks, why

    def _differs(self, comment: str) -> bool:
        """Whether it puts forward other text than the latest request does."""
        if holds_suggestion(comment):
            return True
        return (offered := offered_in(comment)) is not None and offered != offered_in(self.topic)
