"""The comments of the live projects' training rows. Only ids are kept here."""

from collections.abc import Iterable
from pathlib import Path

from eval.live.conversations import comment_id
from eval.live.threads import LiveThread

_LOOK_ALIKES = Path(__file__).with_name("look-alikes.txt")


def comments_of(threads: Iterable[LiveThread]) -> dict[str, str]:
    """Each distinct comment and reply, under its id."""
    bodies = (
        body
        for thread in threads
        if not thread.is_test
        for body in (thread.row.comment, *(reply.body for reply in thread.row.replies))
    )
    return {comment_id(body): body for body in bodies}


def load_look_alikes() -> set[str]:
    """The ids of harmless comments that look toxic.

    They were the 1,000 short comments to which an earlier model gave its highest scores. A
    model read the start of the highest 300 or so and took out any that might be rude.
    """
    return set(_LOOK_ALIKES.read_text(encoding="utf-8").split())
