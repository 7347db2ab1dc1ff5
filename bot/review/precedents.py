"""A reviewer's earlier comments, which a "same here" may point back to. Pure."""

from collections.abc import Callable, Sequence

from bot.forges.facts import Anchor, PullRequest, Thread
from models.revise.lines import split_lines
from models.revise.request import Precedent

MAX_PRECEDENTS = 50
_FETCHED_FOR = 3
"""Only the latest few are worth a request for their file."""


def earlier_threads(pull: PullRequest, thread: Thread) -> tuple[Thread, ...]:
    """Those that the same person opened before this one, oldest first."""
    reviewer = thread.comments[0].author
    theirs = [t for t in pull.threads if reviewer and t.comments[0].author == reviewer]
    # A review's comments can share one time. The forge lists them as they were written.
    theirs.sort(key=lambda t: t.comments[0].created)
    position = next((i for i, t in enumerate(theirs) if t is thread), 0)
    return tuple(theirs[:position][-MAX_PRECEDENTS:])


def precedents_of(
    earlier: Sequence[Thread], path: str, text: Callable[[str, str], str | None]
) -> tuple[Precedent, ...]:
    """`path` is the file at hand, and `text` gives a file at a commit."""
    paths = {path, *(thread.anchor.path for thread in earlier[-_FETCHED_FOR:])}

    def commented(anchor: Anchor) -> str:
        if anchor.span is None or anchor.path not in paths:
            return anchor.removed_text
        return "".join(anchor.span.of(split_lines(text(anchor.path, anchor.commit) or "")))

    return tuple(
        Precedent(
            thread.anchor.path,
            thread.anchor.span.first if thread.anchor.span else 0,
            thread.comments[0].body,
            commented(thread.anchor),
        )
        for thread in earlier
    )
