"""A request of several parts gets all of them, or is not answered unprompted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from models.revise.code.splices import in_order, overlap
from models.revise.comment.intents import Action, Firmness, Intent
from models.revise.operators.analogy import spread
from models.revise.operators.edit import Edit
from models.revise.ranking.options import Option, Slate
from models.revise.ranking.summaries import summarised

Ranked = Sequence[tuple[Option, float]]
"""Options with their scores, best first."""

_VAGUE = {Action.REWRITE}
_CREDIBLE = -1.2
"""The log odds that a further part's edit needs."""


@dataclass(frozen=True)
class Answer:
    edit: Edit
    intents: tuple[Intent, ...]
    doubt: str = ""


def with_other_parts(slate: Slate, option: Option, ranked: Ranked) -> Answer:
    chosen, undone = [option], False
    for part in _instructions(slate.reading.intents):
        if any(part == intent.part for each in chosen for intent in each.makers):
            continue
        rivals = [(o, score) for o, score in ranked if any(i.part == part for i in o.makers)]
        taken = [splice for each in chosen for splice in each.edit.splices]
        if any(set(o.edit.splices) <= set(taken) for o, _ in rivals):
            continue
        if all(
            each.action is Action.RESPELL for each in slate.reading.intents if each.part == part
        ):
            continue  # "Typo" only says why.
        fitting = (o for o, s in rivals if s >= _CREDIBLE and not _clash(o.edit, chosen))
        if further := next(fitting, None):
            chosen.append(further)
        else:
            # Another sentence that asks for another kind of change is a request of its own.
            asked = {each.action for each in slate.reading.intents if each.part == part}
            undone |= part[0] == option.intent.part[0] or option.intent.action in asked - _VAGUE
    told = sum(any(intent.is_instruction for intent in each.makers) for each in chosen)
    repeated = len({i.part for each in chosen for i in each.makers if i.is_instruction})
    undone |= slate.reading.cues["orders"] > max(told, repeated)
    edits = [
        spread(o.intent, o.edit, slate.code) if o.intent.everywhere else o.edit for o in chosen
    ]
    if overlap(splice for edit in edits for splice in edit.splices):
        edits = [each.edit for each in chosen]
    doubt = "the comment asks for more than this edit does" if undone else ""
    whole = _joined([summarised(slate.code, each) for each in edits])
    return Answer(whole, tuple(each.intent for each in chosen), doubt)


def _instructions(intents: Sequence[Intent]) -> list[tuple[int, float]]:
    parts = (
        each.part
        for each in intents
        if each.clear and each.firmness > Firmness.MUSING and each.is_instruction
    )
    return list(dict.fromkeys(parts))


def _clash(edit: Edit, chosen: Sequence[Option]) -> bool:
    others = [each.edit for each in chosen]
    if overlap([*edit.splices, *(splice for other in others for splice in other.splices)]):
        return True
    return any(
        overlap([*splices, *(s for other in others for s in other.files.get(path, ()))])
        for path, splices in edit.files.items()
    )


def _joined(edits: Sequence[Edit]) -> Edit:
    if len(edits) == 1:
        return edits[0]
    paths = dict.fromkeys(path for edit in edits for path in edit.files)
    return replace(
        edits[0],
        splices=in_order(splice for edit in edits for splice in edit.splices),
        summary=" and ".join(dict.fromkeys(edit.summary for edit in edits)),
        files={p: in_order(s for edit in edits for s in edit.files.get(p, ())) for p in paths},
        caveat=" ".join(dict.fromkeys(edit.caveat for edit in edits if edit.caveat)),
    )
