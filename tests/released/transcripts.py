"""A pull request's comments as JSON, and back onto a fake, under the ids that markers name."""

from itertools import count

from tests.released.scenes import PATH, SOURCE, name_of


def transcript(pull):
    if name_of(pull.forge) == "gitlab":
        roots = {note["discussion_id"]: note["id"] for note in reversed(pull.notes)}
        return [_of_note(note, roots[note["discussion_id"]]) for note in pull.notes]
    comments = sorted(pull.review_comments + pull.issue_comments, key=lambda c: c["id"])
    return list(map(_of_comment, comments))


def restore(forge, entries):
    forge.ids = count(max(entry["id"] for entry in entries) + next(forge.ids))
    pull, made = forge.open_pull({PATH: SOURCE}), {}
    for entry in entries:
        body, by = entry["body"], entry["by"]
        if entry["root"]:
            comment = pull.reply(made[entry["root"]], body, by=by)
        elif entry["line"]:
            comment = pull.comment_on(PATH, entry["line"], body, by=by, start=entry["start"])
        else:
            comment = pull.say(body, by=by, **{"internal": True} if entry["internal"] else {})
        comment["id"] = entry["id"]
        made[entry["id"]] = comment
    return pull


def _of_comment(comment):
    return {
        "id": comment["id"],
        "by": comment["user"]["login"],
        "body": comment["body"],
        "root": comment.get("in_reply_to_id"),
        "start": comment.get("start_line"),
        "line": comment.get("line"),
        "internal": False,
    }


def _of_note(note, root):
    return {
        "id": note["id"],
        "by": note["author"]["username"],
        "body": note["body"],
        "root": None if root == note["id"] else root,
        "start": None,
        "line": note.get("position", {}).get("new_line"),
        "internal": note["internal"],
    }
