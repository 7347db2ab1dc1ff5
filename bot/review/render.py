"""The text of everything that Nitmend posts. Pure."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bot.review.change import Change, Difference
from bot.review.markers import State
from bot.review.placement import Block, Place
from models.revise.lines import Span, without_ending

MAX_BODY = 65_536
"""GitHub's limit. GitLab's is higher."""

HELP = """\
Write one of these at the start of a line:

| Command | Where | What Nitmend does |
|---|---|---|
| `/nitmend` | in a thread | Its best attempt at what the thread asks for. |
| `/nitmend rename n to count` | in a thread | Its best attempt at your instruction. |
| `/nitmend improve` | in a thread | A revision of its own. This needs a language model. |
| `/nitmend` | in the conversation | Looks at every open thread, old ones too. |
| `/nitmend commit` | anywhere | Commits every open suggestion. For the author, where allowed. |"""

REMINDER = (
    "A gentle note for everyone here: reviews go best when they stay on the code. "
    "This is an automatic message, and it may have misread the tone."
)

_FOLDED_TITLES: dict[State, str] = {
    "applied": "Applied",
    "outdated": "Outdated: these lines have changed",
    "withdrawn": "Withdrawn",
    "downvoted": "Withdrawn after a thumbs-down",
}
_CONTEXT = 2
_MAX_PHRASE = 300
_ROOM_TO_FOLD = 300
_FIRST_FENCE = re.compile(r"^(`{3,})(suggestion|folded)?", re.MULTILINE)
_FOLD = re.compile(r"<details><summary>[^\n]*</summary>\s*(.*)</details>\s*", re.DOTALL)
_NAME = re.compile(r"(?<![^\s(])`([\w.:()-]{1,80})`(?!`)")
_SIGNATURE = re.compile(r"^<sub>Nitmend: (.*) \(\d+% confidence\)</sub>", re.MULTILINE)


def plain(text: str) -> str:
    """Untrusted text as one line of Markdown that cannot mention, link, or be HTML or a command."""
    line = " ".join(text.replace("\0", " ").split())
    escaped = re.sub(r"[\\`*_\[\]<>&|~$!#]|^[/+=-]", r"\\\g<0>", line)
    # An escape does not stop a mention or a bare address; a zero-width space does.
    return re.sub(r"(?i)[@#]|:(?=//)|www(?=\.)|gh(?=-\d)", "\\g<0>\u200b", escaped)


def phrase(text: str, longest: int = _MAX_PHRASE) -> str:
    """As `plain`, but cut short, and a name in backticks stays code."""
    line = " ".join(text.split())
    line = line if len(line) <= longest else line[: longest - 3] + "..."
    pieces = _NAME.split(line)
    pieces[1::2] = [f"`{name}`" for name in pieces[1::2]]
    pieces[::2] = [re.sub(r"\S(?:.*\S)?", lambda m: plain(m[0]), prose) for prose in pieces[::2]]
    return "".join(pieces)


def fenced(lines: Iterable[str], info: str = "") -> str:
    code = "".join(f"{line}\n" for line in lines)
    longest = max(map(len, re.findall(r"`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{info}\n{code}{fence}"


def survives_markdown(text: str) -> bool:
    """Markdown ends a line at a lone carriage return, and replaces NUL."""
    return len(text) <= MAX_BODY - _ROOM_TO_FOLD and "\r" not in text and "\0" not in text


def suggestion(block: Block, commented: Span, reach: int) -> str:
    above, below = commented.last - block.span.first, block.span.last - commented.last
    return fenced(block.lines, f"suggestion:-{above}+{below}" if reach else "suggestion")


def linked_suggestion(block: Block, request_url: str) -> str:
    return f"For [this comment]({request_url}):\n\n{fenced(block.lines, 'suggestion')}"


def one_of_several(text: str, others: Sequence[Place]) -> str:
    named = ", ".join(location(place.change.path, place.block.span) for place in others)
    return (
        f"{text}\n\nThis is one of {len(others) + 1} parts of one edit. It also needs: {named}. "
        "Apply all or none; `nitmend apply` takes them together."
    )


def location(path: str, span: Span | None) -> str:
    if span is None:
        return plain(path)
    lines = f"line {span.last}" if len(span) == 1 else f"lines {span.first}-{span.last}"
    return f"{plain(path)} {lines}"


def diff_lines(change: Change) -> list[str]:
    """The hunks of a unified diff, without line endings."""
    hunks = (_hunk(change, near) for near in change.neighbourhoods(2 * _CONTEXT))
    return [without_ending(line) for hunk in hunks for line in hunk]


def edit_lines(changes: Sequence[Change], home: str) -> list[str]:
    """A diff that names its files, unless it keeps to the file `home`."""
    if [change.path for change in changes] == [home]:
        return diff_lines(changes[0])
    lines = []
    for change in changes:
        path = " ".join(change.path.splitlines())
        lines += [f"--- a/{path}", f"+++ b/{path}", *diff_lines(change)]
    return lines


def collapsed_diff(changes: Sequence[Change], home: str) -> str:
    title = "Suggested change (no one-click form fits here; <code>nitmend apply</code> takes it)"
    return _collapsed(title, fenced(edit_lines(changes, home), "diff"))


def signed(text: str, description: str, confidence: float, caveat: str = "") -> str:
    percent = min(round(confidence * 100), 99)
    note = f"Note: {phrase(caveat).rstrip('.')}.\n\n" if caveat.strip() else ""
    return f"{text}\n\n{note}<sub>Nitmend: {phrase(description)} ({percent}% confidence)</sub>"


def description_in(text: str) -> str:
    """What `signed` was given, as text that is untrusted again."""
    found = _SIGNATURE.findall(text)
    return re.sub(r"\\(.)|\u200b", r"\1", found[-1]) if found else ""


def folded(text: str, state: State, why: str = "") -> str:
    """A suggestion that is no longer on offer, folded away so that it cannot be clicked."""
    title = _FOLDED_TITLES[state] + (f": {why}" if why else "")
    return _collapsed(title, _with_fence(text, "folded"))


def unfolded(text: str) -> str:
    inner = _FOLD.fullmatch(text)
    return _with_fence(inner[1].rstrip() if inner else text, "suggestion")


def is_clickable(text: str) -> bool:
    fence = _FIRST_FENCE.search(text)
    return fence is not None and fence[2] == "suggestion"


def explanation(reason: str) -> str:
    return f"No suggestion: {phrase(reason).rstrip('.')}."


def sweep_result(offered: int, threads: int) -> str:
    return f"Looked at {_count(threads, 'open thread')}: {_count(offered, 'new suggestion')}."


def _with_fence(text: str, info: str) -> str:
    """GitLab's offsets stay, so that a folded suggestion can be offered again."""
    return _FIRST_FENCE.sub(lambda fence: fence[1] + (info if fence[2] else ""), text, count=1)


def _hunk(change: Change, differences: Sequence[Difference]) -> Iterator[str]:
    whole = differences[0].through(differences[-1])
    before = min(_CONTEXT, whole.old.first - 1)
    after = min(_CONTEXT, len(change.old) - whole.old.last)
    old, new = (Span(side.first - before, side.last + after) for side in (whole.old, whole.new))
    yield f"@@ -{_hunk_range(old)} +{_hunk_range(new)} @@"
    shown = old.first - 1
    for difference in differences:
        yield from (f" {line}" for line in change.old[shown : difference.old.first - 1])
        yield from (f"-{line}" for line in difference.old.of(change.old))
        yield from (f"+{line}" for line in difference.new.of(change.new))
        shown = difference.old.last
    yield from (f" {line}" for line in change.old[shown : old.last])


def _hunk_range(span: Span) -> str:
    """One line goes without its count, and no lines are named by the line before."""
    return str(span.first) if len(span) == 1 else f"{min(span.first, span.last)},{len(span)}"


def _collapsed(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
