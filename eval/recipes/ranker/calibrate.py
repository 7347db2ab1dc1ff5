"""Calibrating on each source's cases, as scored by a ranker that never saw that source."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from eval.recipes.ranker.cases import Case
from eval.recipes.ranker.fit import fit_ranker
from models.revise.ranking.ranker import PROMPTED, SETUPS, TUNED, Ranker, is_wild_guess, setup_of
from models.revise.ranking.recalibration import Outcome, posted, with_curves, with_threshold

_HALVES = 2


@dataclass(frozen=True)
class Scored:
    """One source under one set-up."""

    comments: int
    right: int
    outcomes: list[Outcome]
    """Only those that the bot would consider posting."""


Results = Mapping[tuple[str, str], Scored]
"""By set-up and source."""


def outcome_of(ranker: Ranker, case: Case) -> Outcome | None:
    """What the reviser would choose."""
    if case.spelled_out:
        return Outcome(case.setup, 0.0, True, case.right[0])
    scores = ranker.scores(case.slate) if case.safe else []
    best = next(((index, score) for index, score in scores if case.safe[index]), None)
    if best is None:
        return None
    wild = is_wild_guess(case.slate, *best)
    return Outcome(setup_of(case.slate), best[1], False, case.right[best[0]], wild)


def _splits(cases: Sequence[Case]) -> Iterator[tuple[list[Case], list[Case]]]:
    for source in sorted({case.source for case in cases}):
        others = [case for case in cases if case.source != source]
        own = [case for case in cases if case.source == source]
        known = {case.setup for case in others}
        yield others, [case for case in own if case.setup in known]
        # GPT-3.5's answers come from one source, which can only be left out by halves.
        for half in range(_HALVES) if any(case.setup not in known for case in own) else ():
            left_out = [case for case in own if case.half == half and case.setup not in known]
            yield others + [case for case in own if case.half != half], left_out


def left_out_results(cases: Sequence[Case]) -> Results:
    found: dict[tuple[str, str], list[tuple[Case, Outcome | None]]] = defaultdict(list)
    for training, left_out in _splits(cases):
        ranker = fit_ranker(training)
        for case in (each for each in left_out if not each.stand_in):
            found[case.setup, case.source].append((case, outcome_of(ranker, case)))
    return {
        key: Scored(
            len(pairs),
            sum(outcome.right for _, outcome in pairs if outcome),
            [outcome for case, outcome in pairs if outcome and case.asks],
        )
        for key, pairs in sorted(found.items())
    }


def calibrated(ranker: Ranker, results: Results) -> Ranker:
    # Each row has a literal case, so the others would count its outcome a second time.
    own = [o for (setup, _), s in results.items() for o in s.outcomes if o.setup == setup]
    ranker = with_curves(ranker, own)
    for setup in SETUPS:
        if groups := [scored.outcomes for key, scored in results.items() if key[0] == setup]:
            ranker = with_threshold(ranker, setup, groups)
    if not any(setup == TUNED for setup, _ in results):
        borrowed = {**ranker.calibrations, TUNED: ranker.calibrations[PROMPTED]}
        ranker = replace(ranker, calibrations=borrowed)
    return ranker


def summary(ranker: Ranker, results: Results) -> Iterator[str]:
    yield "| Set-up | Source left out | Rows | Exact match | Threshold | Posts | Precision |"
    yield "|---|---|---|---|---|---|---|"
    for (setup, source), scored in results.items():
        posts = posted(ranker, setup, scored.outcomes)
        precision = sum(each.right for each in posts) / max(1, len(posts))
        yield (
            f"| {setup} | {source} | {scored.comments:,} | {scored.right / scored.comments:.1%} "
            f"| {ranker.calibrations[setup].threshold:.2f} | {len(posts) / scored.comments:.1%} "
            f"| {precision:.1%} |"
        )
