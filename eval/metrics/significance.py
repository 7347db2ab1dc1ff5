"""Whether two systems differ by more than chance."""

from collections.abc import Sequence

from scipy import stats

from eval.metrics.case import Case
from eval.metrics.revision import is_right


def paired_p_value(cases: Sequence[Case], baseline: Sequence[Case]) -> float | None:
    """Wilcoxon's signed-rank test of being right, on the examples that both systems met."""
    theirs = {case.id: is_right(case) for case in baseline}
    gains = [is_right(case) - theirs[case.id] for case in cases if case.id in theirs]
    if not gains:
        return None
    return float(stats.wilcoxon(gains).pvalue) if any(gains) else 1.0


def bonferroni(p_value: float, comparisons: int) -> float:
    return min(1.0, p_value * comparisons)
