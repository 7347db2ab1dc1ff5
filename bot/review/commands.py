"""The `/nitmend` command in a comment."""

import re
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

_COMMAND = re.compile(r"^ {0,3}/nitmend(?:[:,]|(?=\s|$))", re.IGNORECASE | re.MULTILINE | re.ASCII)
_NO_INSTRUCTION = re.compile(
    r"(?:\W|\b(?:please|pls|fix|do|apply|implement|suggest|review|go|ahead|try|again|retry"
    r"|this|that|it|thanks)\b)*+",
    re.IGNORECASE,
)
_COMMIT = re.compile(
    r"(?:please )?commit(?:,? (?:all|everything|these|them|(?:the )?suggestions|now|please|pls"
    r"|thanks))*"
)


@dataclass(frozen=True)
class Command:
    verb: Literal["revise", "improve", "help", "commit"]
    instruction: str = ""


def may_hold_command(body: str) -> bool:
    """True of every comment that holds one, and quick on any text."""
    return _COMMAND.search(body.replace("\r", "\n")) is not None


def command_in(body: str) -> Command | None:
    """A command starts a line of the writer's own prose: not a quote, not code."""
    if not may_hold_command(body):
        return None
    lines = re.split(r"\r\n|\r|\n", body)
    # Only the blocks matter, and inline Markdown is what is slow to parse.
    for token in MarkdownIt().disable("inline").parse(body):
        if token.type != "paragraph_open" or token.level or not token.map:
            continue
        for index in range(*token.map):
            if match := _COMMAND.match(lines[index]):
                lines[index] = lines[index][match.end() :].strip()
                return _interpret(lines[index], "\n".join(lines).strip())
    return None


def _interpret(arguments: str, instruction: str) -> Command:
    words = " ".join(arguments.lower().split())
    if words.rstrip(".!?") == "help":
        return Command("help")
    if words.rstrip(".!?") == "improve":
        return Command("improve")
    if _COMMIT.fullmatch(words.rstrip(".!")):
        return Command("commit")
    return Command("revise", "" if _NO_INSTRUCTION.fullmatch(instruction) else instruction)
