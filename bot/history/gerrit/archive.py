"""A Gerrit mirror's merged changes, as an `Archive`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.forges.facts import Comment
from bot.history.facts import ChangedFile, Closed, PastThread, Place
from bot.history.gerrit import notes
from bot.history.gerrit.changes import Change, merged_changes, metas
from bot.history.gerrit.git import Repository
from bot.history.gerrit.patch_sets import PatchSets
from bot.history.gerrit.threads import answering_version, threads_of
from models.errors import NitmendError


class GerritArchive:
    name = "gerrit"
    """Not the folder's, so that a mirror can move. Comments' ids are unique across projects."""

    def __init__(self, folder: Path) -> None:
        self._repository = Repository(folder)
        self._files = PatchSets(self._repository)
        self._changes: dict[int, Change] = {}
        self._metas = metas(self._repository)
        if not self._metas:
            raise NitmendError(
                f"{folder} holds no Gerrit change (refs/changes/*/*/meta). Make the copy with "
                "`git clone --mirror`. For GitHub or GitLab, give the repository's address."
            )

    @property
    def unreadable_notes(self) -> int:
        return sum(change.unreadable_notes for change in self._changes.values())

    def closed(self) -> Iterator[Closed]:
        updated = {meta.number: meta.updated for meta in self._metas}
        for change in merged_changes(self._repository, self._metas):
            self._changes[change.number] = change
            head = change.patch_sets[-1]
            yield Closed(change.number, head, updated[change.number], change.merged, change.owner)

    def open(self, number: int) -> "MergedChange":
        return MergedChange(self._changes[number], self._repository, self._files)

    def close(self) -> None:
        self._repository.close()


@dataclass(frozen=True)
class MergedChange:
    change: Change
    repository: Repository
    files: PatchSets

    def past_threads(self) -> list[PastThread]:
        return [
            PastThread(self._place(t.opening), tuple(map(_comment, (t.opening, *t.replies))))
            for t in threads_of(self.change)
        ]

    def changed_files(self) -> list[ChangedFile]:
        head = self.change.patch_sets[-1]
        return [
            ChangedFile(path, before, self.files.patch(head, path))
            for path, before in self.files.changed_paths(head).items()
        ]

    def file(self, path: str, commit: str) -> bytes | None:
        stored = self.repository.read(f"{commit}:{path}")
        return None if stored is None else stored.content

    def can_write(self, account: str) -> bool:
        """A mirror does not say, so every reviewer counts."""
        return account != self.change.owner

    def _place(self, comment: notes.Comment) -> Place | None:
        commit, path, span = comment.commit, comment.path, comment.span
        if span is None:
            return None
        later_commit, later_path = answering_version(self.files, self.change, commit, path, span)
        changed = self.files.changed_lines(commit, path)
        added = any(each.first <= span.last <= each.last for each in changed)
        later = later_path, later_commit
        return Place(path, span, commit, commit, added, later=later, changed=changed)


def _comment(comment: notes.Comment) -> Comment:
    author, automated = str(comment.author), bool(comment.tag)
    return Comment(comment.uuid, author, comment.message, "", comment.written, automated)
