"""Trying a request again, where that is safe."""

from collections.abc import Callable

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from bot.forges.protocol import Unavailable

_TRIES = 3


def retrying(longest_wait: float, sleep: Callable[[float], None]) -> Retrying:
    """A rate limit that asks for more than `longest_wait` seconds is left to the caller."""
    return Retrying(
        retry=retry_if_exception(
            lambda e: isinstance(e, Unavailable) and (e.retry_after or 0) <= longest_wait
        ),
        stop=stop_after_attempt(_TRIES),
        wait=_wait,
        sleep=sleep,
        reraise=True,
    )


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, Unavailable) else None
    return 0.5 * state.attempt_number if asked is None else asked
