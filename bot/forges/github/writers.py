"""Who has write access to a repository."""

from collections.abc import Iterable
from functools import cached_property
from urllib.parse import quote

from bot.forges.github import payloads
from bot.forges.github.api import GitHubApi, Json
from bot.forges.protocol import MAX_LOOKUPS, Forbidden, Gone

_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")


class Writers:
    def __init__(self, api: GitHubApi, repo: str) -> None:
        self._api, self._repo = api, repo
        self._members: set[str | None] = set()
        self._strangers: set[str] = set()

    def note(self, comments: Iterable[Json]) -> None:
        members = (item for item in comments if item.get("author_association") in _MEMBERS)
        self._members.update(map(payloads.login, members))

    def is_member(self, account: str) -> bool:
        return account in self._members or self.includes(account)

    def includes(self, account: str) -> bool:
        # The association only stands in: a member may be read-only, or hide their membership.
        if self._api.is_anonymous:
            return account in self._members
        if account not in self._members:
            self._strangers.add(account)
            if len(self._strangers) > MAX_LOOKUPS:
                return account in self._collaborators
        try:
            found = self._api.get(f"{self._repo}/collaborators/{quote(account)}/permission")
        except (Forbidden, Gone):
            return account in self._members
        return found["permission"] in ("admin", "maintain", "write")

    @cached_property
    def _collaborators(self) -> set[str]:
        try:
            people = list(self._api.pages(f"{self._repo}/collaborators"))
        except (Forbidden, Gone):
            return set()
        return {person["login"] for person in people if person.get("permissions", {}).get("push")}
