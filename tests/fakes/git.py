"""The bits of git and Markdown that every forge fake needs, written apart from the bot's own."""

import difflib
import hashlib
import io
import re

from markdown_it import MarkdownIt


def lines_of(content):
    return io.BytesIO(content).readlines()


def commit_id(*parts):
    return hashlib.sha1(repr(parts).encode()).hexdigest()


def as_bytes(files):
    return {p: c.encode() if isinstance(c, str) else c for p, c in files.items() if c is not None}


def patch_between(old, new):
    texts = ([line.decode(errors="replace") for line in lines_of(side)] for side in (old, new))
    lines = list(difflib.unified_diff(*texts))[2:]
    marked = (x if x.endswith("\n") else f"{x}\n\\ No newline at end of file\n" for x in lines)
    return "".join(marked).removesuffix("\n")


def new_side_ranges(patch):
    headers = re.findall(r"^@@ \S+ \+(\d+),?(\d*) @@", patch, re.MULTILINE)
    return [range(int(start), int(start) + int(size or 1)) for start, size in headers]


def signs_between(patch, first, last):
    """The sign of each row that the diff shows from the new file's line `first` to `last`."""
    signs, number = "", 0
    for row in patch.split("\n"):
        if header := re.match(r"@@ \S+ \+(\d+)", row):
            number = int(header[1]) - 1
        elif row[:1] in ("+", " "):
            number += 1
            signs += row[0] * (first <= number <= last)
        elif row[:1] == "-":
            signs += "-" * (first <= number < last)
    return signs


def moved(old, new, first, last):
    """How far lines first..last have moved, or None if any of them has changed."""
    if old == new:
        return 0
    matcher = difflib.SequenceMatcher(None, lines_of(old), lines_of(new), autojunk=False)
    for before, after, size in matcher.get_matching_blocks():
        if before < first and last <= before + size:
            return after - before
    return None


def suggestion_blocks(body):
    """Each block's info string and lines, as a Markdown parser reads them."""
    fences = (token for token in MarkdownIt().parse(body) if token.type == "fence")
    return [(f.info, f.content.split("\n")[:-1]) for f in fences if f.info.startswith("suggestion")]


def replace_lines(content, first, last, replacement):
    """The file's line endings are kept, and so is a missing final one."""
    lines = lines_of(content)
    assert 1 <= first <= last <= len(lines)
    ending = re.search(rb"(\r?\n)?\Z", lines[last - 1])[0]
    between = ending or (b"\r\n" if lines[0].endswith(b"\r\n") else b"\n")
    middle = between.join(line.encode() for line in replacement) + ending if replacement else b""
    return b"".join([*lines[: first - 1], middle, *lines[last:]])
