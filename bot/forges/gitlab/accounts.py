"""Which accounts are bots, and which is ours. Neither changes, so both are asked once."""

from functools import lru_cache

from bot.forges.gitlab.api import GitLabApi, Json
from bot.forges.protocol import Forbidden, Gone

_REMEMBERED = 10_000


class Accounts:
    def __init__(self, api: GitLabApi) -> None:
        self._api = api
        self._own_name: str | None = None
        self._has_bot_profile = lru_cache(_REMEMBERED)(self._ask_if_bot)

    @property
    def own_name(self) -> str:
        if self._own_name is None:
            self._own_name = str(self._api.get("/user")["username"])
        return self._own_name

    def is_automated(self, user: Json) -> bool:
        """`user` is a note's author, which does not say so itself."""
        if user.get("username") == self.own_name:
            return True
        if "bot" in user:
            return bool(user["bot"])
        return "id" in user and self._has_bot_profile(user["id"])

    def _ask_if_bot(self, user_id: int) -> bool:
        try:
            return bool(self._api.get(f"/users/{user_id}").get("bot"))
        except (Forbidden, Gone):
            return False
