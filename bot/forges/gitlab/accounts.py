"""Which accounts are bots, and which is ours. Neither changes, so both are asked once."""

from functools import lru_cache

from bot.forges.gitlab.api import GitLabApi, Json
from bot.forges.protocol import Forbidden, Gone

_REMEMBERED = 10_000


class Accounts:
    def __init__(self, api: GitLabApi) -> None:
        self._api = api
        self._own: Json | None = None
        self._has_bot_profile = lru_cache(_REMEMBERED)(self._ask_if_bot)

    @property
    def own_name(self) -> str:
        return str(self._own_profile()["username"])

    @property
    def own_is_bot(self) -> bool:
        return bool(self._own_profile().get("bot"))

    def is_automated(self, user: Json) -> bool:
        """`user` is a note's author, which does not say so itself."""
        if user.get("username") == self.own_name:
            return True
        if "bot" in user:
            return bool(user["bot"])
        return "id" in user and self._has_bot_profile(user["id"])

    def _own_profile(self) -> Json:
        profile = self._own = self._own or dict(self._api.get("/user"))
        return profile

    def _ask_if_bot(self, user_id: int) -> bool:
        try:
            return bool(self._api.get(f"/users/{user_id}").get("bot"))
        except (Forbidden, Gone):
            return False
