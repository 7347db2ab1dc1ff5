"""Which operator carries out which action."""

from collections.abc import Callable, Iterable

from models.revise.code.source import Code
from models.revise.code.splices import overlap
from models.revise.comment.intents import Action, Intent
from models.revise.operators import (
    idioms,
    insert,
    modifiers,
    move,
    remove,
    rename,
    replace,
    respace,
    respell,
    restyle,
    rewrite,
)
from models.revise.operators.edit import Edit

OPERATORS: dict[Action, tuple[Callable[[Intent, Code], Iterable[Edit]], ...]] = {
    Action.REPLACE: (replace.carry_out,),
    Action.REWRITE: (rewrite.carry_out,),
    Action.RENAME: (rename.carry_out, replace.carry_out),
    Action.RESTYLE: (restyle.carry_out,),
    Action.RESPELL: (respell.carry_out,),
    Action.REMOVE: (remove.carry_out,),
    Action.INSERT: (insert.carry_out,),
    Action.ADD_MODIFIER: (modifiers.carry_out,),
    Action.DROP_MODIFIER: (modifiers.carry_out,),
    Action.RESPACE: (respace.carry_out,),
    Action.IDIOM: (idioms.carry_out,),
    Action.MOVE: (move.carry_out,),
}


def edits_for(intent: Intent, code: Code) -> list[Edit]:
    """From the first of the action's operators that can carry it out."""
    for operator in OPERATORS[intent.action]:
        if edits := [e for e in operator(intent, code) if e.splices and not overlap(e.splices)]:
            return edits
    return []
