"""Many notes as one review: GitLab's draft notes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.forges.gitlab.accounts import Accounts
from bot.forges.gitlab.api import GitLabApi, Json
from bot.forges.protocol import Blocked, Forbidden, Gone, Patiently, Rejected


class DraftNotes:
    def __init__(self, api: GitLabApi, merge_request: str, accounts: Accounts) -> None:
        self._api, self._accounts = api, accounts
        self._path = f"{merge_request}/draft_notes"

    def clear(self, is_ours: Callable[[str], bool]) -> bool:
        try:
            drafts = list(self._api.pages(self._path))
        except (Forbidden, Gone, Rejected):
            return False
        ours = [draft for draft in drafts if is_ours(draft.get("note") or "")]
        for draft in ours:
            with suppress(Gone):
                self._api.change("DELETE", f"{self._path}/{draft['id']}")
        return len(ours) == len(drafts)

    def publish(self, drafts: Sequence[Json], patiently: Patiently) -> None:
        added = set()
        for fields in drafts:
            with suppress(Gone, Rejected):
                added.add(patiently(partial(self._api.create, self._path, fields))["id"])
        if not added:
            raise Rejected("GitLab took none of the draft notes.")
        # Publishing takes all of an account's drafts, and a person may have begun one meanwhile.
        shared = not self._accounts.own_is_bot
        if shared and any(draft["id"] not in added for draft in self._api.pages(self._path)):
            raise Blocked("The account that Nitmend runs as has other draft notes here.")
        patiently(partial(self._api.create, f"{self._path}/bulk_publish", {}))
