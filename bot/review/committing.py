"""`/nitmend commit`: the open suggestions as one commit on the pull request's branch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.apply.plan import Plan, plan
from bot.apply.suggestions import LeftOut, OpenSuggestion
from bot.forges.branch import Branch, BranchFacts, HasBranch, Moved
from bot.forges.facts import Comment, PullRequest
from bot.forges.protocol import Forbidden, Forge, Gone, Rejected, Unavailable
from bot.review.open_suggestions import open_suggestions
from bot.review.render import phrase, plain
from bot.settings import REPOSITORY_FILE, Settings

_MAX_LISTED = 30
_CI_FILE = re.compile(
    r"\.github/(?:workflows|actions)/.*|\.gitlab/(?:ci/.*|.*\.ya?ml)"
    r"|\.(?:ci|circleci|buildkite|woodpecker|(?:gitea|forgejo)/workflows)/.*"
    r"|(?:.*/)?(?:action\.ya?ml|jenkinsfile[^/]*|[^/]*gitlab-ci[^/]*\.ya?ml"
    r"|\.?(?:travis|drone|cirrus|appveyor|woodpecker|azure-pipelines|bitbucket-pipelines)"
    r"[^/]*\.ya?ml)",
    re.IGNORECASE | re.DOTALL,
)
_MOVED = "the branch has moved meanwhile. Look at the suggestions, and ask again"


@dataclass(frozen=True)
class Committed:
    text: str
    """The answer to the command."""
    head: str | None = None
    """The new commit, if there is one."""


class _Refused(Exception):
    """The message says why there is no commit."""


def commit_suggestions(forge: Forge, settings: Settings, command: Comment) -> Committed:
    """Raises `Unavailable` if the forge fails. The next run then finds the commit, or makes it."""
    pull = forge.pull_request()
    try:
        if command.author is None or command.author != pull.author:
            return Committed("No commit: only the author can ask for one.")
        if not pull.is_open:
            return Committed("No commit: the pull request is closed.")
        if not (isinstance(forge, HasBranch) and settings.allow_commit):
            raise _Refused(
                f"commits are off here. A maintainer can set `allow_commit = true` in "
                f"`{REPOSITORY_FILE}` on the default branch"
            )
        return _Committer(forge, forge.branch(), pull, settings, command).commit()
    except _Refused as refusal:
        instead = f"To take the suggestions in your checkout, run `nitmend apply {pull.url}`."
        return Committed(f"No commit: {refusal}.\n\n{instead}")


@dataclass(frozen=True)
class _Committer:
    forge: Forge
    branch: Branch
    pull: PullRequest
    settings: Settings
    command: Comment

    def commit(self) -> Committed:
        try:
            facts = self.branch.facts()
            earlier = self._earlier_commit()
        except (Gone, Forbidden):
            raise _Refused("the branch is deleted, or Nitmend's token cannot read it") from None
        if earlier:
            return Committed(f"Committed the suggestions as {earlier}.", earlier)
        self._check(facts)
        result, left_out = self._plan()
        if not result.files:
            reason = "no open suggestion can be committed" if left_out else "no suggestion is open"
            return Committed(f"No commit: {reason}.{self._listing(left_out)}")
        head = self._send(result, facts)
        text = f"Committed {_count(len(result.applied))} as {head}.{self._listing(left_out)}"
        return Committed(text, head)

    def _check(self, facts: BranchFacts) -> None:
        if facts.in_fork and not facts.open_to_maintainers:
            raise _Refused("the branch is in a fork that does not allow edits by maintainers")
        # Anyone can open a pull request from a branch to which they could not push.
        if not facts.in_fork and not self.forge.can_write(self.pull.author or ""):
            raise _Refused("the branch is in this repository, and you have no write access to it")
        if facts.guarded:
            raise _Refused("Nitmend never commits to a protected or a default branch")
        if facts.tip != self.pull.head:
            raise _Refused(_MOVED)

    def _plan(self) -> tuple[Plan, list[LeftOut]]:
        found = open_suggestions(self.forge, self.pull, self.settings)
        unendorsed = [LeftOut(s, "no writer has endorsed it") for s in found.unendorsed]
        obstacles = {s: why for s in found.taken if (why := self._obstacle(s))}
        result = plan((s for s in found.taken if s not in obstacles), found.head, found.head)
        barred = [LeftOut(s, why) for s, why in obstacles.items()]
        return result, [*result.left_out, *barred, *found.left_out, *unendorsed]

    def _obstacle(self, suggestion: OpenSuggestion) -> str | None:
        if suggestion.written > (self.command.edited or self.command.created):
            return "it was written or edited after your command"
        for path in suggestion.paths:
            if _CI_FILE.fullmatch(path):
                return f"{path} configures CI"
            if why := self.branch.obstacle(path, self.pull.head):
                return why
        return None

    def _send(self, result: Plan, facts: BranchFacts) -> str:
        try:
            return self.branch.commit(self.pull.head, self._message(result), result.files)
        except (Moved, Unavailable) as error:
            # A racing run may have made it, and a server error does not prove that we did not.
            if earlier := self._earlier_commit():
                return earlier
            if isinstance(error, Moved):
                raise _Refused(_MOVED) from None
            raise
        except (Forbidden, Gone):
            if facts.in_fork:
                raise _Refused(
                    "the branch is in a fork, which Nitmend's token cannot push to"
                ) from None
            raise _Refused(f"Nitmend's token cannot push. It needs {self.branch.needs}") from None
        except Rejected:
            raise _Refused(
                "the commit was rejected. A rule of the repository may forbid it, or Nitmend's "
                f"token may lack {self.branch.needs}"
            ) from None

    def _message(self, result: Plan) -> str:
        """It holds nobody's text, which could close an issue, mention someone or skip CI."""
        urls = "\n".join(dict.fromkeys(suggestion.url for suggestion in result.applied))
        return f"Apply {_count(len(result.applied))} from code review\n\n{urls}\n\n{self._trailer}"

    def _earlier_commit(self) -> str | None:
        messages = self.branch.recent_messages().items()
        return next((sha for sha, text in messages if self._trailer in text.splitlines()), None)

    def _listing(self, left_out: Sequence[LeftOut]) -> str:
        lines = [
            f"- [{plain(each.suggestion.place)}]({each.suggestion.url}): {phrase(each.why)}."
            for each in left_out[:_MAX_LISTED]
        ]
        if len(left_out) > _MAX_LISTED:
            lines.append(f"- and {len(left_out) - _MAX_LISTED} more.")
        return "\n\nLeft out:\n\n" + "\n".join(lines) if lines else ""

    @property
    def _trailer(self) -> str:
        return f"Nitmend-Command: {self.command.url}"


def _count(suggestions: int) -> str:
    return f"{suggestions} suggestion{'' if suggestions == 1 else 's'}"
