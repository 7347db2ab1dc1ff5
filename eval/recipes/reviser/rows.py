"""The comments that the shipped editor learns from, and those that are kept from it."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from eval.datasets import revision
from eval.datasets.splits import normalise
from eval.live.threads import LiveThread
from models.revise.request import Request

UNSEEN_ORGANISATIONS = ("cue-lang", "lfit", "redhat-openstack")
_OVERLAPPING_SETS = ("tufano2021-test", "tufano2022")
_STOCK_WORDS = 4
"""A comment shorter than this, such as "remove this", is common to many threads."""


def is_held_out(thread: LiveThread) -> bool:
    """Training rows that the editor never sees. Its confidence is fitted on them."""
    unseen = thread.organisation in UNSEEN_ORGANISATIONS or thread.row.change % 10 == 1
    return unseen and not (thread.is_test or thread.holds_suggestion)


def taught_threads(threads: Iterable[LiveThread], data_dir: Path) -> list[LiveThread]:
    """Tufano's test rows come from Gerrit too, so a thread that may be one of them is dropped."""
    rows = (row for name in _OVERLAPPING_SETS for row in revision.load(data_dir, name))
    comments = (row.request.comment for row in rows)
    tested = {normalise(text) for text in comments if len(text.split()) >= _STOCK_WORDS}
    return [
        thread
        for thread in threads
        if not (thread.is_test or thread.holds_suggestion or is_held_out(thread))
        and normalise(thread.row.comment) not in tested
    ]


def bare_request(thread: LiveThread) -> Request:
    """Without the rest of the review, which is slow to read and which no small model sees."""
    row = thread.row
    return Request(row.path, thread.source, row.start_line, row.end_line, row.comment)


def public_pairs(data_dir: Path, *, held_out: bool = False) -> Iterator[tuple[Request, str]]:
    """They bring GitHub's way of writing.

    A hunk marks no lines, so it is taught both whole, as the papers' benchmarks give it, and with
    its changed lines marked.
    """
    for row in revision.for_bot(revision.load_training(data_dir)):
        if (zlib.crc32(row.request.comment.encode(errors="replace")) % 8 == 0) == held_out:
            yield row.request, row.revised
            if not row.has_range:
                yield revision.narrowed(row).request, row.revised
