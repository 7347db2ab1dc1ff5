"""Move an import to the top of the file."""

import re
from collections.abc import Iterator

from models.revise.code.cuts import removal, shifted
from models.revise.code.imports import Statement, imports_of, with_import
from models.revise.code.source import Code
from models.revise.code.splices import Splice, apply, overlap
from models.revise.code.units import Outline, unit_at
from models.revise.comment.intents import Action, Intent
from models.revise.operators.edit import Edit


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    rules = code.language.imports
    if intent.action is not Action.MOVE or intent.thing != "import" or rules is None:
        return
    outline = Outline(code)
    heads = [
        line
        for line in code.commented
        if outline.counts(line) or outline.says("#", line)
        if re.match(rules.statement, code.text[code.offsets[line] :][:2000].lstrip(), re.M)
    ]
    units = [unit for line in heads if (unit := unit_at(code, range(line, line + 1)))]
    if not units or _is_conditional(outline, heads[0]):
        return
    lines = range(heads[0], units[-1].lines.stop)
    taken = {line for unit in units for line in unit.lines}
    cut = removal(code, lines)
    if cut is None or any(outline.counts(line) and line not in taken for line in lines):
        return
    top = _opening_imports(outline, heads[0])
    if any(heads[0] in statement.lines for statement in top):
        return
    present = {"\n".join(code.lines[each.lines.start : each.lines.stop]) for each in top}
    splices: list[Splice] = []
    for unit in units:
        own = range(unit.head, unit.lines.stop)
        text = "\n".join(shifted(code, own, code.indent(unit.head), ""))
        if text not in present and (splice := with_import(code, text, top)):
            splices.append(splice)
    if not overlap([*splices, *cut]) and apply(code.text, [*splices, *cut]) != code.text:
        evidence = {"sites": len(units), "already_there": float(not splices)}
        yield Edit([*splices, *cut], "move", "moves the import to the top", evidence)


def _is_conditional(outline: Outline, line: int) -> bool:
    """An import under an `if` or a `try` is there for a reason."""
    parent = outline.parent(line)
    while parent is not None:
        if outline.says(r"(?:if|elif|else|try|except)\b", parent):
            return True
        parent = outline.parent(parent)
    return False


def _opening_imports(outline: Outline, moved: int) -> list[Statement]:
    """The run of imports that opens the file."""
    run: list[Statement] = []
    for statement in imports_of(outline.code):
        between = range(run[-1].lines.stop if run else 0, statement.lines.start)
        if (run or moved in statement.lines) and any(map(outline.counts, between)):
            break
        run.append(statement)
    return run
