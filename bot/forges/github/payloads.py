"""GitHub's JSON, as forge-neutral facts."""

from collections.abc import Collection, Sequence
from datetime import datetime

from bot.forges.diff import last_old_lines
from bot.forges.facts import Anchor, Comment, Position, Thread
from bot.forges.github.api import Json
from models.revise.lines import Span

# GitHub numbers each kind of comment on its own, so our ids start with the kind.
ON_CODE, IN_CONVERSATION, REVIEW_BODY = "c", "i", "r"


def login(item: Json) -> str | None:
    return (item.get("user") or {}).get("login")


def is_bot(item: Json) -> bool:
    return (item.get("user") or {}).get("type") == "Bot"


def comment(kind: str, item: Json, own_account: str | None) -> Comment:
    author = login(item)
    own = author is not None and author == own_account
    return Comment(
        id=f"{kind}{item['id']}",
        author=author,
        body=item.get("body") or "",
        url=item["html_url"],
        created=datetime.fromisoformat(item.get("created_at") or item["submitted_at"]),
        automated=is_bot(item) or own,
        own=own,
        edited=_edited(item),
        downvotes=(item.get("reactions") or {}).get("-1", 0),
    )


def threads(
    items: Sequence[Json], own_account: str | None, resolved: Collection[int]
) -> tuple[Thread, ...]:
    """Group comments, which come oldest first. A reply whose root is deleted is a root."""
    by_root: dict[int, list[Json]] = {}
    for item in items:
        by_root.setdefault(item.get("in_reply_to_id") or item["id"], []).append(item)
    return tuple(
        Thread(
            id=str(group[0]["id"]),
            anchor=anchor(group[0]),
            comments=tuple(comment(ON_CODE, item, own_account) for item in group),
            resolved=group[0]["id"] in resolved,
        )
        for group in by_root.values()
    )


def anchor(root: Json) -> Anchor:
    path, last = root["path"], root.get("line")
    if root.get("subject_type") == "file":
        return Anchor(path, Position.WHOLE_FILE)
    if last is None:
        return Anchor(path, Position.OUTDATED)
    first = root.get("start_line") or last
    if "LEFT" in (root.get("side"), root.get("start_side")):
        removed = last_old_lines(root["diff_hunk"], abs(last - first) + 1)
        return Anchor(path, Position.REMOVED_LINES, removed_text=removed)
    if first > last:  # GitHub has moved one end of the range and lost the other.
        return Anchor(path, Position.OUTDATED)
    return Anchor(path, Position.CURRENT, Span(first, last), root["commit_id"])


def _edited(item: Json) -> datetime | None:
    try:
        return datetime.fromisoformat(item.get("updated_at") or "")
    except ValueError:  # A review has no such time.
        return None
