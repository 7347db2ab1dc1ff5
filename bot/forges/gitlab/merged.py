"""A GitLab project's merged merge requests, as an `Archive`."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from bot.forges.facts import Comment
from bot.forges.gitlab import payloads
from bot.forges.gitlab.accounts import Accounts
from bot.forges.gitlab.api import GitLabApi, Json, project_path
from bot.forges.gitlab.merge_request import GitLabMergeRequest
from bot.forges.gitlab.positions import Line, ending_at, selected_range
from bot.history.facts import ChangedFile, Closed, PastThread, Place
from models.revise.lines import Span


class _OnlyBots(Accounts):
    """No account is "ours" here: whoever runs `learn` is usually a reviewer too."""

    @property
    def own_name(self) -> str:
        return ""


class GitLabArchive:
    def __init__(self, api: GitLabApi, project: str) -> None:
        self._api, self._project = api, project
        self._accounts = _OnlyBots(api)
        self.name = project.lower()

    def closed(self) -> Iterator[Closed]:
        path = f"{project_path(self._project)}/merge_requests"
        for request in self._api.pages(path, state="merged", order_by="updated_at", sort="desc"):
            updated = datetime.fromisoformat(request["updated_at"])
            # An imported merge request may have no date for its merge.
            merged = datetime.fromisoformat(request.get("merged_at") or request["updated_at"])
            author = (request.get("author") or {}).get("username")
            yield Closed(request["iid"], payloads.head(request), updated, merged, author)

    def open(self, number: int) -> "MergedRequest":
        return MergedRequest(self._api, self._project, number, self._accounts)


class MergedRequest(GitLabMergeRequest):
    def past_threads(self) -> list[PastThread]:
        discussions = ([n for n in notes if not n.get("system")] for _, notes in self._listing())
        return [
            PastThread(self._place(notes[0]), tuple(map(self._comment, notes)))
            for notes in discussions
            if notes and notes[0].get("position") and not payloads.is_internal(notes[0])
        ]

    def changed_files(self) -> list[ChangedFile]:
        diffs = self._optional_listing("diffs")
        return [ChangedFile(d["new_path"], d["old_path"], d.get("diff") or "") for d in diffs]

    def _comment(self, note: Json) -> Comment:
        # Nitmend often runs as an ordinary account that is only a Reporter.
        comment = super()._comment(note)
        is_ours = comment.body.startswith("<!-- nitmend") and self._members.level(
            comment.author or ""
        )
        return replace(comment, automated=True) if is_ours else comment

    def _place(self, note: Json) -> Place | None:
        position = note["position"]
        line = Line(position.get("old_line"), position.get("new_line"))
        start, end = selected_range(position) or (line, line)
        if position.get("position_type", "text") != "text":
            return None
        if line.new is None or start.new is None or end.new is None:
            return None
        return Place(
            path=position["new_path"],
            span=ending_at(line.new, Span(*sorted((start.new, end.new)))),
            commit=position["head_sha"],
            reviewed_commit=self._reviewed(position["head_sha"], payloads.created(note)),
            added=line.old is None,
        )

    def _reviewed(self, commit: str, written: datetime) -> str:
        """The head when the note was written, unless the note is tied to an older one."""
        heads = [v["head_commit_sha"] for v in self._versions if payloads.created(v) <= written]
        return commit if commit in heads or not heads else heads[0]

    @cached_property
    def _versions(self) -> list[Json]:
        """Newest first."""
        return sorted(self._optional_listing("versions"), key=lambda version: -version["id"])
