"""One GitLab merge request, as a `Forge`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from urllib.parse import quote

from bot.forges.diff import old_line_at
from bot.forges.facts import Account, Comment, PullRequest, Spot, Thread
from bot.forges.gitlab import payloads
from bot.forges.gitlab.accounts import Accounts
from bot.forges.gitlab.api import GitLabApi, Json, project_path
from bot.forges.gitlab.commit import GitLabBranch
from bot.forges.gitlab.drafts import DraftNotes
from bot.forges.gitlab.members import Members
from bot.forges.gitlab.positions import Anchors
from bot.forges.listing import LazyListing
from bot.forges.protocol import MAX_FILE_BYTES, Draft, Forbidden, Gone, Patiently, Rejected
from bot.settings import REPOSITORY_FILE
from models.revise.lines import Span

REPORTER, DEVELOPER = 20, 30
_BARE_SUGGESTION = re.compile(r"^`{3,}suggestion$", re.MULTILINE)

Discussion = tuple[str, list[Json]]


class GitLabMergeRequest:
    reach = 100

    def __init__(
        self, api: GitLabApi, project: str | int, number: int, accounts: Accounts | None = None
    ) -> None:
        """Pass the same `accounts` for every merge request of an instance, to save requests."""
        self._api = api
        self._accounts = accounts or Accounts(api)
        self._project = project_path(project)
        self._path = f"{self._project}/merge_requests/{number}"
        self._url = f"{api.url}/{project}/-/merge_requests/{number}"
        self._diff_refs: Json = {}
        self._members = Members(api, self._project)
        self._drafts = DraftNotes(api, self._path, self._accounts)
        self._files: dict[tuple[str, str], bytes | None] = {}
        self._diffs = LazyListing(partial(self._optional_listing, "diffs"), "new_path")
        self._project_facts: Json | None = None

    def project_name(self) -> str | None:
        return self._about_project().get("path_with_namespace")

    def settings_file(self) -> str | None:
        content = self.file(REPOSITORY_FILE, self._about_project().get("default_branch") or "HEAD")
        return None if content is None else content.decode(errors="replace")

    def pull_request(self) -> PullRequest:
        request = self._api.get(self._path)
        self._url = request.get("web_url") or self._url
        self._diff_refs = request.get("diff_refs") or {}
        listing = self._listing()
        discussions = _without_system_notes(listing)
        threads = tuple(self._threads(discussions, payloads.head(request)))
        on_code = (comment for thread in threads for comment in thread.comments)
        verdicts = (note for _, notes in listing for note in notes if payloads.is_verdict(note))
        return PullRequest(
            url=self._url,
            author=payloads.username(request),
            head=payloads.head(request),
            is_open=request.get("state", "opened") == "opened",
            reviewed=any(not (c.automated or c.internal) for c in on_code)
            or any(not self._comment(note).automated for note in verdicts),
            threads=threads,
            conversation=tuple(self._comments(discussions, on_code=False)),
            labels=frozenset(request.get("labels") or ()),
        )

    def head(self) -> str:
        return payloads.head(self._api.get(self._path))

    def thread_comments(self) -> list[Comment]:
        return self._comments(_without_system_notes(self._listing()), on_code=True)

    def conversation(self) -> list[Comment]:
        return self._comments(_without_system_notes(self._listing()), on_code=False)

    def can_write(self, account: str) -> bool:
        return self._members.level(account) >= DEVELOPER

    def is_member(self, account: str) -> bool:
        return self._members.level(account) >= REPORTER

    def branch(self) -> GitLabBranch:
        return GitLabBranch(self._api, self._api.get(self._path), self._about_project())

    def file(self, path: str, commit: str) -> bytes | None:
        # GitLab applies no suggestion to a notebook.
        if path.endswith(".ipynb"):
            return None
        if (path, commit) not in self._files:
            address = f"{self._project}/repository/files/{quote(path, safe='')}/raw"
            try:
                self._files[path, commit] = self._api.download(address, MAX_FILE_BYTES, ref=commit)
            except (Gone, Rejected):  # GitLab refuses some paths that git allows.
                self._files[path, commit] = None
        return self._files[path, commit]

    def patch(self, path: str) -> str:
        return (self._diffs.find(path) or {}).get("diff") or ""

    def changed_paths(self) -> list[str]:
        return [diff["new_path"] for diff in self._diffs.all() if not diff.get("deleted_file")]

    def reply(self, thread: Thread, body: str) -> Comment:
        path = f"{self._path}/discussions/{quote(thread.id, safe='')}/notes"
        return self._own(self._api.create(path, {"body": body}))

    def start_thread(self, path: str, span: Span, commit: str, body: str) -> Comment:
        body, position = self._positioned(Spot(path, span), commit, body)
        created = self._api.create(
            f"{self._path}/discussions", {"body": body, "position": position}
        )
        return self._own(created["notes"][0])

    def clear_drafts(self, is_ours: Callable[[str], bool]) -> bool:
        return self._drafts.clear(is_ours)

    def publish(
        self, drafts: Sequence[Draft], commit: str, label: str, patiently: Patiently
    ) -> None:
        self._drafts.publish([self._draft_note(draft, commit) for draft in drafts], patiently)

    def thumbs_down(self, comment: Comment) -> list[str]:
        try:
            awards = list(self._api.pages(f"{self._path}/notes/{comment.id}/award_emoji"))
        except (Forbidden, Gone):
            return []
        # A skin tone is a suffix.
        users = [award["user"] for award in awards if award["name"].startswith("thumbsdown")]
        self._members.note(users)
        return [user["username"] for user in users]

    def comment(self, body: str) -> Comment:
        return self._own(self._api.create(f"{self._path}/notes", {"body": body}))

    def internal_note(self, body: str) -> Comment:
        note = self._api.create(f"{self._path}/notes", {"body": body, "internal": True})
        comment = self._own(note)
        # GitLab drops the flag, and does not refuse the note, where the account may not set it.
        if note.keys() & {"internal", "confidential"} and not comment.internal:
            self.delete(comment)
            raise Rejected(
                "GitLab made an internal note public, so it was deleted. "
                "Give the token the Reporter role, or set NITMEND_ALERT_WEBHOOK."
            )
        return comment

    def edit(self, comment: Comment, body: str) -> None:
        self._api.change("PUT", self._address(comment), {"body": body})

    def delete(self, comment: Comment) -> None:
        self._api.change("DELETE", self._address(comment))

    def add_label(self, name: str) -> None:
        self._api.change("PUT", self._path, {"add_labels": name})

    def _draft_note(self, draft: Draft, commit: str) -> Json:
        if isinstance(draft.target, Thread):
            return {"note": draft.body, "in_reply_to_discussion_id": draft.target.id}
        body, position = self._positioned(draft.target, commit, draft.body)
        return {"note": body, "position": position}

    def _positioned(self, spot: Spot, commit: str, body: str) -> tuple[str, Json]:
        diff = self._diffs.find(spot.path) or {}
        position = self._diff_refs | {"position_type": "text", "head_sha": commit}
        position |= {"old_path": diff.get("old_path", spot.path), "new_path": spot.path}
        position["new_line"] = spot.span.last
        if old_line := old_line_at(diff.get("diff") or "", spot.span.last):
            position["old_line"] = old_line
        # A block replaces only the note's own line, unless it carries offsets.
        return _BARE_SUGGESTION.sub(rf"\g<0>:-{len(spot.span) - 1}+0", body, count=1), position

    def _about_project(self) -> Json:
        if self._project_facts is None:
            try:
                self._project_facts = self._api.get(self._project)
            except Gone:
                self._project_facts = {}
        return self._project_facts or {}

    def _listing(self) -> list[Discussion]:
        # By their first note: one that is added while we page can make another appear twice.
        pages = self._api.pages(f"{self._path}/discussions")
        found = {(d["notes"][0]["id"], d["id"]): d["notes"] for d in pages if d.get("notes")}
        self._members.note(note.get("author") or {} for notes in found.values() for note in notes)
        return [(key[1], found[key]) for key in sorted(found)]

    def _threads(self, discussions: list[Discussion], head: str) -> Iterator[Thread]:
        versions = cache(lambda: list(self._optional_listing("versions")))

        def heads_before(time: datetime) -> list[str]:
            earlier = [v for v in versions() if "created_at" in v and payloads.created(v) <= time]
            return [v["head_commit_sha"] for v in sorted(earlier, key=lambda v: -v["id"])]

        anchors = Anchors(head, self.file, heads_before)
        for discussion_id, notes in filter(_is_on_code, discussions):
            resolved = payloads.is_resolved(notes)
            anchor = anchors.of(notes[0], resolved=resolved)
            yield Thread(discussion_id, anchor, tuple(map(self._comment, notes)), resolved)

    def _comments(self, discussions: list[Discussion], *, on_code: bool) -> list[Comment]:
        notes = (note for d in discussions if _is_on_code(d) == on_code for note in d[1])
        return [self._comment(note) for note in sorted(notes, key=lambda note: note["id"])]

    def _comment(self, note: Json) -> Comment:
        name = payloads.username(note) or ""
        passer_by = name != self._accounts.own_name and self._members.is_one_of_a_crowd(name)
        automated = not passer_by and self._accounts.is_automated(note.get("author") or {})
        comment = payloads.comment(note, self._url, automated=automated)
        if not automated:
            return comment
        if comment.author == self._accounts.own_name:
            return replace(comment, own=True)
        # Anyone can make a bot account. Membership matters only where the note may hold a marker.
        member = "<!-- nitmend:" in comment.body and self._members.level(comment.author or "")
        return replace(comment, account=Account.MEMBER if member else Account.STRANGER)

    def _own(self, note: Json) -> Comment:
        if "id" not in note:
            raise Rejected("GitLab stored no note. Ask again with /nitmend.")
        comment = payloads.comment(note, self._url, automated=True)
        return replace(comment, author=self._accounts.own_name, own=True)

    def _address(self, comment: Comment) -> str:
        if comment.author != self._accounts.own_name:
            raise Gone(f"{comment.url} is another account's, so it stays as it is.")
        return f"{self._path}/notes/{comment.id}"

    def _optional_listing(self, name: str) -> Iterator[Json]:
        """Empty on a GitLab that is too old to have it."""
        try:
            yield from self._api.pages(f"{self._path}/{name}")
        except Gone:
            return


def _without_system_notes(discussions: list[Discussion]) -> list[Discussion]:
    kept = ((key, [n for n in notes if not n.get("system")]) for key, notes in discussions)
    return [(key, notes) for key, notes in kept if notes]


def _is_on_code(discussion: Discussion) -> bool:
    """An internal thread is left to the conversation, where no report names it."""
    first = discussion[1][0]
    return bool(first.get("position")) and not payloads.is_internal(first)
