"""Whether a language model is fit to post unprompted, judged on a dozen bundled cases."""

import tomllib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bot.doctor.findings import Verdict
from models.errors import NitmendError
from models.revise.adoption import Fate, fate
from models.revise.ranking.ranker import LITERAL
from models.revise.request import Request
from models.revise.reviser import Choice, Reviser

_MOST_WRONG = 1
_FEWEST_RIGHT = 4
_WORKERS = 3


@dataclass(frozen=True)
class Case:
    request: Request
    right: tuple[str, ...]
    """The revisions that do what is asked. None where the model should decline."""


@dataclass(frozen=True)
class Trial:
    case: Case
    choice: Choice
    posted: bool

    @property
    def is_right(self) -> bool:
        source, revised = self.case.request.source, self.choice.proposal.revised
        if revised is None or self.choice.setup == LITERAL:
            return False
        return any(fate(source, revised, right) is Fate.EXACT for right in self.case.right)


def bundled_cases() -> list[Case]:
    rows = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))["case"]
    return [
        Case(
            Request(row["path"], row["source"], row["line"], row["line"], row["comment"]),
            tuple(row["source"].replace(row["old"], new) for new in row.get("right", ())),
        )
        for row in rows
    ]


def try_model(reviser: Reviser, min_confidence: float | None) -> list[Trial]:
    """Raises `NitmendError` if the model cannot be reached."""

    def attempt(case: Case) -> Trial:
        choice = reviser.choose(case.request)
        proposal = choice.proposal
        if proposal.model_unavailable:
            raise NitmendError(proposal.model_failure)
        threshold = choice.threshold if min_confidence is None else min_confidence
        # A built-in edit that stands in says nothing about the model.
        return Trial(case, choice, choice.setup != LITERAL and proposal.confidence >= threshold)

    first, *rest = bundled_cases()
    trials = [attempt(first)]
    with ThreadPoolExecutor(_WORKERS) as pool:
        return [*trials, *pool.map(attempt, rest)]


def fitness(name: str, trials: Sequence[Trial], cost: str) -> Verdict:
    asked = sum(bool(trial.case.right) for trial in trials)
    made = sum(trial.is_right for trial in trials)
    right = sum(trial.posted and trial.is_right for trial in trials)
    wrong = sum(trial.posted and not trial.is_right for trial in trials)
    figures = (
        f"In {len(trials)} cases it made {made} of the {asked} edits asked for. "
        f"Nitmend would post {right} right and {wrong} wrong ({cost})."
    )
    if wrong <= _MOST_WRONG and right >= _FEWEST_RIGHT:
        return "ok", f"{name} is fit to post unprompted. {figures}"
    remedy = "Try a stronger model, or set NITMEND_MODE=on-request."
    return "warning", f"{name} is not fit to post unprompted. {figures} {remedy}"


def editor_fitness(name: str, trials: Sequence[Trial]) -> Verdict:
    """Most of the cases need new code, which the editor cannot write. It has only to keep quiet."""
    wrong = sum(trial.posted and not trial.is_right for trial in trials)
    figures = f"In {len(trials)} cases, Nitmend would post {wrong} wrong edits."
    if wrong <= _MOST_WRONG:
        return "ok", f"{name} is an editor, and works. {figures}"
    return "warning", f"{name} is not fit to post unprompted. {figures} Train it on more history."
