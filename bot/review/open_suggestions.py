"""Every suggestion that stands on a pull request: ours, and people's own blocks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from bot.apply.checkout import Unusable, check_path
from bot.apply.reading import Block, Hunk, blocks_in, hunks_in, is_made, located
from bot.apply.suggestions import LeftOut, OpenSuggestion, Splice, bare_lines
from bot.forges.facts import Account, Anchor, Comment, Position, PullRequest, Thread
from bot.forges.protocol import Forge, Reactions
from bot.review import render
from bot.review.dialogue import Cast, Dialogue
from bot.review.files import Files
from bot.review.markers import marker_of, starts_with_marker
from bot.review.offers import Answer, Posted, answers_in
from bot.review.tracking import state_of
from bot.review.triage import worth_a_model
from bot.settings import Policy
from models.revise.comment.reader import holds_suggestion
from models.revise.comment.thread_replies import Reply
from models.revise.lines import Span

_CHANGED = "those lines have changed since it was written"


@dataclass
class Gathered:
    taken: list[OpenSuggestion] = field(default_factory=list)
    """Ours, writers', the author's, and those that a writer has endorsed."""
    unendorsed: list[OpenSuggestion] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    head: dict[str, str] = field(default_factory=dict)
    """The files that they change."""


def open_suggestions(forge: Forge, pull: PullRequest, policy: Policy) -> Gathered:
    gatherer = _Gatherer(forge, pull, Files(forge), Cast(pull, policy, cache(forge.can_write)))
    gatherer.gather()
    return gatherer.found


def seen_by_a_person(forge: Forge, pull: PullRequest, trusted: Collection[str]) -> PullRequest:
    """Under a person's token, their own comments are no bot's, and ours may look a person's."""
    is_member = cache(forge.is_member)

    def corrected(comment: Comment) -> Comment:
        if not starts_with_marker(comment.body):
            return replace(comment, automated=False) if comment.own else comment
        author = comment.author or ""
        if marker_of(comment) or author.lower() in trusted or (author and is_member(author)):
            return replace(comment, automated=True, account=Account.OWN)
        return comment

    threads = (replace(t, comments=tuple(map(corrected, t.comments))) for t in pull.threads)
    return replace(pull, threads=tuple(threads))


@dataclass(frozen=True)
class _Gatherer:
    forge: Forge
    pull: PullRequest
    files: Files
    cast: Cast
    found: Gathered = field(default_factory=Gathered)

    def gather(self) -> None:
        answers = answers_in(self.pull)
        for thread in self.pull.threads:
            ours = [c for c in thread.comments if c.id in answers and answers[c.id].is_open]
            if thread.resolved or not (ours or any(map(_holds_own_block, thread.comments))):
                continue
            # Read as for a model: a reply that is merely unclear takes no suggestion away.
            dialogue = self.cast.dialogue(thread, worth_a_model)
            overtaken = dialogue.overtaken({comment.id for comment in ours})
            for comment in ours:
                if comment.id not in overtaken:
                    self._add_answer(thread, answers[comment.id])
            for turn, comment in enumerate(dialogue.comments):
                if _holds_own_block(comment) and _stands(dialogue, turn):
                    self._add_blocks(thread, comment, endorsed=_is_endorsed(dialogue, turn))

    def _add_answer(self, thread: Thread, answer: Answer) -> None:
        first = answer.parts[0].comment
        # Further down in a comment, a marker may be another bot's quotation of an outsider.
        if any(
            not starts_with_marker(p.comment.body) or self._is_rejected(p) for p in answer.parts
        ):
            return
        title = render.description_in(first.body)
        written = max(part.comment.edited or part.comment.created for part in answer.parts)
        suggestion = _suggestion(thread.anchor, first, "Nitmend", title)
        self._add(
            replace(suggestion, written=written),
            (splice for part in answer.parts for splice in self._splices_of(part)),
            self.found.taken,
        )

    def _is_rejected(self, part: Posted) -> bool:
        """By a thumbs-down that no run has seen yet."""
        if part.comment.downvotes == 0 or not isinstance(self.forge, Reactions):
            return False
        accounts = self.forge.thumbs_down(part.comment)
        return any(name == self.pull.author or self.cast.can_write(name) for name in accounts)

    def _add_blocks(self, thread: Thread, comment: Comment, *, endorsed: bool) -> None:
        if comment.stale_suggestion or thread.anchor.position is Position.OUTDATED:
            return
        title = Reply(comment.body).words or "a suggestion"
        suggestion = _suggestion(thread.anchor, comment, comment.author or "ghost", title)
        for block in blocks_in(comment.body):
            self._add(
                suggestion,
                map(partial(self._splice, thread.anchor), [block]),
                self.found.taken if endorsed else self.found.unendorsed,
            )

    def _add(
        self,
        suggestion: OpenSuggestion,
        splices: Iterator[Splice],
        into: list[OpenSuggestion],
    ) -> None:
        """`splices` raises `Unusable` at the first that does not fit the head."""
        try:
            needed = tuple(s for s in splices if not is_made(s, self._head_lines(s.path)))
        except Unusable as error:
            self.found.left_out.append(LeftOut(suggestion, str(error)))
        else:
            into += [replace(suggestion, splices=needed)] if needed else []

    def _splices_of(self, part: Posted) -> Iterator[Splice]:
        offer, thread = part.marker.offer, part.thread
        if offer is None or thread is None or offer.state == "applied":
            return
        paths = [trace.path or thread.anchor.path for trace in offer.traces]
        states = {state_of(t, self._head(p)) for t, p in zip(offer.traces, paths, strict=True)}
        if states == {"applied"}:
            return
        if "outdated" in states:
            raise Unusable(_CHANGED)
        if offer.one_click and (blocks := blocks_in(part.comment.body)):
            yield self._splice(thread.anchor, blocks[0])
        elif hunks := hunks_in(part.comment.body, thread.anchor.path):
            yield from filter(None, map(self._located, hunks))
        else:
            raise Unusable("its comment has been edited, and no longer holds the change")

    def _splice(self, anchor: Anchor, block: Block) -> Splice:
        if anchor.span is None:
            outdated = anchor.position is Position.OUTDATED
            raise Unusable(_CHANGED if outdated else "it is not on lines of the new version")
        head = self._head_lines(anchor.path)
        span = block.span(anchor.span, self.forge.reach)
        lines = tuple(line.removeprefix("\ufeff") for line in block.lines)
        then = bare_lines(self.files.text(anchor.path, anchor.commit) or "")
        if anchor.span.last > len(then):
            raise Unusable(_CHANGED)
        span = Span(span.first, min(span.last, len(then)))
        hunk = Hunk(anchor.path, span.first, span.of(then), list(lines))
        if then == head:
            return Splice(anchor.path, span, lines)
        if splice := located(hunk, head):
            return splice
        raise Unusable(_CHANGED)

    def _located(self, hunk: Hunk) -> Splice | None:
        """None where the head has this hunk already."""
        head = self._head_lines(hunk.path)
        made = located(Hunk(hunk.path, hunk.line, hunk.new, hunk.new), head)
        splice = located(hunk, head)
        if (
            made
            and len(made.span) == len(hunk.new)
            and (not splice or len(splice.span) < len(hunk.old))
        ):
            return None
        if splice is None:
            raise Unusable(_CHANGED)
        return splice

    def _head_lines(self, path: str) -> list[str]:
        return bare_lines(self._head(path))

    def _head(self, path: str) -> str:
        check_path(path)
        text = self.files.text(path, self.pull.head)
        if text is None:
            raise Unusable(f"on the branch, {path} is missing, too large or not UTF-8 text")
        self.found.head[path] = text
        return text


def _suggestion(anchor: Anchor, comment: Comment, by: str, title: str) -> OpenSuggestion:
    line = anchor.span.last if anchor.span else 0
    written = comment.edited or comment.created
    return OpenSuggestion(comment.url, anchor.path, line, by, title, written)


def _holds_own_block(comment: Comment) -> bool:
    return holds_suggestion(comment.body) and not marker_of(comment)


def _stands(dialogue: Dialogue, turn: int) -> bool:
    reading = dialogue.reading
    asked = any(ask.origin == turn for ask in reading.asks)
    return asked or turn == reading.proposed or turn not in reading.endings


def _is_endorsed(dialogue: Dialogue, turn: int) -> bool:
    """An outsider's or a bot's block must be as it was when a writer agreed to it."""
    if dialogue.roles[turn] in ("reviewer", "author"):
        return True
    edited = dialogue.comments[turn].edited
    return any(
        ask.origin == turn and (edited is None or edited <= dialogue.comments[ask.turns[0]].created)
        for ask in dialogue.reading.asks
    )
