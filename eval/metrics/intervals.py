"""Bootstrap intervals."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def from_draws(value: float, draws: ArrayLike) -> Estimate:
    """The 95% percentile interval. Resamples on which the metric is undefined are left out."""
    low, high = np.nanpercentile(np.append(draws, value), [2.5, 97.5])
    return Estimate(float(value), float(low), float(high))


def bootstrap(
    statistic: Callable[[NDArray[Any]], float], size: int, seed: int, resamples: int = RESAMPLES
) -> Estimate | None:
    """`statistic` takes the positions of the examples to score."""
    from scipy import stats

    everything = np.arange(size)
    value = statistic(everything) if size else np.nan
    if np.isnan(value):
        return None
    if size == 1:
        return Estimate(float(value), 0.0, 1.0)
    # An undefined resample spoils scipy's own interval, which is not used.
    with warnings.catch_warnings(action="ignore", category=stats.DegenerateDataWarning):
        result = stats.bootstrap(
            [everything],
            statistic,
            n_resamples=resamples,
            batch=50,
            vectorized=False,
            method="percentile",
            rng=seed,
        )
    return from_draws(value, result.bootstrap_distribution)


def share(flags: ArrayLike, seed: int) -> Estimate | None:
    from scipy import stats

    values = np.asarray(flags, dtype=float)
    if len(np.unique(values)) == 1:
        # Every resample would agree, and claim a certainty that the sample does not give.
        exact = stats.binomtest(int(values.sum()), len(values)).proportion_ci()
        return Estimate(float(values[0]), float(exact.low), float(exact.high))
    return bootstrap(lambda at: float(values[at].mean()), len(values), seed)
