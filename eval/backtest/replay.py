"""A history, a comment at a time. Only what the page shows is kept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from bot.review.budget import Budget
from bot.review.reasons import Reason
from bot.review.suggestion import Suggestion
from bot.review.triage import Skip
from bot.settings import Settings
from bot.toolkit import Toolkit
from eval.backtest.decision import decide
from eval.backtest.timeline import Timeline
from eval.reports.snippets import Line, commented_lines, diff_of
from models.errors import NitmendError
from models.revise.history import Example, read_history
from models.revise.ranking.recalibration import is_right
from models.revise.request import Request
from models.revise.reviser import Reviser
from models.tone.verdict import Sentiment

Track = Callable[[Iterable[tuple[int, Example]], int], Iterable[tuple[int, Example]]]

_TONE_BATCH = 256


@dataclass(frozen=True, slots=True)
class Edit:
    """The bot's best edit, whether or not it is confident enough to post."""

    diff: list[Line]
    confidence: float
    description: str
    matches: bool


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    date: datetime | None
    place: str
    comment: str
    code: list[Line]
    authors_diff: list[Line]
    edit: Edit | None
    silence: Reason | None
    """Why there is no edit."""
    tokens: int
    live_suggestion: str


@dataclass
class Replay:
    name: str
    model: str | None
    threshold: float
    cases: list[Case] = field(default_factory=list)
    """Oldest first."""
    sentiments: list[Sentiment] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stopped: str | None = None
    """Why it ended before the last comment."""


def replay(
    history: Path,
    settings: Settings,
    *,
    since: datetime | None = None,
    limit: int | None = None,
    own_examples: bool = True,
    track: Track = lambda rows, total: rows,
) -> Replay:
    """The file is read twice, so that a bad row shows before any token is spent."""
    toolkit = Toolkit(settings.model_copy(update={"examples": None}))
    generator = toolkit.generator
    draws_examples = own_examples and generator is not None and generator.shots > 0
    timeline = Timeline(read_history(history), keep_examples=draws_examples)
    places = timeline.places(since, limit)
    if not places:
        wanted = f" dated {since:%Y-%m-%d} or later" if since else ""
        raise NitmendError(f"{history} holds no comment{wanted}. `nitmend learn` mines them.")
    result = Replay(history.name, settings.model, toolkit.min_confidence(settings))
    # With no threshold, every edit comes back, and the page can show what each threshold gives.
    policy = settings.model_copy(update={"min_confidence": 0, "mode": "automatic"})
    ranker, wanted_places = toolkit.reviser.ranker, set(places)
    cases: dict[int, Case] = {}
    rows = (pair for pair in enumerate(read_history(history)) if pair[0] in wanted_places)
    for place, row in track(rows, len(places)):
        if generator and draws_examples:
            examples = timeline.examples_for(place)
            toolkit.reviser = Reviser(generator.with_examples(examples), ranker)
        budget = Budget(settings.budget, 0)
        decision = decide(row.request, policy, toolkit, budget)
        if budget.model_down:
            result.stopped = f"Stopped after {len(cases):,} comments. {budget.failures[-1]}"
            break
        result.warnings += [text for text in budget.failures if text not in result.warnings]
        cases[place] = _case(row, decision, budget.spent)
    result.cases = [cases[place] for place in places if place in cases]
    result.sentiments = list(_sentiments(result.cases, toolkit))
    return result


def _case(row: Example, decision: Suggestion | Skip, tokens: int) -> Case:
    request = row.request
    return Case(
        id=row.id,
        date=row.date,
        place=f"{request.path}:{request.start_line}",
        comment=request.comment,
        code=commented_lines(request),
        authors_diff=diff_of(request.source, row.revised),
        edit=_edit(request, row.revised, decision) if isinstance(decision, Suggestion) else None,
        silence=decision.reason if isinstance(decision, Skip) else None,
        tokens=tokens,
        live_suggestion=row.suggestion,
    )


def _edit(request: Request, authors: str, suggestion: Suggestion) -> Edit:
    ours = suggestion.change.revised
    matches = is_right(request.source, ours, authors)
    diff = diff_of(request.source, ours)
    return Edit(diff, suggestion.confidence, suggestion.description, matches)


def _sentiments(cases: list[Case], toolkit: Toolkit) -> Iterator[Sentiment]:
    # A prompted classifier would spend tokens on every comment.
    classifier = toolkit.shipped_classifier if toolkit.tone_asks_model else toolkit.classifier()
    comments = (case.comment for case in cases)
    while batch := list(islice(comments, _TONE_BATCH)):
        yield from (tone.sentiment for tone in classifier.classify(batch))
