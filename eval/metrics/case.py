"""What a system made of one example."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    id: str
    truth: str
    """A label, or the code that the author committed."""
    predicted: str | None
    """None where the system gave no answer."""
    text: str = ""
    """The comment."""
    probabilities: Mapping[str, float] | None = None
    source: str | None = None
    """The code before the revision. A case without it is a classification."""
    path: str = ""
    confidence: float | None = None
    posted: bool = True
    """Whether the bot would have posted this revision unprompted."""
    fate: str = ""
    """Where it is judged by adoption: `exact`, `further`, `other` or `untouched`."""
