"""The text of everything that Nitmend posts. Pure."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from bot.review.markers import State
from bot.review.placement import Block, Change
from models.revise.lines import Span, split_lines, without_ending
from models.tone.verdict import Sentiment

MAX_BODY = 65_536
"""GitHub's limit. GitLab's is higher."""

HELP = """\
Write one of these at the start of a line:

| Command | Where | What Nitmend does |
|---|---|---|
| `/nitmend` | in a thread | Its best attempt at what the thread asks for. |
| `/nitmend rename n to count` | in a thread | Its best attempt at your instruction. |
| `/nitmend improve` | in a thread | A revision of its own. This needs a language model. |
| `/nitmend` | in the conversation | Looks at every open thread, old ones too. |"""

REMINDER = (
    "A gentle note for everyone here: reviews go best when they stay on the code. "
    "This is an automatic message, and it may have misread the tone."
)

_SUGGESTION_FENCE = re.compile(r"^(`{3,})suggestion.*$", re.MULTILINE)


def plain(text: str) -> str:
    """Untrusted text as one line of Markdown that cannot mention, link, or be HTML or a command."""
    line = " ".join(text.split())
    escaped = re.sub(r"[\\`*_\[\]<>&|~$!#]|^[/+=-]", r"\\\g<0>", line)
    # An escape does not stop a mention; a zero-width space does.
    return re.sub(r"[@#]|:(?=//)", "\\g<0>\u200b", escaped)


def fenced(lines: Iterable[str], info: str = "") -> str:
    code = "".join(f"{line}\n" for line in lines)
    longest = max(map(len, re.findall(r"`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{info}\n{code}{fence}"


def survives_markdown(text: str) -> bool:
    """Markdown ends a line at a lone carriage return, and replaces NUL."""
    return len(text) <= MAX_BODY and "\r" not in text and "\0" not in text


def suggestion(block: Block, commented: Span, reach: int) -> str:
    above, below = commented.last - block.span.first, block.span.last - commented.last
    return fenced(block.lines, f"suggestion:-{above}+{below}" if reach else "suggestion")


def linked_suggestion(block: Block, request_url: str) -> str:
    return f"For [this comment]({request_url}):\n\n{fenced(block.lines, 'suggestion')}"


def diff_lines(change: Change) -> list[str]:
    lines = difflib.unified_diff(split_lines(change.source), split_lines(change.revised), n=2)
    return [without_ending(line) for line in lines][2:]


def collapsed_diff(change: Change) -> str:
    title = "Suggested change (it cannot be applied with one click from here)"
    return _collapsed(title, fenced(diff_lines(change), "diff"))


def signed(text: str, description: str, confidence: float) -> str:
    percent = min(round(confidence * 100), 99)
    return f"{text}\n\n<sub>Nitmend: {plain(description)} ({percent}% confidence)</sub>"


def retired(text: str, state: State) -> str:
    """A suggestion that is applied or outdated, folded away and no longer one to click."""
    title = "Applied" if state == "applied" else "Outdated: these lines have changed"
    return _collapsed(title, _SUGGESTION_FENCE.sub(r"\1", text, count=1))


def explanation(reason: str) -> str:
    return f"No suggestion: {plain(reason).rstrip('.')}."


def sweep_result(offered: int, threads: int) -> str:
    return f"Looked at {_count(threads, 'open thread')}: {_count(offered, 'new suggestion')}."


def summary(sentiments: Mapping[Sentiment, int], offers: Counter[State], *, show: bool) -> str:
    if not show:
        return "<sub>Nitmend keeps its notes on this review in this comment.</sub>"
    tone = ", ".join(f"{sentiments[name]} {name}" for name in ("positive", "neutral", "negative"))
    suggestions = f"{offers.total()} offered, {offers['applied']} applied"
    if offers["outdated"]:
        suggestions += f", {offers['outdated']} outdated"
    return (
        f"**Nitmend**\n\n- Comments: {tone}\n- Suggestions: {suggestions}\n\n"
        "<sub>Write `/nitmend` in a thread to ask for a suggestion. "
        "Negative does not mean unkind.</sub>"
    )


def _collapsed(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
