"""The little that a review needs from a unified diff."""

import re

from models.revise.lines import Span

_HEADER = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def hunk_spans(patch: str) -> list[Span]:
    """Each hunk's lines in the new file. A header leaves out a count of one."""
    return [
        Span(int(start), int(start) + int(count or 1) - 1)
        for start, count in _HEADER.findall(patch)
    ]


def last_old_lines(hunk: str, count: int) -> str:
    """The old file's text in the last `count` lines of a hunk that it has a part in."""
    lines = [line[1:] for line in hunk.split("\n")[1:] if line.startswith(("-", " "))]
    return "".join(f"{line}\n" for line in lines[-count:])
