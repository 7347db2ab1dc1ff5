"""Branches, trees and `createCommitOnBranch` on the GitHub fake."""

import base64

from graphql import GraphQLError

from tests.fakes import git
from tests.fakes.branches import Branches
from tests.fakes.github_graphql import SCHEMA
from tests.fakes.loopback import Refusal, route

_SCHEMA = """
scalar Base64String
input CommittableBranch { id: ID repositoryNameWithOwner: String branchName: String }
input CommitMessage { headline: String! body: String }
input FileAddition { path: String! contents: Base64String! }
input FileDeletion { path: String! }
input FileChanges { additions: [FileAddition!] deletions: [FileDeletion!] }
input CreateCommitOnBranchInput {
  branch: CommittableBranch! expectedHeadOid: GitObjectID! message: CommitMessage!
  fileChanges: FileChanges
}
type Commit { oid: GitObjectID! }
type CommitPayload { commit: Commit }
extend type Mutation { createCommitOnBranch(input: CreateCommitOnBranchInput!): CommitPayload }
"""
_REPO = "/repos/{owner}/{repo}"
ROUTES = {
    ("GET", _REPO + path) for path in ("/branches/{branch}", "/commits", "/git/trees/{tree_sha}")
}


class GitHubCommits(Branches):
    graphql_schema = SCHEMA + _SCHEMA

    def mutations(self):
        return super().mutations() | {"createCommitOnBranch": self._create_commit}

    @route("GET", _REPO + "/branches/{branch}")
    def branch(self, request, owner, repo, name):
        pull = self._on_branch(f"{owner}/{repo}", name)
        return {"name": name, "protected": name in self.protected, "commit": {"sha": pull.head}}

    @route("GET", _REPO + "/commits")
    def list_commits(self, request, owner, repo):
        history = self.history(self._on_branch(f"{owner}/{repo}", request.query["sha"]))
        return [{"sha": sha, "commit": {"message": message}} for sha, message in history]

    @route("GET", _REPO + "/git/trees/{tree_sha}")
    def tree(self, request, owner, repo, sha):
        trees = {
            git.commit_id(commit, folder): (commit, folder)
            for commit, files in self.commits.items()
            for path in files
            for folder in (path[: i + 1] for i, mark in enumerate(path) if mark == "/")
        }
        commit, folder = trees.get(sha, (sha, ""))
        if commit not in self.commits:
            raise Refusal(404, "Not Found")
        entries = {}
        for path in (path for path in self.commits[commit] if path.startswith(folder)):
            name, slash, _ = path.removeprefix(folder).partition("/")
            mode = "040000" if slash else "100755" if path in self.executable else "100644"
            sha = git.commit_id(commit, folder + name + slash)
            entries[name] = {"path": name, "mode": mode, "sha": sha}
        return {"tree": list(entries.values()), "truncated": False}

    def _create_commit(self, fields):
        branch, additions = fields["branch"], fields["fileChanges"]["additions"]
        pull = self._on_branch(branch["repositoryNameWithOwner"], branch["branchName"])
        files = {a["path"]: base64.b64decode(a["contents"], validate=True) for a in additions}
        in_fork = pull.head_repository != self.repository
        workflows = any(path.startswith(".github/workflows/") for path in files)
        if not self.may_push or workflows or (in_fork and not self.may_push_to_forks):
            raise GraphQLError("Resource not accessible by integration")
        if pull.branch in self.protected or self.rejects_commits:
            raise GraphQLError("Repository rule violations found")
        if (expected := fields["expectedHeadOid"]) != pull.head:
            raise GraphQLError(f'Expected branch to point to "{expected}" but it did not.')
        self.executable -= files.keys()
        message = "\n\n".join(filter(None, map(fields["message"].get, ("headline", "body"))))
        return {"commit": {"oid": self.add_commit(pull, files, message)}}

    def _on_branch(self, repository, name):
        for pull in self.pulls.values():
            if (pull.head_repository, pull.branch) == (repository, name):
                return pull
        raise Refusal(404, "Branch not found")
