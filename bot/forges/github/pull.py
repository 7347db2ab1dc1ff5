"""One GitHub pull request, as a `Forge`."""

import base64
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from urllib.parse import quote

from bot.forges.facts import Comment, PullRequest, Thread
from bot.forges.github import payloads
from bot.forges.github.api import GitHubApi, Json
from bot.forges.github.commit import GitHubBranch
from bot.forges.github.payloads import IN_CONVERSATION, ON_CODE, REVIEW_BODY
from bot.forges.github.reviews import PendingReviews
from bot.forges.github.threads import ThreadStates, thread_states
from bot.forges.github.writers import Writers
from bot.forges.listing import LazyListing
from bot.forges.protocol import MAX_FILE_BYTES, Draft, Forbidden, Gone, Patiently, Rejected
from bot.settings import REPOSITORY_FILE
from models.revise.lines import Span

_RESOLUTION_UNKNOWN = (
    "GitHub would not say which threads are resolved, so all count as open. "
    "Set GITHUB_TOKEN to a token that may use the GraphQL API."
)


class GitHubPull:
    reach = 0

    def __init__(self, api: GitHubApi, repository: str, number: int) -> None:
        self._api = api
        self._repository, self._number = repository, number
        self._repo = f"/repos/{repository}"
        self._pull = f"{self._repo}/pulls/{number}"
        self._issue = f"{self._repo}/issues/{number}"
        self._writers = Writers(api, self._repo)
        self._reviews = PendingReviews(api, self._pull, lambda: self._account)
        self._states = ThreadStates()
        self._changed_files = LazyListing(partial(api.pages, f"{self._pull}/files"), "filename")

    def settings_file(self) -> str | None:
        content = self._content(REPOSITORY_FILE)
        return None if content is None else content.decode(errors="replace")

    def pull_request(self) -> PullRequest:
        pull = self._api.get(self._pull)
        on_code = self._listing(f"{self._pull}/comments")
        reviews = self._listing(f"{self._pull}/reviews")
        self._reviews.note(reviews)
        on_code = self._published(on_code)
        bodies = [self._comment(REVIEW_BODY, r) for r in reviews if r.get("submitted_at")]
        states = (
            thread_states(self._api, self._repository, self._number) if on_code else self._states
        )
        self._states = states or ThreadStates()
        threads = payloads.threads(on_code, self._account, self._states.resolved)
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
            gaps=(_RESOLUTION_UNKNOWN,) if states is None else (),
            has_drafts=bool(self._reviews.pending),
        )

    def head(self) -> str:
        return str(self._api.get(self._pull)["head"]["sha"])

    def thread_comments(self) -> list[Comment]:
        items = self._published(self._listing(f"{self._pull}/comments"))
        return [self._comment(ON_CODE, item) for item in items]

    def conversation(self) -> list[Comment]:
        items = self._listing(f"{self._issue}/comments")
        return [self._comment(IN_CONVERSATION, item) for item in items]

    def can_write(self, account: str) -> bool:
        return self._writers.includes(account)

    def is_member(self, account: str) -> bool:
        return self._writers.is_member(account)

    def branch(self) -> GitHubBranch:
        return GitHubBranch(self._api, self._api.get(self._pull))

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

    def clear_drafts(self, is_ours: Callable[[str], bool]) -> bool:
        return self._reviews.clear(is_ours) and self._states.pull is not None

    def publish(
        self, drafts: Sequence[Draft], commit: str, label: str, patiently: Patiently
    ) -> None:
        self._reviews.publish(drafts, self._states, {"commitOID": commit, "body": label}, patiently)

    def thumbs_down(self, comment: Comment) -> list[str]:
        try:
            found = list(self._api.pages(f"{self._address(comment)}/reactions", content="-1"))
        except (Forbidden, Gone):
            return []
        return [name for r in found if r.get("content") == "-1" and (name := payloads.login(r))]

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
        self._writers.note(items.values())
        return [items[key] for key in sorted(items)]

    def _published(self, on_code: list[Json]) -> list[Json]:
        """A token's own pending review is listed too, and is private until it is submitted."""
        pending = {review["id"] for review in self._reviews.pending}
        return [item for item in on_code if item.get("pull_request_review_id") not in pending]

    def _address(self, comment: Comment) -> str:
        kind, number = comment.id[0], comment.id[1:]
        return f"{self._repo}/{'pulls' if kind == ON_CODE else 'issues'}/comments/{number}"

    def _content(self, path: str, **parameters: str) -> bytes | None:
        try:
            found = self._api.get(f"{self._repo}/contents/{quote(path)}", **parameters)
        except (Gone, Rejected):
            return None
        # A folder comes as a list, and a symbolic link as the file that it points to.
        if not isinstance(found, dict) or (found["type"], found["path"]) != ("file", path):
            return None
        if found["encoding"] != "base64" or found["size"] > MAX_FILE_BYTES:
            return None
        return base64.b64decode(found["content"])
