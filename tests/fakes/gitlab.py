"""GitLab's REST API on loopback, as far as Nitmend uses it."""

from dataclasses import replace
from itertools import count

from tests.fakes import git, gitlab_notes
from tests.fakes.gitlab_commits import GitLabCommits
from tests.fakes.gitlab_drafts import DraftNotes
from tests.fakes.gitlab_merge_request import FakeMergeRequest
from tests.fakes.loopback import Loopback, Refusal, Response, route

PROJECT = "/projects/{id}"
REQUEST = PROJECT + "/merge_requests/{iid}"
LEVELS = {"guest": 10, "read": 20, "write": 30, "maintain": 40, "admin": 50}


class FakeGitLab(GitLabCommits, DraftNotes, Loopback):
    def __init__(self, *, root=""):
        """`root` is the path under which a self-managed instance is served."""
        super().__init__()
        self.root = root
        self.instance_url = self.url + root
        self.repository, self.project_id = "acme/web/shop", 4861503
        self.token, self.account, self.read_only = "glpat-for-tests-7f3a", "reviewer", False
        self.scopes = ["api"]
        self.permissions = {"maintainer": "write", "reviewer": "read"}
        self.bots = set()
        """Accounts whose profile says that they are bots, beside those named `...[bot]`."""
        self.default_branch, self.commits, self.pulls = {}, {}, {}
        self.quick_actions = []
        """Those that the bot's notes have run."""
        self.on_note = lambda pull, note, action: None
        """Called with each note that the bot writes, as the hook would be."""
        self.ids = count(3_000_000_000)
        self._user_ids = {}

    @property
    def environment(self):
        return {"NITMEND_GITLAB_URL": self.instance_url, "NITMEND_GITLAB_TOKEN": self.token}

    def open_pull(self, files, *, base=None, author="contributor"):
        number = len(self.pulls) + 1
        self.pulls[number] = FakeMergeRequest(self, number, files, base, author)
        return self.pulls[number]

    def user(self, name):
        if name is None:
            return None
        return {"id": self._user_ids.setdefault(name, 100 + len(self._user_ids)), "username": name}

    def dispatch(self, request):
        prefix = f"{self.root}/api/v4"
        if not request.path.startswith(prefix):
            raise Refusal(404, "404 Not Found")
        if request.headers.get("PRIVATE-TOKEN") != self.token:
            raise Refusal(401, "401 Unauthorized")
        if self.read_only and request.method != "GET":
            raise Refusal(403, "insufficient_scope")
        return super().dispatch(replace(request, path=request.path.removeprefix(prefix)))

    @route("GET", "/user")
    def own_account(self, request):
        return self.user(self.account) | {"bot": self.account in self.bots}

    @route("GET", "/personal_access_tokens/self")
    def own_token(self, request):
        return {"scopes": self.scopes, "active": True, "expires_at": None}

    @route("GET", "/users/{id}")
    def profile(self, request, user_id):
        name = self._name(user_id)
        return self.user(name) | {"bot": name in self.bots or name.endswith("[bot]")}

    @route("GET", PROJECT)
    def project(self, request, project):
        self._check_project(project)
        names = {"path_with_namespace": self.repository, "default_branch": "trunk"}
        level = LEVELS.get(self.permissions.get(self.account))
        access = {"project_access": level and {"access_level": level}, "group_access": None}
        return {"id": self.project_id, "permissions": access} | names

    @route("GET", PROJECT + "/members/all")
    def members(self, request, project):
        roles = self.permissions.items()
        return _page(request, [self.user(n) | {"access_level": LEVELS[role]} for n, role in roles])

    @route("GET", PROJECT + "/members/all/{user_id}")
    def member(self, request, project, user_id):
        name = self._name(user_id)
        if name not in self.permissions:
            raise Refusal(404, "404 Not found")
        return self.user(name) | {"access_level": LEVELS[self.permissions[name]]}

    @route("GET", PROJECT + "/repository/files/{path}/raw")
    def raw_file(self, request, project, path):
        self._check_project(project)
        ref = request.query.get("ref", "HEAD")
        default = ref in ("trunk", "HEAD")
        files = git.as_bytes(self.default_branch) if default else self.commits.get(ref, {})
        if path not in files:
            raise Refusal(404, "404 File Not Found")
        return Response(200, files[path], {"Content-Type": "text/plain"})

    @route("GET", PROJECT + "/merge_requests")
    def list_merge_requests(self, request, project):
        self._check_project(project)
        state = request.query.get("state", "all")
        found = [p.as_json() for p in self.pulls.values()]
        found = [p for p in found if state in (p["state"], "all")]
        key = "updated_at" if request.query.get("order_by") == "updated_at" else "iid"
        found.sort(key=lambda p: p[key], reverse=request.query.get("sort", "desc") == "desc")
        # A listing has no diff_refs.
        return _page(request, [{k: v for k, v in p.items() if k != "diff_refs"} for p in found])

    @route("GET", REQUEST)
    def merge_request(self, request, *address):
        return self._pull(*address).as_json()

    @route("PUT", REQUEST)
    def label(self, request, *address):
        pull = self._pull(*address)
        pull.labels = sorted({*pull.labels, *request.json["add_labels"].split(",")})
        return pull.as_json()

    @route("GET", REQUEST + "/versions")
    def versions(self, request, *address):
        return _page(request, self._pull(*address).versions)

    @route("GET", REQUEST + "/diffs")
    def diffs(self, request, *address):
        pull = self._pull(*address)
        page = _page(request, sorted(pull.files))
        return replace(page, body=[pull.diff_json(path) for path in page.body])

    @route("GET", REQUEST + "/discussions")
    def discussions(self, request, *address):
        return _page(request, self._pull(*address).discussions())

    @route("POST", REQUEST + "/discussions")
    def start_thread(self, request, *address):
        pull, position = self._pull(*address), request.json["position"]
        if not pull.takes_thread(position):
            raise Refusal(400, '400 Bad request - Note {:line_code=>["can\'t be blank"]}')
        note = pull.start_thread(position, self._body(request))
        pull.bot_reviews.append([note])
        written = self._written(pull, note, "create")
        return Response(201, {"id": note["discussion_id"], "notes": [written]})

    @route("POST", REQUEST + "/discussions/{discussion_id}/notes")
    def reply(self, request, project, number, discussion_id):
        pull = self._pull(project, number)
        root = _find(pull, "discussion_id", discussion_id)
        note = pull.reply(root, self._body(request), by=self.account)
        pull.bot_reviews.append([note])
        return Response(201, self._written(pull, note, "create"))

    @route("POST", REQUEST + "/notes")
    def say(self, request, *address):
        pull = self._pull(*address)
        may_hide = LEVELS.get(self.permissions.get(self.account), 0) >= LEVELS["read"]
        internal = bool(request.json.get("internal")) and may_hide
        note = pull.say(self._body(request), by=self.account, internal=internal)
        return Response(201, self._written(pull, note, "create"))

    @route("PUT", REQUEST + "/notes/{note_id}")
    def edit(self, request, *address):
        pull, note = self._own_note(*address)
        note["body"] = self._body(request)
        return self._written(pull, note, "update")

    @route("DELETE", REQUEST + "/notes/{note_id}")
    def delete(self, request, *address):
        pull, note = self._own_note(*address)
        pull.delete(note)
        return Response(204)

    @route("GET", REQUEST + "/notes/{note_id}/award_emoji")
    def awards(self, request, project, number, note_id):
        return _page(request, self._pull(project, number).awards.get(int(note_id), []))

    def _body(self, request):
        return self._text(request.json["body"])

    def _text(self, body):
        self.quick_actions += gitlab_notes.quick_actions(body)
        return body.rstrip()

    def _written(self, pull, note, action):
        self.on_note(pull, note, action)
        return pull.note_json(note)

    def _own_note(self, project, number, note_id):
        pull = self._pull(project, number)
        note = _find(pull, "id", int(note_id))
        if note["author"] != self.user(self.account):
            raise Refusal(403, "403 Forbidden")
        return pull, note

    def _name(self, user_id):
        for name, number in self._user_ids.items():
            if str(number) == user_id:
                return name
        raise Refusal(404, "404 User Not Found")

    def _check_project(self, project):
        if project not in (self.repository, str(self.project_id)):
            raise Refusal(404, "404 Project Not Found")

    def _pull(self, project, number):
        self._check_project(project)
        if int(number) not in self.pulls:
            raise Refusal(404, "404 Not found")
        return self.pulls[int(number)]


def _find(pull, field, value):
    for note in pull.notes:
        if note[field] == value:
            return note
    raise Refusal(404, "404 Not found")


def _page(request, items):
    size = min(int(request.query.get("per_page", 20)), 100)
    number = int(request.query.get("page", 1))
    following = number + 1 if len(items) > number * size else ""
    return Response(200, items[(number - 1) * size : number * size], {"X-Next-Page": following})
