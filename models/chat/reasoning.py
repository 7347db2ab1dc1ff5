"""Parting an answer from the reasoning that some servers leave in front of it."""

import re
from collections.abc import Sequence

from models.chat.protocol import Message

_NAMES = "think|thinking|thought|reasoning"
OPENING = re.compile(rf"\s*[<\[◁](?:{_NAMES})[>\]▷]", re.IGNORECASE)
_CLOSING = re.compile(rf"[<\[◁]/(?:{_NAMES})[>\]▷]", re.IGNORECASE)


def without_reasoning(text: str, asked: Sequence[Message]) -> str:
    """The opening tag may be absent, because some chat templates put it in the prompt."""
    closings = list(_CLOSING.finditer(text))
    if any(_CLOSING.search(message.content) for message in asked):
        # The code under review holds such a tag, so the answer may quote it.
        closings = [tag for tag in closings if _stands_alone(tag)][:1]
    if closings:
        return text[closings[-1].end() :].lstrip("\r\n")
    return "" if OPENING.match(text) else text


def _stands_alone(tag: re.Match[str]) -> bool:
    before, after = tag.string[: tag.start()], tag.string[tag.end() :]
    return after.startswith(("\n", "\r\n")) and before.count("```") % 2 == 0
