"""The sample pull request as a forge that lives in memory."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count

from bot.forges.branch import BranchFacts
from bot.forges.facts import Anchor, Comment, Position, PullRequest, Thread
from models.revise.lines import Span, split_lines

_BASE = "sample"
_AUTHOR, _REVIEWER = "author", "reviewer"


class SampleForge:
    """It is its own `Branch` too."""

    reach = 0
    needs = "nothing"

    def __init__(self) -> None:
        sample = tomllib.loads(files(__package__).joinpath("sample.toml").read_text("utf-8"))
        self._files: dict[str, str] = sample["files"]
        self._commits: dict[str, dict[str, str]] = {_BASE: self._files}
        self._head = _BASE
        self._messages: dict[str, str] = {}
        self._ids = count(1)
        self._comments: dict[str, Comment] = {}
        self._thread_of: dict[str, str] = {}
        self._anchors: dict[str, Anchor] = {}
        for entry in sample["comments"]:
            root = self._add(entry["body"], _REVIEWER)
            self._open_thread(root, entry["path"], Span(entry["line"], entry["line"]))
            for reply in entry.get("replies", ()):
                self._thread_of[self._add(reply["body"], reply["by"]).id] = root.id

    def author_says(self, body: str) -> None:
        self._add(body, _AUTHOR)

    def settings_file(self) -> str:
        return "allow_commit = true"

    def pull_request(self) -> PullRequest:
        comments = self.thread_comments()
        threads = tuple(
            Thread(root, anchor, tuple(c for c in comments if self._thread_of[c.id] == root))
            for root, anchor in self._anchors.items()
        )
        conversation = tuple(self.conversation())
        return PullRequest(
            "Sample pull request", _AUTHOR, self._head, True, True, threads, conversation
        )

    def head(self) -> str:
        return self._head

    def thread_comments(self) -> list[Comment]:
        return [c for c in self._comments.values() if c.id in self._thread_of]

    def conversation(self) -> list[Comment]:
        return [c for c in self._comments.values() if c.id not in self._thread_of]

    def can_write(self, account: str) -> bool:
        return account in (_AUTHOR, _REVIEWER)

    def is_member(self, account: str) -> bool:
        return self.can_write(account)

    def file(self, path: str, commit: str) -> bytes:
        return self._commits[commit][path].encode()

    def patch(self, path: str) -> str:
        lines = split_lines(self._files[path])
        return f"@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}" for line in lines)

    def changed_paths(self) -> list[str]:
        return list(self._files)

    def reply(self, thread: Thread, body: str) -> Comment:
        comment = self._add(body)
        self._thread_of[comment.id] = thread.id
        return comment

    def start_thread(self, path: str, span: Span, commit: str, body: str) -> Comment:
        root = self._add(body)
        self._open_thread(root, path, span)
        return root

    def comment(self, body: str) -> Comment:
        return self._add(body)

    def edit(self, comment: Comment, body: str) -> None:
        self._comments[comment.id] = replace(comment, body=body)

    def delete(self, comment: Comment) -> None:
        del self._comments[comment.id]

    def add_label(self, name: str) -> None:
        """The sample has no labels to add to."""

    def branch(self) -> "SampleForge":
        return self

    def facts(self) -> BranchFacts:
        return BranchFacts(in_fork=False, open_to_maintainers=False, guarded=False, tip=self._head)

    def recent_messages(self) -> Mapping[str, str]:
        return self._messages

    def obstacle(self, path: str, head: str) -> None:
        """Every file of the sample may be committed."""

    def commit(self, head: str, message: str, files: Mapping[str, str]) -> str:
        tree = {**self._commits[head], **files}
        self._head = hashlib.sha256(repr(tree).encode()).hexdigest()[:7]
        self._commits[self._head], self._messages[self._head] = tree, message
        return self._head

    def _add(self, body: str, author: str = "nitmend") -> Comment:
        key = str(next(self._ids))
        comment = Comment(key, author, body, f"#{key}", datetime.now(UTC), author == "nitmend")
        self._comments[key] = comment
        return comment

    def _open_thread(self, root: Comment, path: str, span: Span) -> None:
        self._thread_of[root.id] = root.id
        self._anchors[root.id] = Anchor(path, Position.CURRENT, span, _BASE)
