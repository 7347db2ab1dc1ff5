"""Which merge request a hook is about. It is only a hint: the review reads the rest afresh."""

from bot.forges.gitlab import payloads
from bot.forges.gitlab.api import Json


def named_merge_request(payload: Json) -> int | None:
    """None if there is nothing to do. Raises KeyError, TypeError or ValueError if malformed."""
    kind = payload.get("object_kind")
    if kind not in ("note", "merge_request"):
        return None
    attributes = dict(payload["object_attributes"])
    if kind == "merge_request":
        return int(attributes["iid"])
    if attributes.get("noteable_type") != "MergeRequest" or payloads.is_internal(attributes):
        return None
    # Our own edits would call us for ever. Our new notes do call us, to undo a late double.
    if attributes.get("action") == "update" and _is_marked(attributes):
        return None
    return int(payload["merge_request"]["iid"])


def named_project(payload: Json) -> tuple[int, str]:
    """The id and the full name of the project that the merge request belongs to."""
    project = dict(payload.get("project") or {})
    number = project.get("id") or payload.get("project_id")
    number = number or payload["object_attributes"]["target_project_id"]
    return int(number), str(project.get("path_with_namespace") or number)


def _is_marked(note: Json) -> bool:
    return str(note.get("note")).startswith("<!-- nitmend:")
