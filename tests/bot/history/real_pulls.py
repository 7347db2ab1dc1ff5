"""The reference data's real pull requests, served by the GitHub fake."""

from collections import defaultdict
from datetime import datetime, timedelta

from tests.bot.real_threads import file_from_hunks, is_on_new_lines, real_pulls
from tests.fakes.github_pull import user


def load_real_pulls(github, shared, revise=lambda text: text):
    """Each reviewed commit becomes a pull request, merged with `revise` applied to its files.

    The hunks of different commits show different parts of a file, so they cannot be compared.
    """
    for real in real_pulls(shared):
        for commit, comments in _by_commit(real["review_comments"]).items():
            files = _files(comments)
            github.commits[commit] = {path: text.encode() for path, text in files.items()}
            head = {path: revise(text) for path, text in files.items()}
            pull = github.open_pull(head, author=real["author"])
            pull.patches = dict.fromkeys(head)
            for comment in comments:
                github.permissions[comment["user"]] = "write"
                given = {k: v for k, v in comment.items() if v is not None or k == "line"}
                added = {"user": user(comment["user"]), "html_url": f"{pull.url}#r{comment['id']}"}
                pull.review_comments.append(given | added)
            last = max(comment["created_at"] for comment in comments)
            pull.merge(datetime.fromisoformat(last) + timedelta(days=1))


def _by_commit(comments):
    commit_of = {comment["id"]: comment["original_commit_id"] for comment in comments}
    groups = defaultdict(list)
    for comment in comments:
        groups[commit_of.get(comment["in_reply_to_id"], commit_of[comment["id"]])].append(comment)
    return groups


def _files(comments):
    by_path = defaultdict(list)
    for comment in comments:
        if not comment["in_reply_to_id"] and is_on_new_lines(comment):
            by_path[comment["path"]].append(comment)
    return {path: file_from_hunks(on_file) for path, on_file in by_path.items()}
