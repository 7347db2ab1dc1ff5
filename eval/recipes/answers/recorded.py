"""A strong model's answers to live threads, each as the JSON object that it would send.

The answers to our own prompt are kept here. Whatever one copies from the project's code or comments
is stored as offsets into them, so the file cannot be read without the mirrors.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from eval.live.labels import labelled
from eval.live.threads import LiveThread
from models.revise.lines import split_lines
from models.revise.request import Request

SHARED_ANSWERS = "live/answers.jsonl"
OWN_ANSWERS = Path(__file__).with_name("answers.jsonl")
_SHORTEST_COPY = 6

Answer = dict[str, Any]
Piece = str | tuple[int, int]


def shared_answers(
    data_dir: Path, threads: Iterable[LiveThread]
) -> Iterator[tuple[LiveThread, Answer]]:
    """These answer a shorter prompt than ours, and name the lines that they replace by number."""
    for thread, record in labelled(data_dir / SHARED_ANSWERS, threads):
        source = thread.source
        lines = split_lines(source)
        edits = [
            {
                "path": thread.row.path,
                "line": edit["start"],
                "old": "".join(lines[edit["start"] - 1 : edit["end"]]),
                "new": "" if edit["pieces"] is None else _joined(edit["pieces"], source) + "\n",
            }
            for edit in record["edits"]
        ]
        yield thread, _answer(record, edits)


def own_answers(threads: Iterable[LiveThread]) -> Iterator[tuple[LiveThread, Answer]]:
    for thread, record in labelled(OWN_ANSWERS, threads):
        yield thread, unpacked(thread.request, record)


def keep(answers: Iterable[tuple[LiveThread, Answer]]) -> None:
    """Replace the answers to our own prompt."""
    records = (
        dict(zip(("project", "change", "uuid"), thread.key, strict=True))
        | packed(thread.request, answer)
        for thread, answer in sorted(answers, key=lambda pair: pair[0].key)
    )
    OWN_ANSWERS.write_text("".join(f"{json.dumps(each)}\n" for each in records), "utf-8")


def packed(request: Request, answer: Answer) -> Answer:
    """The summary is dropped, as it may quote the code."""
    edits = []
    for edit in answer["edits"]:
        shown = _shown(request, edit["path"])
        edits.append(edit | {side: _pieces(edit[side], shown) for side in ("old", "new")})
    return _answer(answer, edits)


def unpacked(request: Request, record: Answer) -> Answer:
    edits = []
    for edit in record["edits"]:
        shown = _shown(request, edit["path"])
        edits.append(edit | {side: _joined(edit[side], shown) for side in ("old", "new")})
    return _answer(record, edits)


def _answer(record: Answer, edits: list[dict[str, Any]]) -> Answer:
    return {"verdict": record["verdict"], "confidence": record["confidence"], "edits": edits}


def _shown(request: Request, path: str) -> str:
    """All that an edit of that file may have copied from."""
    other = "" if path == request.path else request.files.get(path, "")
    said = [request.comment, *(earlier.comment for earlier in request.precedents)]
    return "\n".join([request.source, other, *said])


def _joined(pieces: Iterable[Piece], shown: str) -> str:
    return "".join(p if isinstance(p, str) else shown[p[0] : p[1]] for p in pieces)


def _pieces(text: str, shown: str) -> list[Piece]:
    """Greedy: at each place, the longest run of `text` that `shown` holds too."""
    pieces: list[Piece] = []
    own_from = at = 0
    while at < len(text):
        length = 0
        while at + length < len(text) and text[at : at + length + 1] in shown:
            length += 1
        if length < _SHORTEST_COPY:
            at += 1
            continue
        start = shown.index(text[at : at + length])
        pieces += [text[own_from:at], (start, start + length)]
        own_from = at = at + length
    return [piece for piece in (*pieces, text[own_from:]) if piece]
