"""Faults that show in the changed lines themselves."""

import re
from collections import Counter

from models.revise.checks.revision import Revision
from models.revise.code.literals import ADDRESS
from models.revise.code.source import Code
from models.revise.code.zones import Zone

_DAMAGE = re.compile(r"[\ufffd\0]|^(?:<{7}|>{7}) ", re.M)
_STUTTER = re.compile(
    r"(?i)(?<![\w'-])(?:(?:an?|the) (?:an?|the) "
    r"|(?!long|had|that)([a-z]{2,20}) \1(?= [a-z]|[.,]$))",
    re.M,
)
_SHORTEST_DUPLICATE = 12
_EVIDENT_INDENTS = 5


def changes_something(revision: Revision) -> str | None:
    """Blank lines at the end of the file count only where they were pointed at."""
    before, new = revision.before, revision.after.text
    at_end = not "".join(before.lines[before.nearby.stop :]).strip()
    trimmed = len(new) < len(before.text) and (at_end or revision.ordered)
    same = new.rstrip("\n") == before.text.rstrip("\n") and not trimmed
    return "the revision changes nothing" if same else None


def _adds(revision: Revision, pattern: re.Pattern[str]) -> bool:
    return len(pattern.findall(revision.added_text)) > len(pattern.findall(revision.removed_text))


def is_undamaged(revision: Revision) -> str | None:
    if _adds(revision, _DAMAGE):
        return "the revision holds damaged text"
    fence = re.compile(r"^[ \t]*```", re.M)
    if not revision.before.language.prose and _adds(revision, fence):
        after = revision.after
        fences = (line for line in revision.added_lines if fence.match(after.lines[line]))
        if any(after.region_at(after.offsets[line]).zone == Zone.CODE for line in fences):
            return "the revision pastes a Markdown fence into the code"
    return None


def _twins(code: Code, lines: list[int]) -> int:
    """How many of these lines say what the line above or below says."""
    return sum(
        len(text := code.lines[line].strip()) >= _SHORTEST_DUPLICATE
        and any(
            0 <= n < len(code.lines) and code.lines[n].strip() == text for n in (line - 1, line + 1)
        )
        for line in lines
    )


def repeats_nothing(revision: Revision) -> str | None:
    after = revision.after
    fault = "the revision repeats the lines next to it"
    if _twins(after, revision.added_lines) > _twins(revision.before, revision.removed_lines):
        return fault
    for old, new in revision.hunks:
        text = [line.strip() for line in after.lines[new.start : new.stop]]
        if old or len("".join(text)) < 2 * _SHORTEST_DUPLICATE:
            continue
        for start in (max(0, new.start - len(new)), new.stop):
            beside = [line.strip() for line in after.lines[start : start + len(new)]]
            if beside == text and start != new.start:
                return fault
    return None


def reads_as_english(revision: Revision) -> str | None:
    if _adds(revision, _STUTTER) and not revision.touches_code:
        return "the revision leaves a word doubled, or two articles in a row"
    return None


def keeps_indentation(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    if before.language.prose:
        return None
    for margin, other, name in (("\t", "  ", "tabs"), ("  ", "\t", "spaces")):
        strays = [line for line in revision.added_lines if after.lines[line].startswith(other)]
        if (
            any(after.region_at(after.offsets[line]).zone == Zone.CODE for line in strays)
            and before.text.count(f"\n{margin}") >= _EVIDENT_INDENTS
            and f"\n{other}" not in before.text
        ):
            return f"the revision does not indent with {name}, as the file does"
    return None


def keeps_addresses(revision: Revision) -> str | None:
    """A word that is respelled in the text must not change in an address as well."""
    old, new = (set(ADDRESS.findall(t)) for t in (revision.removed_text, revision.added_text))
    if not old - new or not new - old or re.search(r"(?i)url|link|http|address", revision.comment):
        return None

    def words(text: str) -> Counter[str]:
        return Counter(re.findall(r"[^\W\d_]+", text))

    def replaced(before: str, after: str) -> tuple[set[str], set[str]]:
        return set(words(before) - words(after)), set(words(after) - words(before))

    inside = replaced(" ".join(old - new), " ".join(new - old))
    outside = replaced(*(ADDRESS.sub("", t) for t in (revision.removed_text, revision.added_text)))
    if inside == outside and len(inside[0]) == len(inside[1]) == 1:
        return "the revision changes a word inside an address, which would break it"
    return None
