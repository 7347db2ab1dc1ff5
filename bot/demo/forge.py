"""The sample pull request as a forge that lives in memory."""

import tomllib
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count

from bot.forges.facts import Anchor, Comment, Position, PullRequest, Thread
from models.revise.lines import Span, split_lines

_HEAD = "sample"


class SampleForge:
    reach = 0

    def __init__(self) -> None:
        sample = tomllib.loads(files(__package__).joinpath("sample.toml").read_text("utf-8"))
        self._files: dict[str, str] = sample["files"]
        self._ids = count(1)
        self._comments: dict[str, Comment] = {}
        self._thread_of: dict[str, str] = {}
        self._anchors: dict[str, Anchor] = {}
        for entry in sample["comments"]:
            root = self._add(entry["body"], author="reviewer")
            self._open_thread(root, entry["path"], Span(entry["line"], entry["line"]))

    def settings_file(self) -> None:
        return None

    def pull_request(self) -> PullRequest:
        comments = self.thread_comments()
        threads = tuple(
            Thread(root, anchor, tuple(c for c in comments if self._thread_of[c.id] == root))
            for root, anchor in self._anchors.items()
        )
        conversation = tuple(self.conversation())
        return PullRequest(
            "Sample pull request", "author", _HEAD, True, True, threads, conversation
        )

    def head(self) -> str:
        return _HEAD

    def thread_comments(self) -> list[Comment]:
        return [c for c in self._comments.values() if c.id in self._thread_of]

    def conversation(self) -> list[Comment]:
        return [c for c in self._comments.values() if c.id not in self._thread_of]

    def can_write(self, account: str) -> bool:
        return account == "reviewer"

    def is_member(self, account: str) -> bool:
        return self.can_write(account)

    def file(self, path: str, commit: str) -> bytes:
        return self._files[path].encode()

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

    def _add(self, body: str, author: str = "nitmend") -> Comment:
        key = str(next(self._ids))
        comment = Comment(key, author, body, f"#{key}", datetime.now(UTC), author == "nitmend")
        self._comments[key] = comment
        return comment

    def _open_thread(self, root: Comment, path: str, span: Span) -> None:
        self._thread_of[root.id] = root.id
        self._anchors[root.id] = Anchor(path, Position.CURRENT, span, _HEAD)
