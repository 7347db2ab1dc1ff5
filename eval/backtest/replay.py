"""A history, a comment at a time. Only what the page shows is kept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path

from bot.history.replay import Replayer
from bot.review.reasons import Reason
from bot.review.suggester import Verdict
from bot.settings import Settings
from bot.toolkit import Toolkit
from eval.reports.snippets import Line, commented_lines, diff_of
from models.errors import NitmendError
from models.revise.adoption import MARGIN, Fate
from models.revise.history import Example
from models.revise.line_edits import applied, edits_between
from models.revise.lines import Span, split_lines
from models.tone.verdict import Sentiment

_Decided = tuple[int, Example, Verdict]
Track = Callable[[Iterable[_Decided], int], Iterable[_Decided]]

_TONE_BATCH = 256


@dataclass(frozen=True, slots=True)
class Edit:
    """The bot's best edit, whether or not it is confident enough to post."""

    diff: list[Line]
    confidence: float
    description: str
    fate: Fate
    posted: bool


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    date: datetime | None
    place: str
    comment: str
    code: list[Line]
    authors_diff: list[Line]
    """Their edits around the comment, and those that touch the bot's."""
    edit: Edit | None
    silence: Reason | None
    why_silent: str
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
    chosen = settings.model_copy(update={"examples": None})
    replayer = Replayer(history, chosen, own_examples=own_examples)
    places, budget = replayer.places(since, limit), replayer.suggester.budget
    if not places:
        wanted = f" dated {since:%Y-%m-%d} or later" if since else ""
        raise NitmendError(f"{history} holds no comment{wanted}. `nitmend learn` mines them.")
    result = Replay(history.name, settings.model, replayer.toolkit.min_confidence(settings))
    cases: dict[int, Case] = {}
    for place, row, verdict in track(replayer.verdicts(places), len(places)):
        if verdict.silence is Reason.MODEL_FAILED or verdict.proposal.model_unavailable:
            result.stopped = f"Stopped after {len(cases):,} comments. {budget.failures[-1]}"
            break
        cases[place] = _case(row, verdict)
    result.warnings = [text for text in budget.failures if text not in (result.stopped or "")]
    result.cases = [cases[place] for place in places if place in cases]
    result.sentiments = list(_sentiments(result.cases, replayer.toolkit))
    return result


def _case(row: Example, verdict: Verdict) -> Case:
    request, edit = row.request, None
    ours = verdict.revised if verdict.rests_on_threshold else None
    if ours is not None:
        diff = diff_of(request.source, ours)
        edit = Edit(diff, verdict.confidence, verdict.proposal.reason, row.fate(ours), verdict.post)
    return Case(
        id=row.id,
        date=row.date,
        place=f"{request.path}:{request.start_line}",
        comment=request.comment,
        code=commented_lines(request),
        authors_diff=diff_of(request.source, _authors_answer(row, ours)),
        edit=edit,
        silence=verdict.silence,
        why_silent="" if verdict.post else verdict.reason,
        tokens=verdict.proposal.tokens,
        live_suggestion=row.suggestion,
    )


def _authors_answer(row: Example, ours: str | None) -> str:
    """The later file holds the answers to the other comments too, which would bury this one's."""
    if row.later is None:
        return row.revised
    request, lines = row.request, split_lines(row.request.source)
    spans = [Span(request.start_line - MARGIN, request.end_line + MARGIN)]
    spans += [edit.span for edit in edits_between(lines, split_lines(ours or request.source))]
    edits = edits_between(lines, split_lines(row.later))
    return "".join(applied(lines, (e for e in edits if not all(map(e.distance, spans)))))


def _sentiments(cases: list[Case], toolkit: Toolkit) -> Iterator[Sentiment]:
    # A prompted classifier would spend tokens on every comment.
    classifier = toolkit.shipped_classifier if toolkit.tone_asks_model else toolkit.classifier()
    comments = (case.comment for case in cases)
    while batch := list(islice(comments, _TONE_BATCH)):
        yield from (tone.sentiment for tone in classifier.classify(batch))
