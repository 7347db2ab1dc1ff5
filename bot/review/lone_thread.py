"""A request that came from no forge, put through the triage of a pull request. Pure."""

from datetime import UTC, datetime

from bot.forges.facts import Anchor, Comment, Position, PullRequest, Thread
from bot.review.reasons import Reason
from bot.review.triage import Triage
from bot.review.verdicts import Attempt, Skip
from bot.settings import Policy
from models.revise.lines import Span
from models.revise.request import Request, Turn

_NOW = datetime(2000, 1, 1, tzinfo=UTC)


def triaged(request: Request, policy: Policy, *, has_model: bool) -> Attempt | Skip:
    """Where the thread makes several requests, the latest."""
    comments = tuple(
        Comment(str(number), turn.by, turn.body, "", _NOW, automated=turn.by == "bot")
        for number, turn in enumerate(_conversation(request))
    )
    anchor = Anchor(request.path, Position.CURRENT, Span(request.start_line, request.end_line))
    thread = Thread("0", anchor, comments)
    pull = PullRequest("", "author", "", True, True, (thread,), ())
    # The accounts here are roles, which no list of ignored accounts means.
    policy = policy.model_copy(update={"ignore_users": ()})
    triage = Triage(pull, policy, None, lambda account: account == "reviewer", _NOW, has_model)
    verdicts = triage.in_thread(thread) if any(c.body.strip() for c in comments) else []
    attempts = [each for each in verdicts if isinstance(each, Attempt)]
    skips = (each for each in verdicts if isinstance(each, Skip))
    return attempts[-1] if attempts else next(skips, Skip(thread, comments[0], Reason.NO_REQUEST))


def _conversation(request: Request) -> tuple[Turn, ...]:
    """The thread stands alone if there is no comment, or if it holds the comment."""
    comment, thread = request.comment.strip(), request.thread
    if thread and (not comment or any(turn.body.strip() == comment for turn in thread)):
        return thread
    before, after = thread[: request.position], thread[request.position :]
    return *before, Turn("reviewer", request.comment), *after
