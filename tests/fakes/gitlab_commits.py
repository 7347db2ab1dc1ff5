"""Branches and the commits API on the GitLab fake."""

import base64

from tests.fakes import git
from tests.fakes.branches import Branches
from tests.fakes.loopback import Refusal, Response, route

_REPOSITORY = "/projects/{id}/repository"


class GitLabCommits(Branches):
    @route("GET", _REPOSITORY + "/branches/{branch}")
    def branch(self, request, project, name):
        pull = self._on_branch(project, name)
        guards = {"protected": name in self.protected, "default": name == "trunk"}
        return {"name": name, "commit": {"id": pull.head}} | guards

    @route("GET", _REPOSITORY + "/commits")
    def list_commits(self, request, project):
        history = self.history(self._on_branch(project, request.query["ref_name"]))
        return [{"id": sha, "message": f"{message}\n"} for sha, message in history]

    @route("GET", _REPOSITORY + "/files/{path}")
    def file_facts(self, request, project, path):
        files = self.commits.get(request.query["ref"], {})
        if path not in files:
            raise Refusal(404, "404 File Not Found")
        return {"file_path": path, "last_commit_id": _last_commit(path, files)}

    @route("POST", _REPOSITORY + "/commits")
    def create_commit(self, request, project):
        fields = request.json
        assert fields.keys() == {"branch", "commit_message", "actions"}, "forced, or incomplete"
        pull = self._on_branch(project, fields["branch"])
        in_fork = pull.source_project_id != self.project_id
        if not self.may_push or (in_fork and not self.may_push_to_forks):
            raise Refusal(403, "403 Forbidden - You are not allowed to push into this branch")
        if pull.branch in self.protected or self.rejects_commits:
            raise Refusal(400, "Commit message does not follow the pattern")
        files = {}
        for action in fields["actions"]:
            path, content = action["file_path"], action["content"]
            if action["action"] != "update" or path not in pull.files:
                raise Refusal(400, "A file with this name doesn't exist")
            now = _last_commit(path, pull.files)
            if action.get("last_commit_id", now) != now:
                raise Refusal(400, f"The file has changed since you started editing it: {path}")
            encoded = action.get("encoding") == "base64"
            files[path] = base64.b64decode(content) if encoded else content.encode()
        return Response(201, {"id": self.add_commit(pull, files, fields["commit_message"])})

    def _on_branch(self, project, name):
        for pull in self.pulls.values():
            if (str(pull.source_project_id), pull.branch) == (project, name):
                return pull
        raise Refusal(404, "404 Branch Not Found")


def _last_commit(path, files):
    return git.commit_id(path, files[path])
