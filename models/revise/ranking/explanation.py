"""The steps from a comment to an edit, in words for `nitmend suggest --explain`."""

from collections.abc import Iterable, Sequence

from models.revise.checks import Verdict
from models.revise.comment.intents import Action, Intent
from models.revise.comment.reader import Reading
from models.revise.operators.edit import Edit

_MAX_SHOWN = 60


def _shown(text: str) -> str:
    flat = " ".join(text.split())
    return repr(flat if len(flat) <= _MAX_SHOWN else f"{flat[:_MAX_SHOWN]}...")


def _described(intent: Intent) -> str:
    details = [
        intent.action.value.replace("_", " "),
        *[f"names {_shown(intent.named)}"] * bool(intent.named),
        *[f"offers {_shown(intent.offered)}"] * bool(intent.offered),
        *[f"about the {intent.thing}"] * bool(intent.thing),
        *[intent.place] * bool(intent.place),
        *["everywhere"] * intent.everywhere,
        intent.firmness.name.lower(),
    ]
    return ", ".join(details)


def of_intents(intents: Iterable[Intent]) -> tuple[str, ...]:
    return tuple(f"Intent: {_described(intent)}" for intent in intents)


def why_none(reading: Reading) -> str:
    if reading.objection:
        return reading.objection
    if any(each.clear and each.action is Action.RENAME for each in reading.intents):
        return "the name is not on these lines, cannot be changed safely, or the new one is taken"
    return "no edit follows from the comment"


def of_reading(reading: Reading) -> tuple[str, ...]:
    """For a comment that led to no edit."""
    if reading.objection:
        return (f"Intent: none, because {reading.objection}",)
    clear = [intent for intent in reading.intents if intent.clear]
    if not clear:
        return ("Intent: none that the comment spells out",)
    return (*of_intents(clear), "Operator: none can carry that out on these lines")


def of_edit(edit: Edit) -> str:
    return f"Operator: {edit.operator}, which {edit.summary}"


def of_checks(verdicts: Sequence[Verdict]) -> tuple[str, ...]:
    return tuple(
        f"Check: {name}: " + (f"failed, because {fault}" if fault else "passed")
        for name, fault in verdicts
    )
