"""What the queue holds: a pull request to review. Never a payload or a comment."""

import time
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import BaseModel, Field

ForgeName = Literal["github", "gitlab"]


class Job(BaseModel, frozen=True):
    """Stored as JSON, and read by later versions: add only fields that have a default."""

    forge: ForgeName
    project: str = Field(pattern=r"^[\w.+-]+(/[\w.+-]+)*$", max_length=1_000)
    number: int = Field(gt=0, lt=2**63)
    project_id: int | None = Field(default=None, gt=0, lt=2**63)
    """GitLab's, which outlasts a change of name."""
    installation: int | None = Field(default=None, gt=0, lt=2**63)
    """The GitHub App's."""
    received: float = Field(default_factory=time.time)
    attempt: int = 1

    @property
    def key(self) -> str:
        """Jobs with one key take turns."""
        return f"{self.forge}:{self.project_id or self.project.lower()}:{self.number}"

    @property
    def name(self) -> str:
        return f"{self.project}{'!' if self.forge == 'gitlab' else '#'}{self.number}"


def is_allowed(project: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(fnmatchcase(project.lower(), p.lower()) for p in patterns)
