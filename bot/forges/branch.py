"""What a commit needs from a pull request's branch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from bot.forges.protocol import ForgeError

RECENT_COMMITS = 100


class Moved(ForgeError):
    """The branch is no longer at the expected commit."""


@dataclass(frozen=True)
class BranchFacts:
    in_fork: bool
    open_to_maintainers: bool
    """The fork's owner lets this repository's writers push."""
    guarded: bool
    """It is protected, or it is the repository's default branch."""
    tip: str


class Branch(Protocol):
    needs: str
    """What the token must have to commit, in the forge's words."""

    def facts(self) -> BranchFacts:
        """Raises `Gone` if the branch or its fork is deleted."""
        ...

    def recent_messages(self) -> Mapping[str, str]:
        """Of the latest commits, by their id. Read afresh."""
        ...

    def obstacle(self, path: str, head: str) -> str | None:
        """Why this forge's commit must leave the file alone, if it must."""
        ...

    def commit(self, head: str, message: str, files: Mapping[str, str]) -> str:
        """Sent once, and never forced. Returns the new commit's id, or raises `Moved`."""
        ...


@runtime_checkable
class HasBranch(Protocol):
    def branch(self) -> Branch: ...
