"""Why a thread is left out of the history."""

from enum import Enum


class Omission(Enum):
    AUTOMATED = "written by a bot or an ignored account"
    OUTSIDER = "written by someone without write access (--all-reviewers keeps these)"
    NO_COMMENT = "a command with no request"
    IGNORED_PATH = "on a file in ignore_paths"
    NO_LINES = "on removed lines or a whole file"
    UNREADABLE = "the reviewed file is gone from the forge, too large or not UTF-8 text"
    MISPLACED = "the lines are not where the forge says"
    FILE_REMOVED = "the file was removed before the merge"
    REWRITTEN = "the code around it was rewritten"
    PARTIAL = "its change does not parse without the author's other changes"
    SHARED = "one change answers several comments"
    REBASED = "a rebase changed its lines"
    UNCERTAIN = "lines beside it changed, perhaps for another reason"

    @property
    def code(self) -> str:
        return self.name.lower()
