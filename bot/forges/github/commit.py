"""A pull request's branch on GitHub."""

import base64
from collections.abc import Mapping
from functools import cache
from urllib.parse import quote

from bot.forges.branch import RECENT_COMMITS, BranchFacts, Moved
from bot.forges.github.api import GitHubApi, Json, tells_of_throttling
from bot.forges.protocol import Forbidden, ForgeError, Gone, Rejected, Throttled, Unavailable

_CREATE_COMMIT = """
mutation($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}"""
_PLAIN_FILE = "100644"


class GitHubBranch:
    needs = "the permission `contents: write`"

    def __init__(self, api: GitHubApi, pull: Json) -> None:
        self._api, self._pull = api, pull
        self._name = pull["head"]["ref"]
        self._source = pull["head"].get("repo") or {}
        self._repo = f"/repos/{self._source.get('full_name')}"
        self._tree = cache(self._read_tree)

    def facts(self) -> BranchFacts:
        if not self._source:
            raise Gone("The pull request's fork is deleted.")
        branch = self._api.get(f"{self._repo}/branches/{quote(self._name, safe='')}")
        in_fork = self._source["full_name"] != self._pull["base"]["repo"]["full_name"]
        is_default = not in_fork and self._name == self._source.get("default_branch")
        return BranchFacts(
            in_fork=in_fork,
            open_to_maintainers=bool(self._pull.get("maintainer_can_modify")),
            guarded=is_default or bool(branch.get("protected")),
            tip=branch["commit"]["sha"],
        )

    def recent_messages(self) -> dict[str, str]:
        commits = self._api.get(f"{self._repo}/commits", sha=self._name, per_page=RECENT_COMMITS)
        return {commit["sha"]: commit["commit"]["message"] for commit in commits}

    def obstacle(self, path: str, head: str) -> str | None:
        entry = {"sha": head, "mode": ""}
        for name in path.split("/"):
            entry = self._tree(entry["sha"]).get(name) or {}
            if not entry:
                return f"{path} is not on the branch"
        # The mutation writes every file as a plain one.
        if entry["mode"] != _PLAIN_FILE:
            return f"{path} is executable, and a commit through GitHub's API would undo that"
        return None

    def commit(self, head: str, message: str, files: Mapping[str, str]) -> str:
        headline, _, body = message.partition("\n\n")
        additions = [
            {"path": path, "contents": base64.b64encode(text.encode()).decode()}
            for path, text in files.items()
        ]
        branch = {"repositoryNameWithOwner": self._source["full_name"], "branchName": self._name}
        data, errors = self._api.mutate(
            _CREATE_COMMIT,
            input={
                "branch": branch,
                "expectedHeadOid": head,
                "message": {"headline": headline, "body": body},
                "fileChanges": {"additions": additions},
            },
        )
        if commit := (data.get("createCommitOnBranch") or {}).get("commit"):
            return str(commit["oid"])
        raise _failure(errors)

    def _read_tree(self, sha: str) -> dict[str, Json]:
        entries = self._api.get(f"{self._repo}/git/trees/{sha}")["tree"]
        return {entry["path"]: entry for entry in entries}


def _failure(errors: list[Json]) -> ForgeError:
    said = " ".join(f"{error.get('type')} {error.get('message')}" for error in errors).lower()
    if "stale_data" in said or "expected branch to point to" in said:
        return Moved("The branch has moved.")
    if "rate_limit" in said or tells_of_throttling(said):
        return Throttled("GitHub's rate limit stopped the commit. Run again in a minute.")
    if "something went wrong" in said:
        return Unavailable("GitHub failed while it made the commit. Run again when it is back.")
    if any(word in said for word in ("forbidden", "not accessible", "permission", "scope")):
        return Forbidden("The token may not commit.")
    return Rejected("GitHub rejected the commit.")
