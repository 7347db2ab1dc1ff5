"""One GitHub pull request, as a `Forge`."""

import base64
from functools import cached_property, partial
from urllib.parse import quote

from bot.forges.facts import Comment, PullRequest, Thread
from bot.forges.github import payloads
from bot.forges.github.api import GitHubApi, Json
from bot.forges.github.payloads import IN_CONVERSATION, ON_CODE, REVIEW_BODY
from bot.forges.listing import LazyListing
from bot.forges.protocol import MAX_FILE_BYTES, Forbidden, Gone, Rejected
from bot.settings import REPOSITORY_FILE
from models.revise.lines import Span

_RESOLVED_THREADS = """
query($owner: String!, $name: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $cursor) {
        nodes { isResolved comments(first: 1) { nodes { fullDatabaseId databaseId } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}"""
_RESOLUTION_UNKNOWN = (
    "GitHub would not say which threads are resolved, so all count as open. "
    "Set GITHUB_TOKEN to a token that may use the GraphQL API."
)
_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")


class GitHubPull:
    reach = 0

    def __init__(self, api: GitHubApi, repository: str, number: int) -> None:
        self._api = api
        self._repository, self._number = repository, number
        self._repo = f"/repos/{repository}"
        self._pull = f"{self._repo}/pulls/{number}"
        self._issue = f"{self._repo}/issues/{number}"
        self._members: set[str | None] = set()
        self._changed_files = LazyListing(partial(api.pages, f"{self._pull}/files"), "filename")

    def settings_file(self) -> str | None:
        content = self._content(REPOSITORY_FILE)
        return None if content is None else content.decode(errors="replace")

    def pull_request(self) -> PullRequest:
        pull = self._api.get(self._pull)
        on_code = self._listing(f"{self._pull}/comments")
        reviews = self._listing(f"{self._pull}/reviews")
        # A token's own pending review is listed too, and is private until it is submitted.
        pending = {review["id"] for review in reviews if not review.get("submitted_at")}
        on_code = [item for item in on_code if item.get("pull_request_review_id") not in pending]
        bodies = [self._comment(REVIEW_BODY, r) for r in reviews if r["id"] not in pending]
        resolved = self._resolved() if on_code else set()
        threads = payloads.threads(on_code, self._account, resolved or ())
        review_comments = [*bodies, *(c for thread in threads for c in thread.comments)]
        return PullRequest(
            url=pull["html_url"],
            author=payloads.login(pull),
            head=pull["head"]["sha"],
            is_open=pull["state"] == "open",
            reviewed=any(not comment.automated for comment in review_comments),
            threads=threads,
            conversation=tuple(sorted([*self.conversation(), *bodies], key=lambda c: c.created)),
            labels=frozenset(label["name"] for label in pull.get("labels", ())),
            gaps=(_RESOLUTION_UNKNOWN,) if resolved is None else (),
        )

    def head(self) -> str:
        return str(self._api.get(self._pull)["head"]["sha"])

    def thread_comments(self) -> list[Comment]:
        return [self._comment(ON_CODE, item) for item in self._listing(f"{self._pull}/comments")]

    def conversation(self) -> list[Comment]:
        items = self._listing(f"{self._issue}/comments")
        return [self._comment(IN_CONVERSATION, item) for item in items]

    def can_write(self, account: str) -> bool:
        # The association only stands in: a member may be read-only, or hide their membership.
        if not self._api.is_anonymous:
            try:
                found = self._api.get(f"{self._repo}/collaborators/{quote(account)}/permission")
            except (Forbidden, Gone):
                pass
            else:
                return found["permission"] in ("admin", "maintain", "write")
        return account in self._members

    def file(self, path: str, commit: str) -> bytes | None:
        return self._content(path, ref=commit)

    def patch(self, path: str) -> str:
        return (self._changed_files.find(path) or {}).get("patch") or ""

    def changed_paths(self) -> list[str]:
        return [f["filename"] for f in self._changed_files.all() if f.get("status") != "removed"]

    def reply(self, thread: Thread, body: str) -> Comment:
        path = f"{self._pull}/comments/{thread.id}/replies"
        return self._comment(ON_CODE, self._api.create(path, {"body": body}))

    def start_thread(self, path: str, span: Span, commit: str, body: str) -> Comment:
        fields: Json = {"body": body, "commit_id": commit, "path": path}
        fields |= {"line": span.last, "side": "RIGHT"}
        if len(span) > 1:
            fields |= {"start_line": span.first, "start_side": "RIGHT"}
        return self._comment(ON_CODE, self._api.create(f"{self._pull}/comments", fields))

    def comment(self, body: str) -> Comment:
        created = self._api.create(f"{self._issue}/comments", {"body": body})
        return self._comment(IN_CONVERSATION, created)

    def edit(self, comment: Comment, body: str) -> None:
        self._api.change("PATCH", self._address(comment), {"body": body})

    def delete(self, comment: Comment) -> None:
        self._api.change("DELETE", self._address(comment))

    def add_label(self, name: str) -> None:
        self._api.change("POST", f"{self._issue}/labels", {"labels": [name]})

    @cached_property
    def _account(self) -> str | None:
        return self._api.own_account()

    def _comment(self, kind: str, item: Json) -> Comment:
        return payloads.comment(kind, item, self._account)

    def _listing(self, path: str) -> list[Json]:
        # By id: a comment that is added while we page can make another appear twice.
        items = {item["id"]: item for item in self._api.pages(path)}
        members = (i for i in items.values() if i.get("author_association") in _MEMBERS)
        self._members.update(map(payloads.login, members))
        return [items[key] for key in sorted(items)]

    def _address(self, comment: Comment) -> str:
        kind, number = comment.id[0], comment.id[1:]
        return f"{self._repo}/{'pulls' if kind == ON_CODE else 'issues'}/comments/{number}"

    def _content(self, path: str, **parameters: str) -> bytes | None:
        try:
            found = self._api.get(f"{self._repo}/contents/{quote(path)}", **parameters)
        except Gone:
            return None
        # A folder comes as a list, and a symbolic link as the file that it points to.
        if not isinstance(found, dict) or (found["type"], found["path"]) != ("file", path):
            return None
        if found["encoding"] != "base64" or found["size"] > MAX_FILE_BYTES:
            return None
        return base64.b64decode(found["content"])

    def _resolved(self) -> set[int] | None:
        """The first comments of the resolved threads, or None if GraphQL will not tell us."""
        if self._api.is_anonymous:
            return None
        owner, name = self._repository.split("/")
        roots: set[int] = set()
        cursor = None
        while True:
            try:
                data = self._api.query(
                    _RESOLVED_THREADS, owner=owner, name=name, number=self._number, cursor=cursor
                )
            except (Forbidden, Gone, Rejected):
                return None
            if not (pull := ((data or {}).get("repository") or {}).get("pullRequest")):
                return None
            page = pull["reviewThreads"]
            resolved = (t["comments"]["nodes"] for t in page["nodes"] if t["isResolved"])
            firsts = (first for comments in resolved for first in comments)
            roots.update(int(c.get("fullDatabaseId") or c["databaseId"]) for c in firsts)
            if not page["pageInfo"]["hasNextPage"]:
                return roots
            cursor = page["pageInfo"]["endCursor"]
