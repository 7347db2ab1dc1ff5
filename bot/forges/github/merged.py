"""A GitHub repository's merged pull requests, as an `Archive`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from bot.forges.diff import hunk_spans
from bot.forges.github import payloads
from bot.forges.github.api import GitHubApi, Json
from bot.forges.github.pull import GitHubPull
from bot.history.facts import ChangedFile, Closed, PastThread, Place
from models.revise.lines import Span


@dataclass(frozen=True)
class GitHubArchive:
    api: GitHubApi
    repository: str

    @property
    def name(self) -> str:
        return self.repository.lower()

    def closed(self) -> Iterator[Closed]:
        path = f"/repos/{self.repository}/pulls"
        for pull in self.api.pages(path, state="closed", sort="updated", direction="desc"):
            merged = pull.get("merged_at")
            yield Closed(
                number=pull["number"],
                head=pull["head"]["sha"],
                updated=datetime.fromisoformat(pull["updated_at"]),
                merged=datetime.fromisoformat(merged) if merged else None,
                author=(pull.get("user") or {}).get("login"),
            )

    def open(self, number: int) -> "MergedGitHubPull":
        return MergedGitHubPull(self.api, self.repository, number)


class MergedGitHubPull(GitHubPull):
    def past_threads(self) -> list[PastThread]:
        items = self._listing(f"{self._pull}/comments")
        by_id = {str(item["id"]): item for item in items}
        # No account is "ours" here: whoever runs `learn` is usually a reviewer too.
        threads = payloads.threads(items, own_account=None, resolved=())
        return [PastThread(_place(by_id[thread.id]), thread.comments) for thread in threads]

    def changed_files(self) -> list[ChangedFile]:
        return [
            ChangedFile(f["filename"], f.get("previous_filename", ""), f.get("patch") or "")
            for f in self._api.pages(f"{self._pull}/files")
        ]


def _place(root: Json) -> Place | None:
    if root.get("subject_type") == "file" or "LEFT" in (root.get("side"), root.get("start_side")):
        return None
    # The hunk ends at the commented line. Old comments have no line number besides.
    hunk = [line for line in root["diff_hunk"].split("\n")[1:] if line.startswith(("+", "-", " "))]
    counted = None
    if hunk and hunk[-1][0] != "-" and (spans := hunk_spans(root["diff_hunk"])):
        counted = spans[0].first + sum(line[0] != "-" for line in hunk) - 1
    last = root.get("original_line") or counted
    if last is None:
        return None
    first, commit = root.get("original_start_line") or last, root["original_commit_id"]
    shown = hunk[-1] if counted == last else None
    return Place(
        path=root["path"],
        span=Span(min(first, last), last),
        commit=commit,
        reviewed_commit=commit,
        added=shown is None or shown[0] == "+",
        last_line=shown and shown[1:],
    )
