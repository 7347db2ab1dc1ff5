"""The built-in edits for a request: all that the rest of Nitmend knows of how they are made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from models.revise.checks import restored
from models.revise.literal.edit import Edit
from models.revise.ranking.choices import Choices
from models.revise.ranking.ranker import is_wild_guess
from models.revise.ranking.storage import shipped_ranker
from models.revise.request import Request

_MAX_CHECKS = 8
_MAX_EDITS = 2
_SPELLED_OUT_SCORE = 0.6
_SUMMARIES = {
    "addition": "adds what the comment quotes",
    "call": "calls the function that the comment names",
    "idiom": "makes the rewrite that the comment names",
    "insert": "adds the code that the comment quotes",
    "lines": "uses the code that the comment quotes",
    "modifier": "changes a modifier",
    "punctuation": "corrects the punctuation",
    "quoted": "uses the code that the comment quotes",
    "remove": "removes the lines",
    "rename": "renames it throughout its scope",
    "restructure": "restructures the lines",
    "restyle": "changes the name's letter case",
    "spacing": "changes the white space",
    "spelling": "corrects the spelling",
    "substitute": "substitutes what the comment names",
    "trim": "removes part of the line",
    "unwrap": "removes the block's frame",
}


@dataclass(frozen=True)
class Scored:
    """A whole edit that has passed the checks."""

    revised: str
    """The whole source, with its own line endings."""
    score: float
    """The log odds of adoption, before calibration."""
    origin: str
    summary: str
    """What the edit does, in a few words for the reply."""
    files: Mapping[str, str] = field(default_factory=dict)
    caveat: str = ""
    explanation: tuple[str, ...] = ()
    wild_guess: bool = False


def built_in_edits(request: Request) -> list[Scored]:
    """Checked, and best first."""
    choices = Choices(request)
    if choices.orders.objection:
        return []
    if (certain := choices.orders.certain) and not choices.fault(certain):
        scores = dict(shipped_ranker().scores(choices.slate(choices.options())))
        return [_scored(request, choices, certain, max(scores.get(0, 0.0), _SPELLED_OUT_SCORE))]
    return list(islice(_guessed(request, choices), _MAX_EDITS))


def why_no_edit(request: Request) -> str:
    """A phrase for users, about a request for which `built_in_edits` has nothing."""
    choices = Choices(request)
    faults = (choices.fault(edit) for edit, _, _ in _ranked(choices))
    return choices.orders.objection or next(faults, None) or "no edit follows from the comment"


def _ranked(choices: Choices) -> Iterator[tuple[Edit, float, bool]]:
    if options := choices.options():
        slate = choices.slate(options)
        for index, score in shipped_ranker().scores(slate)[:_MAX_CHECKS]:
            yield options[index].edit, score, is_wild_guess(slate, index, score)


def _guessed(request: Request, choices: Choices) -> Iterator[Scored]:
    for edit, score, wild in _ranked(choices):
        if not choices.fault(edit):
            yield _scored(request, choices, edit, score, wild=wild)


def _scored(
    request: Request, choices: Choices, edit: Edit, score: float, *, wild: bool = False
) -> Scored:
    revised = restored(request.source, choices.revised(edit))
    summary = _SUMMARIES[edit.origin.removeprefix("literal.")]
    return Scored(revised, score, edit.origin, summary, wild_guess=wild)
