"""What the review needs from a forge, and how a forge fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from bot.forges.facts import Comment, PullRequest, Spot, Thread
from models.errors import NitmendError
from models.revise.lines import Span

MAX_FILE_BYTES = 1_000_000
MAX_LOOKUPS = 15
"""Accounts asked about one by one. Past that, one listing of the members answers for the rest."""

Patiently = Callable[[Callable[[], Any]], Any]
"""Makes a call, and makes it again after a wait if it is `Throttled`."""


class ForgeError(NitmendError):
    """A request failed. The message holds no secret and no comment text."""


class Unavailable(ForgeError):
    """Down, slow or rate-limited. A write that fails so may still have been stored."""

    def __init__(self, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Throttled(Unavailable):
    """Refused for coming too fast. Nothing was stored, so it is safe to send again."""


class Forbidden(ForgeError):
    """The token is valid but lacks a permission."""


class Gone(ForgeError):
    """It does not exist, or no longer."""


class Rejected(ForgeError):
    """The forge will never accept this write."""


class Blocked(ForgeError):
    """The forge accepts no such write until a person clears the way."""


class FileSource(Protocol):
    def file(self, path: str, commit: str) -> bytes | None:
        """None if it is missing, not a regular file, or over `MAX_FILE_BYTES`."""
        ...


class ChangedFiles(FileSource, Protocol):
    """A pull request's files, and where in them a suggestion can go."""

    @property
    def reach(self) -> int:
        """How many lines around a thread's last line a reply's suggestion can replace.

        0 means exactly the thread's own lines.
        """
        ...

    def patch(self, path: str) -> str:
        """The file's hunks, within which `start_thread` may be used. Empty if none is shown."""
        ...

    def changed_paths(self) -> Sequence[str]:
        """The files that the pull request adds or changes."""
        ...


class Forge(ChangedFiles, Protocol):
    """One pull request on one forge. A method that creates something sends it at most once."""

    def settings_file(self) -> str | None:
        """`.nitmend.toml` on the default branch."""
        ...

    def pull_request(self) -> PullRequest: ...

    def head(self) -> str:
        """The head commit, read afresh."""
        ...

    def thread_comments(self) -> Sequence[Comment]:
        """Every comment on a file, read afresh, oldest first."""
        ...

    def conversation(self) -> Sequence[Comment]:
        """Every comment that is on no file, read afresh, oldest first. May omit review bodies."""
        ...

    def can_write(self, account: str) -> bool: ...

    def is_member(self, account: str) -> bool:
        """Whether the project has let it in, as it must the account that Nitmend posts as."""
        ...

    def reply(self, thread: Thread, body: str) -> Comment: ...

    def start_thread(self, path: str, span: Span, commit: str, body: str) -> Comment: ...

    def comment(self, body: str) -> Comment: ...

    def edit(self, comment: Comment, body: str) -> None: ...

    def delete(self, comment: Comment) -> None: ...

    def add_label(self, name: str) -> None: ...


@runtime_checkable
class InternalNotes(Protocol):
    """A forge with comments that only members see."""

    def internal_note(self, body: str) -> Comment: ...


@runtime_checkable
class Reactions(Protocol):
    def thumbs_down(self, comment: Comment) -> Sequence[str]:
        """The accounts that gave one to a comment on the code."""
        ...


@dataclass(frozen=True)
class Draft:
    body: str
    target: Thread | Spot


@runtime_checkable
class Reviews(Protocol):
    """A forge that can send many comments with one notification."""

    def clear_drafts(self, is_ours: Callable[[str], bool]) -> bool:
        """Delete what our account has left unpublished, where `is_ours` knows the text.

        Returns whether `publish` may be used: not while someone else's drafts are in the way.
        """
        ...

    def publish(
        self, drafts: Sequence[Draft], commit: str, label: str, patiently: Patiently
    ) -> None:
        """A draft that the forge refuses is left out. After a failure, drafts may remain.

        `label` is a text by which `is_ours` will know a review that holds no draft yet.
        """
        ...
