"""A paged listing that is read only as far as it is needed."""

from collections.abc import Callable, Iterator
from typing import Any

Json = dict[str, Any]


class LazyListing:
    def __init__(self, read: Callable[[], Iterator[Json]], key: str) -> None:
        self._read, self._key = read, key
        self._unread = read()
        self._items: dict[str, Json] = {}

    def find(self, name: str) -> Json | None:
        while name not in self._items and self._advance():
            pass
        return self._items.get(name)

    def all(self) -> list[Json]:
        while self._advance():
            pass
        return list(self._items.values())

    def _advance(self) -> bool:
        # A generator that has raised is over, and would then pass for a whole listing.
        unread, self._unread = self._unread, self._read()
        item = next(unread, None)
        self._unread = unread
        if item is not None:
            self._items[item[self._key]] = item
        return item is not None
