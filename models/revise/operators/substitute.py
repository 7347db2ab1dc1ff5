"""Putting new text in the place of old: as a rename where it is a name, and escaped in a string."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from models.revise.code.literals import in_address, written_into
from models.revise.code.names import declared_on, is_known
from models.revise.code.source import NAME, Code
from models.revise.code.splices import Splice, overlap
from models.revise.comment.intents import Action, Intent
from models.revise.operators import rename
from models.revise.operators.edit import Edit


def written(
    code: Code, splices: Iterable[Splice], operator: str, summary: str, facts: Mapping[str, float]
) -> Iterator[Edit]:
    """The edit, unless some of its text cannot be written where it goes."""
    final: set[Splice] = set()
    for splice in splices:
        if (escaped := written_into(code, splice)) is None:
            return
        final.update(escaped)
    if final and not overlap(final):
        yield Edit(sorted(final), operator, summary, facts)


def outside_addresses(code: Code, splices: Iterable[Splice]) -> list[Splice]:
    return [splice for splice in splices if not in_address(code, splice.start)]


def substituted(
    code: Code, splices: list[Splice], operator: str, summary: str, facts: Mapping[str, float]
) -> Iterator[Edit]:
    """Where the splices turn one name into another, that may be a rename or a different name."""
    names = {_respelt_name(code, splice) for splice in splices} - {None}
    if len(names) > 1 and any(
        name and name[0] in declared_on(code, code.commented) for name in names
    ):
        return
    change = names.pop() if len(names) == 1 else None
    if change is None:
        yield from written(code, splices, operator, summary, facts)
        return
    old, new = change
    declares = old.lstrip("$") in declared_on(code, code.commented)
    facts = {**facts, "declares": declares, "new_known": is_known(code, new)}
    in_prose = [splice for splice in splices if code.region_at(splice.start).zone]
    renames = False
    for edit in rename.carry_out(Intent(Action.RENAME, old, new), code):
        if edit.evidence["undeclared"] and is_known(code, new):
            continue
        renames = not edit.evidence["undeclared"]
        missed = [each for each in in_prose if not overlap([*edit.splices, each])]
        whole = [*edit.splices, *missed] if "'" not in new else edit.splices
        yield replace(edit, splices=whole, evidence={**edit.evidence, **facts})
    # The file's own name cannot give way to one that nothing declares.
    if not declares and (not renames or facts["new_known"] or in_prose):
        yield from written(code, splices, operator, summary, facts)


def _respelt_name(code: Code, splice: Splice) -> tuple[str, str] | None:
    """The name in code that a splice lies within, and what it makes of it."""
    if code.region_at(splice.start).zone:
        return None
    line = code.line_at(splice.start)
    for name in NAME.finditer(
        code.text, max(code.offsets[line], splice.start - 200), splice.end + 200
    ):
        if name.start() <= splice.start and splice.end <= name.end():
            new = (
                code.text[name.start() : splice.start]
                + splice.text
                + code.text[splice.end : name.end()]
            )
            is_name = NAME.fullmatch(new) and not {name[0], new} & code.language.keywords
            return (name[0], new) if is_name and new != name[0] else None
    return None
