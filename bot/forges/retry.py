"""Trying a request again, where that is safe."""

from collections.abc import Callable

from tenacity import RetryCallState, Retrying, stop_after_attempt

from bot.forges.protocol import Throttled, Unavailable

LONGEST_WAIT = 65
"""Seconds. A little over the minute that a forge asks for when it names no time."""

_TRIES = 3
_THROTTLE_WAITS = (5, 60)


def retrying(
    longest_wait: float, sleep: Callable[[float], None], *, on: type[Unavailable] = Unavailable
) -> Retrying:
    """A rate limit that asks for more than `longest_wait` seconds is left to the caller."""

    def wait(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return pause_after(error, state.attempt_number) if isinstance(error, on) else float("inf")

    return Retrying(
        retry=lambda state: wait(state) <= longest_wait,
        stop=stop_after_attempt(_TRIES),
        wait=wait,
        sleep=sleep,
        reraise=True,
    )


def pause_after(error: Unavailable, failures: int) -> float:
    if error.retry_after is not None:
        return error.retry_after
    if isinstance(error, Throttled):
        return _THROTTLE_WAITS[min(failures, len(_THROTTLE_WAITS)) - 1]
    return 0.5 * failures
