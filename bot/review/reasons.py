"""Why a comment got no suggestion."""

from enum import Enum


class Reason(Enum):
    AUTOMATED = "only bots, ignored accounts or the account that Nitmend runs as wrote here"
    CLOSED = "the pull request is closed"
    RESOLVED = "the thread is resolved"
    OUTDATED = "the commented lines have changed since"
    REMOVED_LINES = "the comment is on removed lines"
    WHOLE_FILE = "the comment is on a whole file, not on lines"
    IGNORED_PATH = "the file is in ignore_paths"
    IGNORED_FILE_NEEDED = "the edit reaches a file that is in ignore_paths"
    HOLDS_SUGGESTION = "the thread already holds a suggestion"
    NO_REQUEST = "the comment asks for no change"
    SETTLED = "a later reply settles the request"
    FOR_ANOTHER_BOT = "the comment is addressed to another bot"
    ON_REQUEST = "the mode is on-request, and nobody asked"
    NO_WRITE_ACCESS = "the writer has no write access"
    ANSWERED = "it was already answered"
    BACKLOG = "the comment is from well before Nitmend's first run here"
    UNREADABLE = "the file is missing, too large or not UTF-8 text"
    NO_CANDIDATE = "no safe edit was found"
    LOW_CONFIDENCE = "the best edit is below min_confidence"
    OVER_BUDGET = "no edit is spelled out, and this pull request's token budget is spent"
    MODEL_FAILED = "no edit is spelled out, and the language model failed"
    FAULT = "Nitmend failed on this comment, and its log has the cause"
    TIMED_OUT = "the work on this comment passed the time limit"
    ALREADY_OFFERED = "the same change is already offered"
    UNPOSTABLE = "the change cannot be shown whole in a comment"
    DELETED = "the comment was deleted meanwhile"
    REJECTED = "the forge rejected the reply"
    NOT_POSTED = "the reply could not be posted"
    REFUSED = "only the author and people with write access can use /nitmend"

    @property
    def code(self) -> str:
        return self.name.lower()
