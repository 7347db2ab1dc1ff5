"""Model-written answers to some live threads, and model-made labels of past suggestions."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from eval.live.threads import LiveThread


def labelled(path: Path, threads: Iterable[LiveThread]) -> Iterator[tuple[LiveThread, Any]]:
    """Each record of `answers.jsonl` or `audit.jsonl` that is about one of the threads."""
    by_key = {thread.key: thread for thread in threads}
    for record in map(json.loads, filter(bytes.strip, path.read_bytes().splitlines())):
        if thread := by_key.get((record["project"], record["change"], record["uuid"])):
            yield thread, record
