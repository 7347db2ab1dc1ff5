"""Make an edit whole: add the imports that it needs, and drop those that it leaves unused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from models.revise.checks.names import missing_names, unused_imports
from models.revise.checks.revision import Revision
from models.revise.code.imports import imports_of, with_name, without_imports
from models.revise.code.source import Code
from models.revise.code.splices import Splice, apply, overlap
from models.revise.operators.edit import Edit


def complete(code: Code, edit: Edit) -> Edit:
    """What cannot be mended stays as it is, for the checks to refuse."""
    extra = completion(code, edit.splices)
    if not extra:
        return edit
    evidence = {**edit.evidence, "completed": len(extra)}
    return replace(edit, splices=(*edit.splices, *extra), evidence=evidence)


def completion(code: Code, splices: Sequence[Splice]) -> list[Splice]:
    """The further splices that these need. All count in `code.text`."""
    language = code.language
    if not (language.imports or language.checks.underline) or overlap(splices):
        return []
    revision = Revision(code, code.revised(apply(code.text, splices)))
    extra: list[Splice] = []
    for splice in (*_imports(revision), *_underlines(revision)):
        if not overlap([*splices, *extra, splice]):
            extra.append(splice)
    return extra


def _imports(revision: Revision) -> Iterator[Splice]:
    code = revision.before
    if code.language.imports is None:
        return
    added = [s for name in sorted(missing_names(revision)) if (s := with_name(code, name))]
    unused = unused_imports(revision)
    for statement in imports_of(code) if unused else ():
        gone = [item for item in statement.items if item.name in unused]
        if not gone:
            continue
        start, end = (code.offsets[line] for line in (statement.lines.start, statement.lines.stop))
        inside = next((splice for splice in added if start < splice.start < end), None)
        if inside:
            # The new item takes the place of an old one, so that the list stays whole.
            added.remove(inside)
            yield Splice(gone[0].start, gone[0].end, inside.text.strip(", \t\n"))
            gone = gone[1:]
        if gone and len(gone) == len(statement.items) and added:
            yield code.replace_lines(statement.lines)
        elif gone:
            yield from without_imports(code, statement, [item.name for item in gone])
    yield from added


def _underlines(revision: Revision) -> Iterator[Splice]:
    """A title's underline keeps up with the title."""
    before, after = revision.before, revision.after
    pattern = before.language.checks.underline
    for old, new in revision.hunks if pattern else ():
        if len(old) != 1 or len(new) != 1 or not before.lines[old.start].strip():
            continue
        title = after.lines[new.start].rstrip()
        for line in (old.start - 1, old.stop):
            rule = before.lines[line] if 0 <= line < len(before.lines) else ""
            fitted = len(rule) == len(before.lines[old.start].rstrip())
            stale = len(rule) < len(title) or (fitted and len(rule) > len(title) > 2)
            if stale and re.fullmatch(pattern, rule):
                yield before.replace_lines(range(line, line + 1), [rule[0] * len(title)])
