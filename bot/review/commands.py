"""The `/nitmend` command in a comment."""

import re
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

_COMMAND = re.compile(r" {0,3}/nitmend(?:[:,]|(?=\s|$))", re.IGNORECASE)
_NO_INSTRUCTION = re.compile(
    r"(?:\W|\b(?:please|pls|fix|do|apply|implement|suggest|review|go|ahead|try|again|retry"
    r"|this|that|it|thanks)\b)*+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Command:
    verb: Literal["revise", "improve", "help"]
    instruction: str = ""


def command_in(body: str) -> Command | None:
    """A command starts a line of the writer's own prose: not a quote, not code."""
    if "/nitmend" not in body.lower():
        return None
    lines = re.split(r"\r\n|\r|\n", body)
    for token in MarkdownIt().parse(body):
        if token.type != "paragraph_open" or token.level or not token.map:
            continue
        for index in range(*token.map):
            if match := _COMMAND.match(lines[index]):
                lines[index] = lines[index][match.end() :].strip()
                return _interpret(lines[index], "\n".join(lines).strip())
    return None


def _interpret(arguments: str, instruction: str) -> Command:
    word = arguments.lower().rstrip(".!?")
    if word == "help":
        return Command("help")
    if word == "improve":
        return Command("improve")
    return Command("revise", "" if _NO_INSTRUCTION.fullmatch(instruction) else instruction)
