"""The file parses no worse than before."""

import json
import re
import tomllib
import warnings
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from xml.parsers import expat

import yaml

from models.revise.checks.revision import Revision
from models.revise.code.endings import normalised
from models.revise.code.names import is_whole_file
from models.revise.code.source import Code, per_text
from models.revise.code.trees import count_errors, parse
from models.revise.code.zones import Zone
from models.revise.languages.catalog import is_template

_FRAGMENT_CHARACTERS = 10_000
_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*+)(?:\s[^<>]*+)?/?>")
_VOID_TAGS = frozenset(
    ["area", "base", "br", "col", "hr", "img", "input", "link", "meta", "source"]
)


def _read_python(text: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        # Compiling also finds an `await` or a `return` outside its function. Nothing is run.
        compile(text, "revision", "exec", dont_inherit=True)


def _read_yaml(text: str) -> None:
    """As events, so that no tag is acted on and no alias is expanded."""
    keys: list[set[str] | None] = []
    counts: list[int] = []
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            del keys[-1], counts[-1]
        elif isinstance(event, yaml.NodeEvent) and keys:
            seen, counts[-1] = keys[-1], counts[-1] + 1
            if seen is not None and counts[-1] % 2 and isinstance(event, yaml.ScalarEvent):
                if event.value in seen and event.value != "<<":
                    raise ValueError("a key stands twice in one mapping")
                seen.add(event.value)
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(set() if isinstance(event, yaml.MappingStartEvent) else None)
            counts.append(0)


_READERS: dict[str, Callable[[str], object]] = {
    "python": _read_python,
    "json": json.loads,
    "toml": tomllib.loads,
    "yaml": _read_yaml,
    "xml": lambda text: expat.ParserCreate().Parse(text, True),
}


@lru_cache(maxsize=8)
def _complaint(reader: str, text: str) -> str | None:
    """What the strict reader says against the text, without quoting it."""
    try:
        _READERS[reader](text)
    except SyntaxError as error:
        return f"line {error.lineno} is not valid"
    except yaml.MarkedYAMLError as error:
        return f"line {error.problem_mark.line + 1 if error.problem_mark else 1} is not valid"
    except (ValueError, expat.ExpatError, yaml.YAMLError, RecursionError, MemoryError) as error:
        return str(error).partition("\n")[0][:80] or "it is nested too deeply"
    return None


@per_text
def _errors(code: Code, frame: str = "%s") -> int:
    """In a tree that is made afresh."""
    tree = parse(code.language, frame % code.text)
    return count_errors(tree.root_node) if tree else 0


def _tree_is_worse(before: Code, after: Code) -> bool:
    if before.root is None or after.root is None:
        return False
    language, errors = before.language, count_errors(before.root)
    if errors and len(before.text) < _FRAGMENT_CHARACTERS and not is_whole_file(before):
        # A method cut from its class is best judged back in one.
        for frame in language.frames:
            if (framed := _errors(before, frame)) < errors:
                return _errors(after, frame) > framed
    # A tree that was patched may recover from an old error otherwise than a fresh one.
    return count_errors(after.root) > errors and (not errors or _errors(after) > errors)


@per_text
def _unmatched_tags(code: Code) -> int:
    depth: Counter[str] = Counter()
    for tag in _TAG.finditer(code.skeleton):
        if not tag[0].endswith("/>") and tag[2] not in _VOID_TAGS:
            depth[tag[2]] += -1 if tag[1] else 1
    return sum(map(abs, depth.values()))


def _imbalance(code: Code, opener: str, closer: str, start: int, end: int) -> int:
    opened, closed = (
        re.compile(p, re.M).findall(code.skeleton, start, end) for p in (opener, closer)
    )
    return len(opened) - len(closed)


@per_text
def _short_underlines(code: Code) -> int:
    is_rule = re.compile(code.language.checks.underline).fullmatch
    return sum(
        len(title.rstrip()) > len(rule) for title, rule in pairwise(code.lines) if is_rule(rule)
    )


@per_text
def _count(code: Code, pattern: str) -> int:
    return len(re.findall(pattern, code.text, re.M))


def _open_comment(code: Code) -> bool:
    return bool(code.text) and code.region_at(len(code.text) - 1).zone == Zone.COMMENT


def _loose_quotes(code: Code) -> int:
    """The double quotes that open no whole string."""
    count, position = 0, 0
    for start, end, _ in (*code.regions, (len(code.text), 0, 0)):
        count, position = count + code.text.count('"', position, start), end
    return count


def _unbalances(revision: Revision, opener: str, closer: str) -> bool:
    old, new = (
        sum(_imbalance(code, opener, closer, *span) for span in revision.spans(code))
        for code in (revision.before, revision.after)
    )
    return (
        old != new and _imbalance(revision.after, opener, closer, 0, len(revision.after.text)) != 0
    )


def _lexical_fault(revision: Revision) -> str | None:
    """What needs no grammar, and so holds for a fragment too."""
    before, after = revision.before, revision.after
    rules, brackets = before.language.checks, before.language.blocks.brackets
    if _open_comment(after) and not _open_comment(before):
        return "the revision leaves a comment open"
    if brackets and not before.language.grammar and _loose_quotes(after) > _loose_quotes(before):
        return "the revision leaves a string open"
    for opener, closer in ("()", "[]", "{}") if brackets else ():
        if _unbalances(revision, re.escape(opener), re.escape(closer)):
            return f"the revision leaves a `{opener}` or `{closer}` without its other half"
    for pair in rules.pairs:
        if _unbalances(revision, *pair):
            return "the revision leaves a block without its start or its end"
    if rules.tags and _unmatched_tags(after) > _unmatched_tags(before):
        return "the revision leaves a tag without its other half"
    if rules.underline and _short_underlines(after) > _short_underlines(before):
        return "the revision makes a title longer than its underline"
    return None


def adds_no_flaw(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    for flaw in before.language.checks.flaws:
        if (new := _count(after, flaw.pattern)) and new > _count(before, flaw.pattern):
            return f"the revision {flaw.fault}"
    return None


def parses(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    reader = "" if is_template(before.path) else before.language.checks.reader
    if reader and (revision.touches_code or not before.language.grammar):
        complaint = _complaint(reader, after.text)
        if complaint is None:
            return None if before.language.grammar else _lexical_fault(revision)
        if _complaint(reader, before.text) is None:
            return f"the revision would not parse: {complaint}"
    if revision.touches_code and before.root and after.root and not after.root.has_error:
        return _lexical_fault(revision) if not before.language.scopes else None
    if fault := _lexical_fault(revision):
        return fault
    macro = before.language.checks.macro
    baffling = len(re.findall(macro, revision.added_text)) > len(
        re.findall(macro, revision.removed_text)
    )
    if revision.touches_code and not baffling and _tree_is_worse(before, after):
        return "the revision would not parse"
    return None


def parses_no_worse(path: str, source: str, revised: str) -> bool:
    before = Code(path, normalised(source))
    revision = Revision(before, before.revised(normalised(revised)))
    return not (parses(revision) or adds_no_flaw(revision))
