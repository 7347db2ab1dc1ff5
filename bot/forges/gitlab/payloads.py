"""GitLab's JSON, as forge-neutral facts."""

from datetime import datetime

from bot.forges.facts import Comment
from bot.forges.gitlab.api import Json

_VERDICTS = ("approved this merge request", "requested changes", "left review comments")


def username(item: Json) -> str | None:
    return (item.get("author") or {}).get("username")


def created(item: Json) -> datetime:
    return _time(item["created_at"])


def head(merge_request: Json) -> str:
    """The newest diff's head, to which positions are moved. It is empty while there is none."""
    return (merge_request.get("diff_refs") or {}).get("head_sha") or merge_request.get("sha") or ""


def is_internal(note: Json) -> bool:
    return bool(note.get("internal") or note.get("confidential"))


def is_verdict(note: Json) -> bool:
    """GitLab records a submitted review as a system note."""
    return bool(note.get("system")) and (note.get("body") or "").startswith(_VERDICTS)


def is_resolved(notes: list[Json]) -> bool:
    return all(note.get("resolved") for note in notes if note.get("resolvable", True)) and any(
        note.get("resolved") for note in notes
    )


def comment(note: Json, merge_request_url: str, *, automated: bool) -> Comment:
    return Comment(
        id=str(note["id"]),
        author=username(note),
        body=note.get("body") or "",
        url=f"{merge_request_url}#note_{note['id']}",
        created=created(note),
        automated=automated,
        internal=is_internal(note),
        edited=_time(note["updated_at"]) if note.get("updated_at") else None,
        stale_suggestion=any(
            offer.get("applied") or offer.get("appliable") is False
            for offer in note.get("suggestions") or ()
        ),
    )


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace(" UTC", "+00:00"))
