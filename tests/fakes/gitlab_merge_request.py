"""A merge request on the GitLab fake, and what people do to it."""

import copy
import hashlib
from datetime import UTC, datetime

from tests.fakes import git, gitlab_notes


def timestamp(moment=None):
    return (moment or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


class FakeMergeRequest:
    branch, open_to_maintainers = "topic", False

    def __init__(self, forge, number, files, base, author):
        self.forge, self.number, self.author = forge, number, author
        self.url = f"{forge.url}{forge.root}/{forge.repository}/-/merge_requests/{number}"
        self.state, self.updated = "open", None
        """`open`, `closed` or `merged`."""
        self.base, self.files = git.as_bytes(base or {}), {}
        self.base_sha = git.commit_id(number, "base")
        forge.commits[self.base_sha] = self.base
        self.source_project_id = forge.project_id
        self.old_paths = {}
        """The base's path for each renamed file."""
        self.notes, self.versions, self.resolved, self.labels = [], [], set(), []
        self.drafts, self.awards = [], {}
        self.bot_reviews = []
        """The bot's notes on the code, a list for each notification."""
        self.head = ""
        self.push(files)

    def push(self, changes, *, at=None):
        """None deletes a file. A note follows its last line, and its range stays as it was."""
        old, old_head = self.files, self.head
        self.files = git.as_bytes(self.files | changes)
        self.head = git.commit_id(self.number, self.head, changes)
        self.forge.commits[self.head] = self.files
        version = {"id": next(self.forge.ids), "created_at": timestamp(at)}
        shas = {f"{name}_commit_sha": self.base_sha for name in ("base", "start")}
        self.versions.insert(0, version | shas | {"head_commit_sha": self.head})
        for position in (note["position"] for note in self.notes if "position" in note):
            path, line = position["new_path"], position.get("new_line")
            if position["head_sha"] != old_head:
                continue
            shift = git.moved(old[path], self.files.get(path, b""), line, line) if line else 0
            if shift is not None:
                position.update(head_sha=self.head, new_line=line and line + shift)

    def merge(self, at=None):
        self.state, self.updated = "merged", at or datetime.now(UTC)

    def patch(self, path):
        old = self.base.get(self.old_paths.get(path, path), b"")
        return git.patch_between(old, self.files.get(path, b""))

    def old_line(self, path, line):
        """The base's number for an unchanged line."""
        old = self.base.get(self.old_paths.get(path, path), b"")
        shift = git.moved(self.files.get(path, b""), old, line, line)
        return None if shift is None else line + shift

    def comment_on(
        self,
        path,
        line,
        body,
        *,
        by="maintainer",
        start=None,
        at=None,
        side="RIGHT",
        shift=0,
        **fields,
    ):
        """With `side` LEFT, the lines are removed ones. `fields` go into the position.

        `shift` is how far the target branch has moved the lines in the Changes tab. GitLab
        translates the note's own line back, and not its range.
        """

        def endpoint(number):
            old, new = (number, None) if side == "LEFT" else (self.old_line(path, number), number)
            code = f"{hashlib.sha1(path.encode()).hexdigest()}_{old or 0}_{new or 0}"
            kind = "old" if new is None else "new" if old is None else None
            return {"line_code": code, "type": kind, "old_line": old, "new_line": new}

        end = endpoint(line)
        position = self.diff_refs | {
            "old_path": self.old_paths.get(path, path),
            "new_path": path,
            "position_type": "text",
            "old_line": end["old_line"],
            "new_line": end["new_line"],
            "line_range": {
                "start": endpoint((start or line) + shift),
                "end": endpoint(line + shift),
            },
        }
        return self._add(body, by, at, type="DiffNote", resolvable=True, position=position | fields)

    def reply(self, root, body, *, by="maintainer", at=None, **fields):
        """A reply copies its thread's position, and is internal if the thread is."""
        shared = ("discussion_id", "type", "resolvable", "position", "internal")
        copied = {name: copy.deepcopy(root[name]) for name in shared if name in root}
        return self._add(body, by, at, **copied | fields)

    def say(self, body, *, by="maintainer", at=None, **fields):
        return self._add(body, by, at, **fields)

    def review(self, body, *, by="maintainer", state="COMMENTED"):
        """A review's text is a plain note, and its verdict a system note."""
        verdict = "approved this merge request" if state == "APPROVED" else "left review comments"
        note = self.say(verdict, by=by, system=True)
        return self.say(body, by=by) if body else note

    def draft(self, body, discussion_id=None, position=None):
        """A draft note by the token's account."""
        fields = {"note": body, "discussion_id": discussion_id, "position": position}
        self.drafts.append({"id": next(self.forge.ids)} | fields)
        return self.drafts[-1]

    def takes_thread(self, position):
        path, line = position["new_path"], position["new_line"]
        in_diff = any(line in hunk for hunk in git.new_side_ranges(self.patch(path)))
        known = self.diff_refs.items() <= position.items()
        return in_diff and known and position.get("old_line") == self.old_line(path, line)

    def start_thread(self, position, body):
        place = position["new_path"], position["new_line"]
        return self.comment_on(*place, body, by=self.forge.account, line_range=None)

    def thumbs_down(self, note, *, by):
        award = {"name": "thumbsdown", "user": self.forge.user(by)}
        self.awards.setdefault(note["id"], []).append(award)

    def delete(self, note):
        self.notes[:] = [other for other in self.notes if other is not note]

    def applied(self, note):
        """The file as it would be after a click on the note's suggestion."""
        position = note["position"]
        assert position["head_sha"] == self.head, "outdated"
        assert position["position_type"] == "text"
        assert position["new_line"], "on a removed line"
        assert not position["new_path"].endswith(".ipynb")
        content = self.files[position["new_path"]]
        revised = git.replace_lines(content, *gitlab_notes.suggested_change(note))
        assert revised != content
        return revised

    @property
    def review_comments(self):
        return [note for note in self.notes if "position" in note]

    @property
    def issue_comments(self):
        """The public conversation."""
        return [n for n in self.notes if not ("position" in n or n["internal"] or n["system"])]

    @property
    def answers(self):
        """What the bot has posted on the code."""
        return self._by_bot(self.review_comments)

    @property
    def bot_conversation(self):
        return self._by_bot(self.issue_comments)

    @property
    def internal_notes(self):
        return self._by_bot(note for note in self.notes if note["internal"])

    @property
    def summary(self):
        [found] = [c["body"] for c in self.bot_conversation if '"summary"' in c["body"]]
        return found

    @property
    def diff_refs(self):
        return {"base_sha": self.base_sha, "start_sha": self.base_sha, "head_sha": self.head}

    def discussions(self):
        grouped = {}
        for note in self.notes:
            grouped.setdefault(note["discussion_id"], []).append(note)
        return [
            {
                "id": discussion_id,
                "individual_note": len(notes) == 1 and not notes[0]["resolvable"],
                "notes": [self.note_json(n, notes[0]["id"] in self.resolved) for n in notes],
            }
            for discussion_id, notes in grouped.items()
        ]

    def note_json(self, note, resolved=False):
        shown = {name: value for name, value in note.items() if name != "discussion_id"}
        resolution = {"resolved": resolved} if note["resolvable"] else {}
        return shown | resolution | {"confidential": note["internal"]}

    def diff_json(self, path):
        paths = {"new_path": path, "old_path": self.old_paths.get(path, path)}
        return paths | {"renamed_file": path in self.old_paths, "diff": self.patch(path)}

    def as_json(self):
        return {
            "id": 6_000_000 + self.number,
            "iid": self.number,
            "project_id": self.forge.project_id,
            "target_project_id": self.forge.project_id,
            "source_project_id": self.source_project_id,
            "source_branch": self.branch,
            "allow_collaboration": self.open_to_maintainers,
            "web_url": self.url,
            "state": "opened" if self.state == "open" else self.state,
            "author": self.forge.user(self.author),
            "updated_at": timestamp(self.updated),
            "merged_at": timestamp(self.updated) if self.state == "merged" else None,
            "labels": self.labels,
            "sha": self.head,
            "diff_refs": self.diff_refs,
        }

    def hook(self, note=None, action=None):
        """The payload for a note, or else for the merge request itself."""
        forge = self.forge
        project = {"id": forge.project_id, "path_with_namespace": forge.repository}
        request = {"iid": self.number, "target_project_id": forge.project_id, "url": self.url}
        if note is None:
            kind, attributes = "merge_request", request | {"action": action or "update"}
            return {"object_kind": kind, "project": project, "object_attributes": attributes}
        attributes = {name: note[name] for name in ("id", "type", "internal", "discussion_id")}
        attributes |= {"note": note["body"], "noteable_type": "MergeRequest"}
        return {
            "object_kind": "note",
            "user": note["author"],
            "project": project,
            "object_attributes": attributes | {"action": action or "create"},
            "merge_request": request,
        }

    def _by_bot(self, notes):
        ours = self.forge.user(self.forge.account)
        return [n for n in notes if n["author"] == ours and n["body"].startswith("<!-- nitmend")]

    def _add(self, body, by, at, **fields):
        number = next(self.forge.ids)
        note = {
            "id": number,
            "discussion_id": git.commit_id(number),
            "type": None,
            "body": body,
            "author": self.forge.user(by),
            "created_at": timestamp(at),
            "system": False,
            "resolvable": False,
            "internal": False,
        }
        self.notes.append(note | fields)
        return self.notes[-1]
