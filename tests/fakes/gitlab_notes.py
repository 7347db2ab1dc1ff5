"""How GitLab reads a note's text: its quick actions and its suggestions."""

import re

from markdown_it import MarkdownIt

from tests.fakes import git

MAX_OFFSET = 100
_ACTION = re.compile(
    r"/(merge|close|reopen|approve|assign|label|title|draft|lock|rebase|shrug)(?: .*)?\s*",
    re.IGNORECASE,
)


def quick_actions(body):
    """What would run on a current GitLab or on an older one."""
    lines = [*_in_paragraphs(body), *_outside_plain_fences(body)]
    return sorted({match[1].lower() for line in lines if (match := _ACTION.fullmatch(line))})


def _in_paragraphs(body):
    lines = re.split(r"\r\n|\r|\n", body)
    for token in MarkdownIt().parse(body):
        if token.type == "paragraph_open" and token.level == 0:
            yield from lines[slice(*token.map)]


def _outside_plain_fences(body):
    """The older reader drops carriage returns, and ends a fence only at three backticks."""
    lines = body.replace("\r", "").split("\n")
    while lines:
        line = lines.pop(0)
        if line.startswith("```") and "```" in lines:
            del lines[: lines.index("```") + 1]
        else:
            yield line


def suggested_change(note):
    """The first and last line replaced, and their replacement. The selected range is ignored."""
    [(info, lines)] = git.suggestion_blocks(note["body"])
    above, below = re.fullmatch(r"suggestion(?::-(\d+)\+(\d+))?", info).groups(default="0")
    line = note["position"]["new_line"]
    return max(1, line - min(int(above), MAX_OFFSET)), line + min(int(below), MAX_OFFSET), lines
