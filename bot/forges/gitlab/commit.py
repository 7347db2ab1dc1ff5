"""A merge request's source branch on GitLab."""

import base64
from collections.abc import Mapping
from urllib.parse import quote

from bot.forges.branch import RECENT_COMMITS, BranchFacts, Moved
from bot.forges.gitlab.api import GitLabApi, Json, project_path
from bot.forges.protocol import Gone, Rejected


class GitLabBranch:
    needs = "the Developer role"

    def __init__(self, api: GitLabApi, request: Json, target_project: Json) -> None:
        self._api, self._request = api, request
        self._name = request["source_branch"]
        self._repository = f"{project_path(request['source_project_id'] or 0)}/repository"
        self._ci_file = (target_project.get("ci_config_path") or "").removeprefix("./")

    def facts(self) -> BranchFacts:
        if self._request["source_project_id"] is None:
            raise Gone("The merge request's fork is deleted.")
        branch = self._api.get(f"{self._repository}/branches/{quote(self._name, safe='')}")
        in_fork = self._request["source_project_id"] != self._request["target_project_id"]
        return BranchFacts(
            in_fork=in_fork,
            open_to_maintainers=bool(self._request.get("allow_collaboration")),
            guarded=bool(branch.get("protected") or (branch.get("default") and not in_fork)),
            tip=branch["commit"]["id"],
        )

    def recent_messages(self) -> dict[str, str]:
        address = f"{self._repository}/commits"
        commits = self._api.get(address, ref_name=self._name, per_page=RECENT_COMMITS)
        return {commit["id"]: commit["message"] for commit in commits}

    def obstacle(self, path: str, head: str) -> str | None:
        return f"{path} configures CI" if path == self._ci_file else None

    def commit(self, head: str, message: str, files: Mapping[str, str]) -> str:
        actions = [self._update(path, text, head) for path, text in files.items()]
        # GitLab checks each file, and not the branch. So look at that as late as can be.
        if self.facts().tip != head:
            raise Moved("The branch has moved.")
        fields = {"branch": self._name, "commit_message": message, "actions": actions}
        try:
            return str(self._api.create(f"{self._repository}/commits", fields)["id"])
        except Rejected:
            if self.facts().tip != head:
                raise Moved("The branch has moved.") from None
            raise

    def _update(self, path: str, text: str, head: str) -> Json:
        file = self._api.get(f"{self._repository}/files/{quote(path, safe='')}", ref=head)
        return {
            "action": "update",
            "file_path": path,
            # As plain text, GitLab may change the line endings.
            "encoding": "base64",
            "content": base64.b64encode(text.encode()).decode(),
            "last_commit_id": file["last_commit_id"],
        }
