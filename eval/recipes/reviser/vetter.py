"""Fitting the editor's confidence, on threads that neither it nor the operators' scorer saw."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sklearn.linear_model import LogisticRegression

from bot.review.lone_thread import triaged
from bot.review.verdicts import Attempt
from bot.settings import Policy
from eval.live.threads import LiveThread
from eval.recipes.ranker.calibrate import Result, calibration_of
from models.revise.adoption import Fate
from models.revise.llm.editor.runtime import Editor
from models.revise.ranking.features import Features
from models.revise.ranking.options import Slate
from models.revise.ranking.scorer import UNCALIBRATED, Scorer
from models.revise.ranking.trees import matrix
from models.revise.ranking.vetting import INTERCEPT, Entry, Vetter, entries_of, leading


@dataclass(frozen=True)
class Case:
    organisation: str
    entries: list[Entry]
    fates: list[Fate]


def case_of(thread: LiveThread, editor: Editor, scorers: Mapping[str, Scorer]) -> Case:
    """`scorers` has, for each organisation, one that never saw it."""
    request, entries = thread.request, list[Entry]()
    if isinstance(attempt := triaged(request, Policy(), has_model=False), Attempt):
        slate = Slate(replace(request, comment=attempt.request))
        entries = entries_of(slate, editor, leading(slate, scorers[thread.organisation]))
    fates = [thread.fate(each.edit.revised) for each in entries]
    light = [replace(each, edit=replace(each.edit, revised="", files={})) for each in entries]
    return Case(thread.organisation, light, fates)


def fit_weights(cases: Sequence[Case]) -> dict[str, Features]:
    """Logistic regression. Boosted trees did worse in organisations that they had not seen."""
    by_kind: dict[str, list[tuple[Features, bool]]] = defaultdict(list)
    for case in cases:
        for entry, fate in zip(case.entries, case.fates, strict=True):
            # An edit in doubt is shown only on command, where a part of the change is no answer.
            is_right = fate is Fate.EXACT if entry.edit.doubt else fate.adopted
            by_kind[entry.kind].append((entry.facts, is_right))
    weights = {}
    for kind, rows in sorted(by_kind.items()):
        facts, labels = zip(*rows, strict=True)
        names = sorted(facts[0])
        fitted = LogisticRegression(max_iter=500).fit(matrix(facts, names), labels)
        values = (round(float(value), 3) for value in (*fitted.intercept_, *fitted.coef_[0]))
        weights[kind] = dict(zip((INTERCEPT, *names), values, strict=True))
    return weights


def left_out_results(cases: Sequence[Case]) -> Iterator[Result]:
    """Each organisation's best edits, by weights that were fitted on the others."""
    for name in sorted({case.organisation for case in cases}):
        weights = fit_weights([case for case in cases if case.organisation != name])
        vetter = Vetter(weights=weights, calibration=UNCALIBRATED)
        for case in cases:
            if case.organisation == name and case.entries:
                entry, score = vetter.best(case.entries)
                adopted = case.fates[case.entries.index(entry)].adopted
                yield Result(name, score, adopted, postable=not entry.hindrance)


def fit_vetter(cases: Sequence[Case], results: Sequence[Result]) -> Vetter:
    calibration = calibration_of([each for each in results if each.postable])
    return Vetter(weights=fit_weights(cases), calibration=calibration)
