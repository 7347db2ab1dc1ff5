"""One row of history, put through the live bot's own triage and proposal."""

from dataclasses import dataclass
from datetime import UTC, datetime

from bot.forges.facts import Anchor, Comment, Position, PullRequest, Thread
from bot.review.budget import Budget
from bot.review.files import PullFiles
from bot.review.propose import Proposer
from bot.review.reasons import Reason
from bot.review.suggestion import Suggestion
from bot.review.triage import Attempt, Skip, Triage
from bot.settings import Policy
from bot.toolkit import Toolkit
from models.revise.lines import Span
from models.revise.request import Request

_HEAD = "history"


@dataclass(frozen=True)
class _OneFile:
    request: Request
    reach: int = 0

    def file(self, path: str, commit: str) -> bytes:
        return self.request.source.encode(errors="surrogatepass")

    def patch(self, path: str) -> str:
        return ""

    def changed_paths(self) -> list[str]:
        return []


def decide(request: Request, policy: Policy, toolkit: Toolkit, budget: Budget) -> Suggestion | Skip:
    """As if a maintainer had just written the comment, on an open pull request."""
    now = datetime.now(UTC)
    # The thread's other comments come first, so that none of them settles the request.
    comments = tuple(
        Comment(str(number), "reviewer", body, "", now)
        for number, body in enumerate((*(t.body for t in request.thread), request.comment))
    )
    span = Span(request.start_line, request.end_line)
    thread = Thread("0", Anchor(request.path, Position.CURRENT, span, _HEAD), comments)
    pull = PullRequest("", "author", _HEAD, True, True, (thread,), ())
    verdict = next(Triage(pull, policy, None, lambda account: True, now).verdicts())
    if isinstance(verdict, Attempt):
        forge = _OneFile(request)
        return Proposer(PullFiles(forge), toolkit, policy, budget, _HEAD, {}).decide(verdict)
    if isinstance(verdict, Skip) and request.comment.strip():
        return verdict
    return Skip(thread, comments[-1], Reason.NO_REQUEST)
