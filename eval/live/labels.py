"""Model-written answers to some live threads, and model-made labels of past suggestions."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from eval.live.threads import LiveThread
from models.revise.lines import split_lines


def labelled(path: Path, threads: Iterable[LiveThread]) -> Iterator[tuple[LiveThread, Any]]:
    """Each record of `answers.jsonl` or `audit.jsonl` that is about one of the threads."""
    by_key = {thread.key: thread for thread in threads}
    for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if thread := by_key.get((record["project"], record["change"], record["uuid"])):
            yield thread, record


def answered(source: str, answer: Any) -> str:
    """The source with the edits of a record of `answers.jsonl`."""
    lines = split_lines(source)
    for edit in sorted(answer["edits"], key=lambda each: each["start"], reverse=True):
        pieces = (p if isinstance(p, str) else source[p[0] : p[1]] for p in edit["pieces"] or ())
        new = [] if edit["pieces"] is None else ["".join(pieces) + "\n"]
        lines[edit["start"] - 1 : edit["end"]] = new
    return "".join(lines)
