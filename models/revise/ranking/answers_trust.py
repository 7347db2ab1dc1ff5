"""Whether a model's confidence in its own edit can be believed."""

import math
import threading
from collections import deque
from collections.abc import Mapping

_HIGHEST_CLAIM = 0.97
"""Authors refuse even plain requests, and the prompt says so. A higher claim is no estimate."""
_SURE, _SUREST = 0.9, 0.95
_FEW_OWN_WORDS, _NEAR_LINES = 2, 2
"""A strong model is sure only of a typo, or of the reviewer's own words on the commented lines."""
_REMEMBERED = 60
_BOASTS, _SHARE_OF_BOASTS = 3, 0.2
_HIGHEST_MEAN = 0.85
_HONEST_MEAN, _HONEST_WEIGHT = 0.6, 6
"""The mean claim is drawn towards an honest model's while there are few answers."""


class TrackRecord:
    """One model's latest claims, since this process began. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._claims: deque[float] = deque(maxlen=_REMEMBERED)
        self._boasts: deque[bool] = deque(maxlen=_REMEMBERED)

    def believes(self, claim: float, facts: Mapping[str, float]) -> bool:
        """Also remembers the claim."""
        is_plain = facts["unsaid"] <= math.log1p(_FEW_OWN_WORDS)
        is_plain &= facts["distance"] <= math.log1p(_NEAR_LINES)
        boasts = claim > _HIGHEST_CLAIM or (claim >= _SURE and not is_plain)
        with self._lock:
            self._claims.append(claim)
            self._boasts.append(boasts)
            count, total = len(self._claims), sum(self._claims)
            often_boasts = sum(self._boasts) >= max(_BOASTS, _SHARE_OF_BOASTS * count)
        mean = (total + _HONEST_MEAN * _HONEST_WEIGHT) / (count + _HONEST_WEIGHT)
        return not (boasts and claim >= _SUREST) and not often_boasts and mean <= _HIGHEST_MEAN
