"""Why a thread is left out of the history, and why a row may have no edit of its own."""

from enum import Enum


class _Coded(Enum):
    @property
    def code(self) -> str:
        return self.name.lower()


class Omission(_Coded):
    AUTOMATED = "written by a bot or an ignored account"
    OUTSIDER = "written by someone without write access, or by a Gerrit change's owner"
    NO_COMMENT = "a command with no request"
    IGNORED_PATH = "on a file in ignore_paths"
    NO_LINES = "on removed lines, a whole file or a commit message"
    UNREADABLE = "the reviewed file is gone from the forge, too large or not UTF-8 text"
    MISPLACED = "the lines are not where the forge says"


class Doubt(_Coded):
    FILE_REMOVED = "the file was removed"
    REWRITTEN = "the code around it was rewritten"
    PARTIAL = "its change does not parse without the author's other changes"
    SHARED = "one change answers several comments"
    REBASED = "a rebase changed its lines"
    UNCERTAIN = "lines beside it changed, perhaps for another reason"
