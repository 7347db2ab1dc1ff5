"""The reference data's real pull requests, served by the GitHub fake."""

import json
from datetime import datetime, timedelta

from tests.fakes.github_pull import user


def load_real_pulls(github, folder):
    """Every pull request counts as merged at its final head. Only some threads come with files."""
    pulls, cases = (
        [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
        for name in ("threads.jsonl", "cases.jsonl")
    )
    for real in pulls:
        own = [case for case in cases if case["number"] == real["number"]]
        head = {case["comment"]["path"]: case["file_at_head"] for case in own}
        pull = github.open_pull(head, author=real["author"])
        pull.patches = dict.fromkeys(head)
        for case in own:
            comment = case["comment"]
            files = github.commits.setdefault(comment["original_commit_id"], {})
            files[comment["path"]] = case["file_at_comment"].encode()
        for comment in real["review_comments"]:
            github.permissions[comment["user"]] = "write"
            given = {k: v for k, v in comment.items() if v is not None or k == "line"}
            url = f"{pull.url}#discussion_r{comment['id']}"
            pull.review_comments.append(given | {"user": user(comment["user"]), "html_url": url})
        last = max(comment["created_at"] for comment in real["review_comments"])
        pull.merge(datetime.fromisoformat(last) + timedelta(days=1))
