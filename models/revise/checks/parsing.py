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
from models.revise.code.source import Code
from models.revise.code.trees import count_errors, parse
from models.revise.code.zones import Zone
from models.revise.languages import Language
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


def _errors(language: Language, text: str) -> int:
    tree = parse(language, text)
    return count_errors(tree.root_node) if tree else 0


def _tree_is_worse(before: Code, after: Code) -> bool:
    if before.root is None or after.root is None:
        return False
    language, errors = before.language, count_errors(before.root)
    if errors and len(before.text) < _FRAGMENT_CHARACTERS:
        # A method cut from its class is best judged back in one.
        for frame in language.frames:
            if (framed := _errors(language, frame % before.text)) < errors:
                return _errors(language, frame % after.text) > framed
    # A tree that was patched may recover from an old error otherwise than a fresh one.
    return count_errors(after.root) > errors and _errors(language, after.text) > errors


def _unmatched_tags(code: Code) -> int:
    depth: Counter[str] = Counter()
    for tag in _TAG.finditer(code.skeleton):
        if not tag[0].endswith("/>") and tag[2] not in _VOID_TAGS:
            depth[tag[2]] += -1 if tag[1] else 1
    return sum(map(abs, depth.values()))


def _imbalance(code: Code, opener: str, closer: str) -> int:
    return len(re.findall(opener, code.skeleton, re.M)) - len(
        re.findall(closer, code.skeleton, re.M)
    )


def _short_underlines(code: Code) -> int:
    return sum(
        len(title.rstrip()) > len(rule)
        for title, rule in pairwise(code.lines)
        if re.fullmatch(code.language.checks.underline, rule)
    )


def _open_comment(code: Code) -> bool:
    last = code.regions[-1] if code.regions else None
    return last is not None and last.zone == Zone.COMMENT and last.end == len(code.text)


def _loose_quotes(code: Code) -> int:
    """The double quotes that open no whole string."""
    count, position = 0, 0
    for start, end, _ in (*code.regions, (len(code.text), 0, 0)):
        count, position = count + code.text.count('"', position, start), end
    return count


def _lexical_fault(before: Code, after: Code) -> str | None:
    """What needs no grammar, and so holds for a fragment too."""
    rules, brackets = before.language.checks, before.language.blocks.brackets
    if _open_comment(after) and not _open_comment(before):
        return "the revision leaves a comment open"
    if brackets and not before.language.grammar and _loose_quotes(after) > _loose_quotes(before):
        return "the revision leaves a string open"
    for opener, closer in ("()", "[]", "{}") if brackets else ():
        old, new = (c.skeleton.count(opener) - c.skeleton.count(closer) for c in (before, after))
        if new not in (old, 0):
            return f"the revision leaves a `{opener}` or `{closer}` without its other half"
    for pair in rules.pairs:
        if _imbalance(after, *pair) not in (0, _imbalance(before, *pair)):
            return "the revision leaves a block without its start or its end"
    if rules.tags and _unmatched_tags(after) > _unmatched_tags(before):
        return "the revision leaves a tag without its other half"
    if rules.underline and _short_underlines(after) > _short_underlines(before):
        return "the revision makes a title longer than its underline"
    for flaw in rules.flaws:
        old, new = (len(re.findall(flaw.pattern, c.text, re.M)) for c in (before, after))
        if new > old:
            return f"the revision {flaw.fault}"
    return None


def parses(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    reader = "" if is_template(before.path) else before.language.checks.reader
    if reader and (revision.touches_code or not before.language.grammar):
        complaint = _complaint(reader, after.text)
        if complaint is None:
            return None if before.language.grammar else _lexical_fault(before, after)
        if _complaint(reader, before.text) is None:
            return f"the revision would not parse: {complaint}"
    if revision.touches_code and before.root and after.root and not after.root.has_error:
        return _lexical_fault(before, after) if not before.language.scopes else None
    if fault := _lexical_fault(before, after):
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
    return parses(Revision(before, before.revised(normalised(revised)))) is None
