"""The role that each account has in a project."""

from collections.abc import Iterable
from functools import cached_property

from bot.forges.gitlab.api import GitLabApi, Json
from bot.forges.protocol import MAX_LOOKUPS, Forbidden, Gone


class Members:
    def __init__(self, api: GitLabApi, project: str) -> None:
        self._api, self._path = api, f"{project}/members/all"
        self._ids: dict[str, int] = {}
        self._levels: dict[str, int] = {}

    def note(self, users: Iterable[Json]) -> None:
        self._ids |= {u["username"]: u["id"] for u in users if u.keys() >= {"username", "id"}}

    def level(self, account: str) -> int:
        """0 for an account that is no member, or that has not been noted."""
        if account not in self._ids:
            return 0
        if self._is_crowded and self._everyone is not None:
            return self._everyone.get(account, 0)
        if account not in self._levels:
            try:
                member = self._api.get(f"{self._path}/{self._ids[account]}")
            except (Forbidden, Gone):
                member = {}
            self._levels[account] = int(member.get("access_level") or 0)
        return self._levels[account]

    def is_one_of_a_crowd(self, account: str) -> bool:
        """An outsider among so many that a request about each would hold up the review."""
        return self._is_crowded and self._everyone is not None and not self.level(account)

    @property
    def _is_crowded(self) -> bool:
        return len(self._ids) > MAX_LOOKUPS

    @cached_property
    def _everyone(self) -> dict[str, int] | None:
        try:
            return {m["username"]: int(m["access_level"]) for m in self._api.pages(self._path)}
        except (Forbidden, Gone):
            return None
