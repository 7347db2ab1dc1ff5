"""With the editor: the built-in edits and its own, the chance of each, and the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from models.revise.ranking.best import NoEdit, Scored, checked, first_sound
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.doubts import PLAIN, UNSURE, WILD
from models.revise.ranking.features import Features
from models.revise.ranking.options import Slate
from models.revise.ranking.own_edits import ORIGIN, own_edits
from models.revise.ranking.scorer import Scorer, shipped_scorer
from models.revise.request import Request

if TYPE_CHECKING:
    from models.revise.llm.editor.runtime import Editor

SHIPPED_VETTER = Path(__file__).with_name("vetter.json")
INTERCEPT = "intercept"
_MAX_BUILT_IN = 3
_LEAST_SCORE = -6.0
_STANDS_ALONE = 0.35
"""The score from which a built-in edit is posted with no editor."""
_SURE_OF_OWN, _SURE_OF_BUILT_IN = 0.8, 0.6
"""On held-out threads, over a third of the posts under these chances were bad or half done."""


@dataclass(frozen=True)
class Entry:
    edit: Scored
    facts: Features

    @property
    def kind(self) -> str:
        """Each kind has weights of its own."""
        maker = "own" if self.edit.origin == ORIGIN else "built-in"
        return f"{maker}, in doubt" if self.edit.doubt else maker

    @property
    def hindrance(self) -> str:
        """Why it is not posted unprompted, however likely its adoption, or empty."""
        needed = _SURE_OF_OWN if self.edit.origin == ORIGIN else _SURE_OF_BUILT_IN
        is_vouched = self.edit.score >= _STANDS_ALONE or self.facts["move_chance"] >= needed
        return self.edit.doubt or ("" if is_vouched else "the editor is not sure of it")


class Vetter(BaseModel, frozen=True):
    weights: dict[str, Features]
    calibration: Calibration

    def best(self, entries: Sequence[Entry]) -> tuple[Entry, float]:
        """A hindered edit gives way to one that is more likely adopted than not."""
        scored = [(entry, self._log_odds(entry)) for entry in entries]
        entry, score = max(scored, key=lambda p: (p[1] > 0 and not p[0].hindrance, p[1]))
        return entry, min(score, UNSURE) if entry.hindrance else score

    def _log_odds(self, entry: Entry) -> float:
        facts = {**entry.facts, INTERCEPT: 1.0}
        odds = sum(weight * facts[name] for name, weight in self.weights[entry.kind].items())
        # The editor knows only its projects' wordings, so it cannot overrule a plain instruction.
        return max(odds, PLAIN) if entry.edit.score >= PLAIN else odds


@cache
def shipped_vetter() -> Vetter:
    return Vetter.model_validate_json(SHIPPED_VETTER.read_bytes())


def entries_of(slate: Slate, editor: "Editor", outcomes: Sequence[Scored | NoEdit]) -> list[Entry]:
    """Empty where the comment objects to a change, or the editor cannot view it."""
    appraisal = None if slate.reading.objection else editor.read(slate.request)
    if appraisal is None:
        return []
    sound = [each for each in outcomes if isinstance(each, Scored)]
    # What casts doubt on the likeliest reading casts it on the others.
    built_in = [replace(each, doubt=each.doubt or sound[0].doubt) for each in sound]
    return [
        Entry(edit, appraisal.evidence(edit.revised) | {"score": max(edit.score, _LEAST_SCORE)})
        for edit in (*built_in, *own_edits(slate, appraisal.revisions(), built_in))
    ]


def leading(slate: Slate, scorer: Scorer) -> list[Scored | NoEdit]:
    return list(islice(checked(slate, scorer), _MAX_BUILT_IN))


def vetted_edit(request: Request, editor: "Editor", scorer: Scorer | None) -> Scored | NoEdit:
    slate = Slate(request)
    outcomes = leading(slate, scorer or shipped_scorer())
    entries = entries_of(slate, editor, outcomes)
    if not entries:
        return first_sound(slate, outcomes)
    entry, score = shipped_vetter().best(entries)
    edit = entry.edit
    steps = (f"The editor judged {len(entries)} edit(s), and chose this one.", *edit.explanation)
    if entry.hindrance and (why := f"It is not posted unprompted: {entry.hindrance}.") not in steps:
        steps += (why,)
    is_wild = score < WILD or (edit.wild_guess and score < UNSURE)
    return replace(edit, score=score, explanation=steps, wild_guess=is_wild)
