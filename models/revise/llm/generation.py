"""What comes of asking a model once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from models.revise.request import Candidate, Request


@dataclass(frozen=True)
class Generation:
    candidates: list[Candidate]
    """Whole answers. Only a model that searches has more than one."""
    tokens: int
    summary: str = ""
    refusal: str = ""
    """Why the model chose to make no edit."""
    fault: str = ""
    """Why its answer could not be read as an edit."""
    again: "Callable[[str], Generation] | None" = None
    """Asks once more, given what is wrong. None when the model has had its chance."""


class CandidateSource(Protocol):
    @property
    def searches(self) -> bool:
        """True of a fine-tuned model."""
        ...

    def generate(self, request: Request) -> Generation:
        """Raises `ModelError`."""
        ...
