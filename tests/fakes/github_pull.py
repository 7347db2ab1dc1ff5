"""A pull request on the GitHub fake, and what people do to it."""

from datetime import UTC, datetime

from tests.fakes import git
from tests.fakes.loopback import Refusal

BOT = "github-actions[bot]"
BURST, BURST_SECONDS = 40, 30
"""So many comments within so long, and GitHub throttles the next."""


def user(login):
    if login is None:
        return None
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def timestamp(moment=None):
    return (moment or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%SZ")


class FakePull:
    branch, open_to_maintainers = "main", False

    def __init__(self, forge, number, files, base, author, head_repository):
        self.forge, self.number, self.author = forge, number, author
        self.url = f"{forge.url}/{forge.repository}/pull/{number}"
        self.head_repository = head_repository or forge.repository
        self.state, self.updated = "open", None
        self.base, self.files = git.as_bytes(base or {}), {}
        self.patches = {}
        """Overrides the computed patch of a path. None means that GitHub gives none."""
        self.review_comments, self.issue_comments, self.reviews = [], [], []
        self.resolved, self.labels = set(), []
        self.reactions = {}
        self.bot_reviews = []
        """The bot's comments on the code, a list for each notification."""
        self._creations = []
        self.head = ""
        self.push(files)

    def push(self, changes):
        """None deletes a file. Comments follow their lines, or become outdated."""
        old, self.files = self.files, git.as_bytes(self.files | changes)
        self.head = git.commit_id(self.number, self.head, changes)
        self.forge.commits[self.head] = self.files
        for comment in self.review_comments:
            path, last = comment["path"], comment["line"]
            if last is None or comment["side"] == "LEFT":
                continue
            first = comment["start_line"] or last
            shift = git.moved(old[path], self.files.get(path, b""), first, last)
            if shift is None:
                comment.update(line=None, start_line=None)
            else:
                start = comment["start_line"] and first + shift
                comment.update(line=last + shift, start_line=start, commit_id=self.head)

    def patch(self, path):
        if path in self.patches:
            return self.patches[path]
        return git.patch_between(self.base.get(path, b""), self.files.get(path, b""))

    def comment_on(self, path, line, body, *, by="maintainer", start=None, at=None, **fields):
        comment = self._new("#discussion_r", body, by, at) | {
            "path": path,
            "line": line,
            "start_line": start,
            "side": "RIGHT",
            "start_side": "RIGHT" if start else None,
            "subject_type": "line",
            "commit_id": self.head,
            "original_commit_id": self.head,
            "diff_hunk": "",
        }
        self.review_comments.append(comment | fields)
        return self.review_comments[-1]

    def reply(self, root, body, *, by="maintainer", at=None):
        """A reply inherits its root's whole range."""
        fields = self._new("#discussion_r", body, by, at) | {"in_reply_to_id": root["id"]}
        own = ("pull_request_review_id", "reactions")
        self.review_comments.append({k: v for k, v in root.items() if k not in own} | fields)
        return self.review_comments[-1]

    def say(self, body, *, by="maintainer", at=None):
        self.issue_comments.append(self._new("#issuecomment-", body, by, at))
        return self.issue_comments[-1]

    def review(self, body, *, by="maintainer", state="COMMENTED"):
        review = self._new("#pullrequestreview-", body, by, None) | {"state": state}
        created = review.pop("created_at")
        del review["updated_at"]
        review["node_id"] = f"PRR_{review['id']}"
        self.reviews.append(review | ({} if state == "PENDING" else {"submitted_at": created}))
        return self.reviews[-1]

    def comments_of(self, review):
        return [c for c in self.review_comments if c.get("pull_request_review_id") == review["id"]]

    def submit(self, review, body=None):
        review.update(state="COMMENTED", submitted_at=timestamp(), body=body or review["body"])
        self.bot_reviews.append(self.comments_of(review))

    def discard(self, review):
        for comment in self.comments_of(review):
            self.delete(comment)
        self.reviews.remove(review)

    def thumbs_down(self, comment, *, by):
        given = self.reactions.setdefault(comment["id"], [])
        given.append({"content": "-1", "user": user(by)})
        comment["reactions"] = {"-1": len(given)}

    def takes_thread(self, path, start, last):
        hunks = git.new_side_ranges(self.patch(path) or "")
        return (start or 0) < last and any(last in h and (start or last) in h for h in hunks)

    def refuse_while_pending(self):
        if self.pending_reviews:
            problem = "user_id can only have one pending review per pull request"
            raise Refusal(422, "Validation Failed", errors=[{"message": problem}])

    def count_creation(self, body):
        if len(body) > 65_536:
            raise Refusal(422, "Validation Failed", errors=["Body is too long"])
        now = self.forge.now()
        if len(self._creations) >= BURST and now - self._creations[-BURST] < BURST_SECONDS:
            throttle = {"resource": "PullRequestReview", "code": "abuse", "field": "base"}
            raise Refusal(422, "Validation Failed", errors=[throttle])
        if sum(now - then < 3600 for then in self._creations) >= self.forge.comments_an_hour:
            raise Refusal(403, "You have exceeded a secondary rate limit.")
        self._creations.append(now)

    def delete(self, comment):
        for comments in (self.review_comments, self.issue_comments):
            comments[:] = [other for other in comments if other is not comment]
        orphans = [c for c in self.review_comments if c.get("in_reply_to_id") == comment["id"]]
        for orphan in orphans:
            orphan["in_reply_to_id"] = orphans[0]["id"]
        if orphans:
            del orphans[0]["in_reply_to_id"]

    def applied(self, comment):
        """The file as it would be after a click on the comment's suggestion."""
        [(info, lines)] = git.suggestion_blocks(comment["body"])
        assert info == "suggestion"
        assert "LEFT" not in (comment["side"], comment["start_side"])
        first, last = comment["start_line"] or comment["line"], comment["line"]
        shown = git.signs_between(self.patch(comment["path"]) or "", first, last)
        assert "-" not in shown, "the range spans a deleted line"
        return git.replace_lines(self.files[comment["path"]], first, last, lines)

    @property
    def pending_reviews(self):
        """Those of the token's account."""
        ours = user(self.forge.account)
        return [r for r in self.reviews if r["state"] == "PENDING" and r["user"] == ours]

    @property
    def drafts(self):
        """What the token's account has left unpublished."""
        return self.pending_reviews

    @property
    def answers(self):
        """What the bot has posted on the code."""
        pending = {review["id"] for review in self.pending_reviews}
        shown = (c for c in self.review_comments if c.get("pull_request_review_id") not in pending)
        return self._by_bot(shown)

    @property
    def bot_conversation(self):
        return self._by_bot(self.issue_comments)

    @property
    def summary(self):
        [found] = [c["body"] for c in self.bot_conversation if '"summary"' in c["body"]]
        return found

    def as_json(self):
        source = {"full_name": self.head_repository, "default_branch": "trunk"}
        return {
            "number": self.number,
            "html_url": self.url,
            "state": self.state,
            "user": user(self.author),
            "updated_at": timestamp(self.updated),
            "labels": [{"name": name} for name in self.labels],
            "head": {"sha": self.head, "ref": self.branch, "repo": source},
            "base": {"ref": "main", "repo": {"full_name": self.forge.repository}},
        }

    def _by_bot(self, comments):
        ours = user(self.forge.account)
        return [c for c in comments if c["user"] == ours and c["body"].startswith("<!-- nitmend")]

    def _new(self, anchor, body, by, at):
        number = next(self.forge.ids)
        return {
            "id": number,
            "body": body,
            "user": user(by),
            "html_url": f"{self.url}{anchor}{number}",
            "created_at": timestamp(at),
            "updated_at": timestamp(at),
            "author_association": "MEMBER" if by in self.forge.permissions else "NONE",
        }
