"""Run every check on an edit."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from models.revise.checks import elision, names, parsing, structure, text
from models.revise.checks.revision import Revision
from models.revise.code.endings import normalised
from models.revise.code.source import Code
from models.revise.request import Request

_BYTE_ORDER_MARK = "\ufeff"
_NO_FILES: Mapping[str, str] = MappingProxyType({})

# The cheap ones come first, as `first_fault` stops at a fault.
_CHECKS: dict[str, Callable[[Revision], str | None]] = {
    "text is undamaged": text.is_undamaged,
    "nothing is elided": elision.elides_nothing,
    "nothing is repeated": text.repeats_nothing,
    "no word is doubled": text.reads_as_english,
    "indentation is kept": text.keeps_indentation,
    "addresses are kept": text.keeps_addresses,
    "parses no worse": parsing.parses,
    "no known pitfall": parsing.adds_no_flaw,
    "blocks stay whole": structure.keeps_blocks,
    "format strings fit": structure.fills_formats,
    "names are declared": names.declares_its_names,
    "no use is stranded": names.strands_nothing,
    "nothing is declared twice": names.declares_once,
    "nothing is left unused": names.uses_what_it_declares,
}
OF_FORM = ("nothing is repeated", "no word is doubled", "parses no worse", "no known pitfall")


class Verdict(NamedTuple):
    name: str
    fault: str | None
    """In plain words. None if the check passed."""


def _endings(saved: str) -> set[str]:
    both = saved.count("\r\n")
    return {name for name, count in (("CRLF", both), ("LF", saved.count("\n") - both)) if count}


def _changed_endings(source: str, revised: str) -> str | None:
    if source.startswith(_BYTE_ORDER_MARK) != revised.startswith(_BYTE_ORDER_MARK) and revised:
        return "the revision changes the file's byte order mark"
    old, new = _endings(source), _endings(revised)
    return "the revision changes the file's line endings" if old and new - old else None


def _verdicts(
    request: Request, revised: str, files: Mapping[str, str], ordered: bool
) -> Iterator[Verdict]:
    code = Code.of(request)
    own = Revision(code, code.revised(normalised(revised)), request.comment, ordered)
    if strangers := [path for path in files if path not in request.files]:
        stray = f"the revision changes `{strangers[0]}`, which is not in the pull request"
        yield Verdict("stays in the pull request", stray)
        return
    revisions = [own] + [
        Revision(code.other(path), code.other(path).revised(normalised(new)), request.comment)
        for path, new in files.items()
    ]
    idle = [text.changes_something(revision) for revision in revisions]
    ends_last_line = revised.endswith("\n") and not request.source.endswith("\n")
    asked = ends_last_line and request.end_line >= len(code.lines) and code.pointed
    yield Verdict("changes something", idle[0] if all(idle) and not asked else None)
    saved = [(request.source, revised), *((request.files[path], files[path]) for path in files)]
    endings = (_changed_endings(*pair) for pair in saved)
    yield Verdict("line endings are kept", next(filter(None, endings), None))
    for name, check in _CHECKS.items():
        faults = (
            fault if revision is own else f"in `{revision.before.path}`, {fault}"
            for revision in revisions
            if revision.hunks and (fault := check(revision))
        )
        yield Verdict(name, next(faults, None))


def run_checks(
    request: Request, revised: str, files: Mapping[str, str] = _NO_FILES, ordered: bool = False
) -> list[Verdict]:
    """`revised`, and the other `files` that the edit changes, are whole texts as they are saved.

    A reviewer who `ordered` a declaration removed may well have plans for its uses.
    """
    return list(_verdicts(request, revised, files, ordered))


def until_fault(
    request: Request, revised: str, files: Mapping[str, str] = _NO_FILES, ordered: bool = False
) -> list[Verdict]:
    """The checks that pass, and then the first that fails, if one does."""
    verdicts = []
    for verdict in _verdicts(request, revised, files, ordered):
        verdicts.append(verdict)
        if verdict.fault:
            break
    return verdicts


def first_fault(
    request: Request, revised: str, files: Mapping[str, str] = _NO_FILES, ordered: bool = False
) -> str | None:
    """Why the edit must not be offered, if it must not."""
    return until_fault(request, revised, files, ordered)[-1].fault
