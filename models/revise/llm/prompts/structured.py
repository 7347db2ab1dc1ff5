"""The prompt for today's models, which answer with a verdict, edits and a confidence in JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from models.chat.protocol import Message
from models.revise.code.endings import normalised
from models.revise.comment.ditto import latest_requests, may_lean_on_another
from models.revise.history import Example
from models.revise.line_edits import edits_between
from models.revise.lines import split_lines
from models.revise.llm.context.choice import excerpts_for
from models.revise.llm.prompts.template import MAX_COMMENT_CHARACTERS, fenced, persona_messages
from models.revise.request import Precedent, Request, Turn

_MAX_TURNS = 8
_MAX_PRECEDENT_CHARACTERS = 200
_MAX_TURN_CHARACTERS = 1200
_MAX_EXAMPLE_CHARACTERS = 1200
_ANSWER_TOKENS = 1024
_SPEAKERS = {
    "reviewer": "A reviewer",
    "author": "The author",
    "outsider": "Someone without write access",
    "bot": "A bot",
}
_NO_COMMENT = (
    "There is no comment. You are asked for the one most useful small improvement to {lines}, "
    "if there is any."
)
REMINDER = "Answer with the JSON object. Its verdict is edit, no_change or needs_author."


@cache
def instructions() -> str:
    return Path(__file__).with_name("json.txt").read_text("utf-8").strip()


@dataclass(frozen=True)
class StructuredQuestion:
    messages: list[Message]
    max_tokens: int


def ask(
    request: Request, examples: Sequence[Example] = (), persona: jinja2.Template | None = None
) -> StructuredQuestion:
    """The part that never changes comes first, so that a provider can cache it."""
    thread = "\n".join(_thread(request))
    said = [request.comment[:MAX_COMMENT_CHARACTERS]]
    said += [turn.body[:_MAX_TURN_CHARACTERS] for turn in request.thread[-_MAX_TURNS:]]
    own, *others = excerpts_for(request, "\n".join(said))
    shots = [shot for shot in map(_example, examples) if len(shot) <= _MAX_EXAMPLE_CHARACTERS]
    sections = [
        *(["\n".join(["# Past comments, and the edits that followed", *shots])] if shots else []),
        *(f"# Also in this change: {_json(other.path)}\n{other}" for other in others),
        f"# The commented file: {_json(own.path)}\n{own}",
        f"# The thread\n{thread}",
        REMINDER,
    ]
    system = [instructions(), *(each.content for each in persona_messages(persona, request.path))]
    messages = [Message("system", "\n\n".join(system)), Message("user", "\n\n".join(sections))]
    # An answer may hold the commented lines twice, at about three characters a token.
    commented = sum(len(own.lines[index]) for index in own.commented)
    return StructuredQuestion(messages, _ANSWER_TOKENS + commented)


def _thread(request: Request) -> Iterator[str]:
    first, last = request.start_line, request.end_line
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    if may_lean_on_another(request.comment[:MAX_COMMENT_CHARACTERS]):
        yield from map(_precedent, latest_requests(request))
    # The newest turns say what is asked now, so the oldest are the ones left out.
    skipped = max(0, len(request.thread) - _MAX_TURNS)
    yield from map(_turn, request.thread[skipped : request.position])
    if request.comment.strip():
        yield f"The comment to act on, about {lines}:"
        yield _quoted(request.comment, MAX_COMMENT_CHARACTERS)
    else:
        yield _NO_COMMENT.format(lines=lines)
    yield from map(_turn, request.thread[max(skipped, request.position) :])


def _precedent(earlier: Precedent) -> str:
    where = f"line {earlier.line} of {_json(earlier.path)}"
    code = f", {_json(earlier.commented.strip()[:_MAX_PRECEDENT_CHARACTERS])}" * bool(
        earlier.commented
    )
    said = _quoted(earlier.comment, 2 * _MAX_PRECEDENT_CHARACTERS)
    return f"Earlier, on {where}{code}, this reviewer wrote:\n{said}"


def _turn(turn: Turn) -> str:
    return f"{_SPEAKERS[turn.by]} wrote:\n{_quoted(turn.body, _MAX_TURN_CHARACTERS)}"


def _quoted(text: str, limit: int) -> str:
    """In a fence that the text cannot close."""
    text = text.replace("\r\n", "\n").strip()
    return fenced([text if len(text) <= limit else f"{text[:limit]}⋯"])


def _example(example: Example) -> str:
    old, new = (split_lines(normalised(t)) for t in (example.request.source, example.revised))
    edits = []
    for edit in edits_between(old, new):
        anchor = "" if edit.old or edit.span.first == 1 else old[edit.span.first - 2]
        edits.append({"old": anchor + "".join(edit.old), "new": anchor + "".join(edit.new)})
    return f"{_json(example.request.comment)} led to {_json(edits)}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
