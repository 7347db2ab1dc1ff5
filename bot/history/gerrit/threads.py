"""A merged change's threads, and the version of the file that answers each."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.history.gerrit.changes import Change
from bot.history.gerrit.notes import Comment
from bot.history.gerrit.patch_sets import PatchSets
from models.revise.adoption import changes_near
from models.revise.lines import Span
from models.revise.request import Turn


@dataclass(frozen=True)
class Thread:
    opening: Comment
    replies: tuple[Comment, ...]


def threads_of(change: Change) -> list[Thread]:
    """In the order in which they were opened."""
    by_uuid = {comment.uuid: comment for comment in change.comments}
    replies: dict[str, list[Comment]] = {c.uuid: [] for c in by_uuid.values() if not c.parent}
    for comment in by_uuid.values():
        *_, root = comment, *_ancestors(comment, by_uuid)
        if root is not comment and root.uuid in replies:
            replies[root.uuid].append(comment)
    return [Thread(by_uuid[uuid], tuple(later)) for uuid, later in replies.items()]


def turn(comment: Comment, change: Change) -> Turn:
    """A mirror does not say who may write, so everyone but the owner counts as a reviewer."""
    if comment.tag:
        return Turn("bot", comment.message)
    return Turn("author" if str(comment.author) == change.owner else "reviewer", comment.message)


def answering_version(
    files: PatchSets, change: Change, commit: str, path: str, span: Span
) -> tuple[str, str]:
    """The commit and path of the first later patch set that changes the place, else the merged."""
    source = files.text(commit, path) or ""
    start = change.patch_sets.index(commit) + 1 if commit in change.patch_sets else -1
    for later in change.patch_sets[start:]:
        if files.text(later, path) is None:
            path = files.new_name(commit, later, path) or path
        commit = later
        if changes_near(span, source, files.text(commit, path) or ""):
            break
    return commit, path


def _ancestors(comment: Comment, by_uuid: dict[str, Comment]) -> Iterator[Comment]:
    seen = {comment.uuid}
    while comment.parent in by_uuid and comment.parent not in seen:
        comment = by_uuid[comment.parent]
        seen.add(comment.uuid)
        yield comment
