"""GitHub's REST and GraphQL APIs on loopback, as far as Nitmend uses them."""

import base64
from dataclasses import replace
from itertools import count
from urllib.parse import urlencode

from tests.fakes import git, github_commits
from tests.fakes.github_graphql import GraphQL
from tests.fakes.github_merging import Merging
from tests.fakes.github_pull import BOT, FakePull, user
from tests.fakes.loopback import Loopback, Refusal, Response, route

REPO = "/repos/{owner}/{repo}"
PULL = REPO + "/pulls/{pull_number}"
ISSUE = REPO + "/issues/{issue_number}"
_UNDESCRIBED = {
    *github_commits.ROUTES,
    ("GET", REPO + "/collaborators"),
    ("GET", REPO + "/pulls/comments/{comment_id}/reactions"),
    ("DELETE", PULL + "/reviews/{review_id}"),
}
"""GitHub has these, but the reference data's excerpt of its description does not."""


class _Pull(Merging, FakePull):
    pass


class FakeGitHub(github_commits.GitHubCommits, GraphQL, Loopback):
    def __init__(self, schema=None, *, enterprise=False):
        super().__init__()
        self.schema = schema
        self._prefix = "/api/v3" if enterprise else ""
        self._graphql = "/api/graphql" if enterprise else "/graphql"
        self.api_url = self.url + self._prefix
        self.repository, self.former_name = "acme/shop", None
        self.token, self.account, self.read_only = "token-for-tests-7f3a", BOT, False
        self.permissions = {"maintainer": "write"}
        self.default_branch, self.commits, self.pulls = {}, {}, {}
        self.requests_left, self.comments_an_hour = 5000, 500
        self.ids = count(3_000_000_000)

    def open_pull(self, files, *, base=None, author="contributor", head_repository=None):
        number = len(self.pulls) + 1
        self.pulls[number] = _Pull(self, number, files, base, author, head_repository)
        return self.pulls[number]

    def dispatch(self, request):
        self.authenticate(request)
        if request.path == self._graphql:
            return Response(200, self.graphql(request))
        if not request.path.startswith(self._prefix):
            raise Refusal(404, "Not Found")
        if request.path.startswith(f"{self._prefix}/repos/{self.former_name}/"):
            return self._redirect(request)
        request = replace(
            request, path=request.path.replace("/repositories/1/", f"/repos/{self.repository}/", 1)
        )
        if self.read_only and request.method != "GET":
            raise Refusal(403, "Resource not accessible by integration")
        return super().dispatch(replace(request, path=request.path.removeprefix(self._prefix)))

    def authenticate(self, request):
        if request.headers.get("Authorization", "").split()[-1:] != [self.token]:
            raise Refusal(401, "Bad credentials")

    def checked(self, template, request, response):
        if not self.schema or (request.method, template) in _UNDESCRIBED:
            return response
        sent, status, body = request.json, response.status, response.body
        return replace(
            response, body=self.schema.checked(request.method, template, sent, status, body)
        )

    @route("GET", "/user")
    def own_account(self, request):
        if self.account.endswith("[bot]"):
            raise Refusal(403, "Resource not accessible by integration")
        return user(self.account) | {"user_view_type": "private"}

    @route("GET", "/rate_limit")
    def rate_limit(self, request):
        limit = {"limit": 5000, "remaining": self.requests_left, "reset": 0, "used": 0}
        return {"resources": {"core": limit, "search": limit}, "rate": limit}

    @route("GET", REPO)
    def about(self, request, owner, repo):
        self._check_repository(owner, repo)
        writes = self.permissions.get(self.account, "read") != "read"
        rights = {"admin": False, "push": writes, "pull": True}
        return {"full_name": self.repository, "permissions": rights}

    @route("GET", REPO + "/collaborators/{username}/permission")
    def permission(self, request, owner, repo, login):
        return {"permission": self.permissions.get(login, "read"), "user": user(login)}

    @route("GET", REPO + "/collaborators")
    def collaborators(self, request, owner, repo):
        rights = {name: {"push": role != "read"} for name, role in self.permissions.items()}
        return _page(request, [user(name) | {"permissions": p} for name, p in rights.items()])

    @route("GET", REPO + "/contents/{path...}")
    def contents(self, request, owner, repo, path):
        ref = request.query.get("ref")
        files = self.commits.get(ref, {}) if ref else git.as_bytes(self.default_branch)
        if path not in files:
            raise Refusal(404, "Not Found")
        content = files[path]
        file = {"type": "file", "path": path, "size": len(content)}
        if len(content) > 2**20:
            return file | {"encoding": "none", "content": ""}
        return file | {"encoding": "base64", "content": base64.encodebytes(content).decode()}

    @route("GET", REPO + "/pulls")
    def list_pulls(self, request, owner, repo):
        self._check_repository(owner, repo)
        state = request.query.get("state", "open")
        pulls = [p.as_json() for p in self.pulls.values() if state in (p.state, "all")]
        newest_first = request.query.get("direction", "desc") == "desc"
        return _page(request, sorted(pulls, key=lambda p: p["updated_at"], reverse=newest_first))

    @route("GET", PULL)
    def pull(self, request, *address):
        pull = self._pull(*address)
        return pull.as_json() | {"maintainer_can_modify": pull.open_to_maintainers}

    @route("GET", PULL + "/files")
    def files(self, request, *address):
        pull = self._pull(*address)
        page = _page(request, sorted(pull.files.keys() | pull.base.keys())[:3000])
        patches = {path: pull.patch(path) for path in page.body}
        files = [{"filename": f} | ({"patch": p} if p else {}) for f, p in patches.items()]
        for file in files:
            file["status"] = "modified" if file["filename"] in pull.files else "removed"
        return replace(page, body=files)

    @route("GET", PULL + "/reviews")
    def reviews(self, request, *address):
        return _page(request, self._pull(*address).reviews)

    @route("GET", PULL + "/reviews/{review_id}/comments")
    def comments_of_review(self, request, owner, repo, number, review_id):
        pull, review = self._find("reviews", review_id)
        shown = ("id", "body", "path", "user", "pull_request_review_id")
        return _page(request, [{k: c[k] for k in shown} for c in pull.comments_of(review)])

    @route("DELETE", PULL + "/reviews/{review_id}")
    def delete_pending_review(self, request, owner, repo, number, review_id):
        pull, review = self._find("reviews", review_id)
        if review not in pull.pending_reviews:
            raise Refusal(422, "Can not delete a non-pending pull request review")
        pull.discard(review)
        return review

    @route("GET", REPO + "/pulls/comments/{comment_id}/reactions")
    def reactions(self, request, owner, repo, number):
        pull, comment = self._find("review_comments", number)
        return _page(request, pull.reactions.get(comment["id"], []))

    @route("GET", PULL + "/comments")
    def review_comments(self, request, *address):
        return _page(request, self._pull(*address).review_comments)

    @route("POST", PULL + "/comments")
    def start_thread(self, request, *address):
        pull, fields = self._writable(request, *address), request.json
        path, last, start = fields["path"], fields["line"], fields.get("start_line")
        if not pull.takes_thread(path, start, last) or fields["commit_id"] not in self.commits:
            raise Refusal(422, "Validation Failed", errors=["line must be part of the diff"])
        comment = pull.comment_on(path, last, fields["body"], by=self.account, start=start)
        pull.bot_reviews.append([comment])
        return Response(201, comment)

    @route("POST", PULL + "/comments/{comment_id}/replies")
    def reply(self, request, owner, repo, number, root_id):
        pull = self._writable(request, owner, repo, number)
        root = self._find("review_comments", root_id)[1]
        if "in_reply_to_id" in root:
            raise Refusal(422, "Validation Failed", errors=["reply to the top-level comment"])
        pull.bot_reviews.append([pull.reply(root, request.json["body"], by=self.account)])
        return Response(201, pull.bot_reviews[-1][0])

    @route("PATCH", REPO + "/pulls/comments/{comment_id}")
    def edit_review_comment(self, request, owner, repo, number):
        return self._edit("review_comments", number, request)

    @route("DELETE", REPO + "/pulls/comments/{comment_id}")
    def delete_review_comment(self, request, owner, repo, number):
        return self._delete("review_comments", number)

    @route("GET", ISSUE + "/comments")
    def issue_comments(self, request, *address):
        return _page(request, self._pull(*address).issue_comments)

    @route("POST", ISSUE + "/comments")
    def say(self, request, *address):
        return Response(201, self._pull(*address).say(_body(request), by=self.account))

    @route("PATCH", REPO + "/issues/comments/{comment_id}")
    def edit_issue_comment(self, request, owner, repo, number):
        return self._edit("issue_comments", number, request)

    @route("DELETE", REPO + "/issues/comments/{comment_id}")
    def delete_issue_comment(self, request, owner, repo, number):
        return self._delete("issue_comments", number)

    @route("POST", ISSUE + "/labels")
    def label(self, request, *address):
        pull = self._pull(*address)
        pull.labels = sorted({*pull.labels, *request.json["labels"]})
        return [{"name": name} for name in pull.labels]

    def _redirect(self, request):
        """A renamed repository. A client must repeat a write itself, with its body."""
        rest = request.path.partition(self.former_name)[2]
        query = f"?{urlencode(request.query)}" if request.query else ""
        location = f"{self.api_url}/repositories/1{rest}{query}"
        status = 301 if request.method == "GET" else 307
        return Response(status, {"message": "Moved", "url": location}, {"Location": location})

    def _check_repository(self, owner, repo):
        if f"{owner}/{repo}" != self.repository:
            raise Refusal(404, "Not Found")

    def _pull(self, owner, repo, number):
        if f"{owner}/{repo}" != self.repository or int(number) not in self.pulls:
            raise Refusal(404, "Not Found")
        return self.pulls[int(number)]

    def _writable(self, request, *address):
        pull = self._pull(*address)
        pull.refuse_while_pending()
        pull.count_creation(request.json["body"])
        return pull

    def _find(self, kind, number):
        for pull in self.pulls.values():
            for comment in getattr(pull, kind):
                if comment["id"] == int(number):
                    return pull, comment
        raise Refusal(404, "Not Found")

    def _edit(self, kind, number, request):
        comment = self._find(kind, number)[1]
        comment["body"] = _body(request)
        return comment

    def _delete(self, kind, number):
        pull, comment = self._find(kind, number)
        pull.delete(comment)
        return Response(204)


def _body(request):
    if len(request.json["body"]) > 65_536:
        raise Refusal(422, "Validation Failed", errors=["Body is too long"])
    return request.json["body"]


def _page(request, items):
    size, number = (
        min(int(request.query.get("per_page", 30)), 100),
        int(request.query.get("page", 1)),
    )
    more = {"Link": f'<{request.path}?page={number + 1}>; rel="next"'}
    end = number * size
    return Response(200, items[end - size : end], more if len(items) > end else {})
