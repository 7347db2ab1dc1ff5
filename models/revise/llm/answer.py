"""The revisions that a model's free-form answer may mean."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from models.revise.lines import Span
from models.revise.llm.edit import Edit, apply_edits, bare_lines
from models.revise.llm.reading.alignment import Alignment, align
from models.revise.llm.reading.blocks import code_blocks
from models.revise.llm.reading.pairing import WORD, is_elision
from models.revise.request import Candidate, Request

MAX_ANSWER_CHARACTERS = 40_000
MAX_BLOCK_LINES = 300
_MAX_BLOCKS = 3
_MAX_SEPARATE_EDITS = 8
_REMARK = re.compile(r"\s*(//|#\s|/\*|\*\s|\*/|\*$)")
_TRAILING_REMARK = re.compile(r"\s+(//|#) [^\"'`]*$")
_PIECE = re.compile(r"\s+|\w+|[^\w\s]")


def candidates_from_answer(request: Request, shown: Span, text: str) -> list[Candidate]:
    """The answer as a whole comes first, then what is left of it when cut down in several ways."""
    if len(text) > MAX_ANSWER_CHARACTERS:
        return []
    source = bare_lines(request.source)
    window = range(shown.first - 1, min(shown.last, len(source)))
    commented = range(request.start_line - 1, min(request.end_line, len(source)))
    blocks = code_blocks(text, source[window.start : window.stop])
    found: dict[str, Candidate] = {}
    for index, (block, fenced) in enumerate(blocks[:_MAX_BLOCKS]):
        if len(block) > MAX_BLOCK_LINES or not "".join(block).strip():
            continue
        alignment = align(source, _trimmed(block), window, commented)
        whole = _whole(alignment, source, commented)
        context = {
            "block": index,
            "blocks": len(blocks),
            "fenced": fenced,
            "answer_edits": len(_runs(whole)),
            "answer_size": _size(whole, source),
            "shared_lines": alignment.shared_lines / max(1, len(window)),
            "added_around": alignment.lines_around,
            "left_out": sum(end.stop - end.start for end in (alignment.head, alignment.tail)),
        }
        for origin, edits in _readings(request, source, commented, alignment, whole):
            revised = apply_edits(request.source, edits)
            if revised.rstrip("\r\n") == request.source.rstrip("\r\n") or revised in found:
                continue
            evidence = context | {
                "share_of_answer": min(1.0, _size(edits, source) / max(1, _size(whole, source))),
                "asked_for": sum(_asked_for(e, source, request.comment) for e in edits)
                / len(edits),
            }
            found[revised] = Candidate(revised, origin, {k: float(v) for k, v in evidence.items()})
    return list(found.values())


def _trimmed(block: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(block) if line.strip()]
    return block[filled[0] : filled[-1] + 1]


def _whole(alignment: Alignment, source: list[str], commented: range) -> list[Edit]:
    """The likeliest reading: context that was left out stays, and a wrapper goes."""
    edits = list(alignment.edits)
    for end, at_head in ((alignment.head, True), (alignment.tail, False)):
        if end.lines and (edit := _end_edit(end, source, commented, at_head)):
            edits.append(edit)
    # Lines that moved with a real edit, as into a new `if`, are part of it.
    layout = [edit for edit in alignment.layout if edit.stop - edit.start == len(edit.lines) == 1]
    runs = _runs(edits + layout, bridging=source)
    return [edit for run in runs if any(edit in edits for edit in run) for edit in run]


def _end_edit(end: Edit, source: list[str], commented: range, at_head: bool) -> Edit | None:
    """The block's unmatched lines at one end, in place of the commented lines there."""
    if any(map(is_elision, end.lines)):
        return None
    edge = end.stop if at_head else end.start
    if not commented.start <= edge <= commented.stop:
        return None
    at_edge_of_source = not "".join(source[:edge] if at_head else source[edge:]).strip()
    text = "".join(end.lines)
    opened = sum(map(text.count, "{(")) - sum(map(text.count, "})"))
    if at_edge_of_source and (opened or text.strip() == "end"):
        return None
    start, stop = (max(end.start, commented.start), edge)
    if not at_head:
        start, stop = edge, min(end.stop, commented.stop)
    if stop - start > len(end.lines) + 1:
        start, stop = edge, edge
    return Edit(start, stop, end.lines)


def _readings(
    request: Request, source: list[str], commented: range, alignment: Alignment, whole: list[Edit]
) -> Iterator[tuple[str, list[Edit]]]:
    yield "model.answer", whole
    yield "model.trimmed", alignment.edits
    yield "model.trimmed", _without_remarks(whole, source)
    for end in (alignment.head, alignment.tail):
        # The block may stop short because the model deleted the commented lines at its end.
        start, stop = max(end.start, commented.start), min(end.stop, commented.stop)
        if not end.lines and 0 < stop - start <= 5 and (not whole or len(commented) <= 5):
            yield "model.shortened", [*whole, Edit(start, stop, ())]
    if not whole:
        yield "model.layout", alignment.layout
    runs = _runs(whole)
    asked = [edit for edit in whole if _asked_for(edit, source, request.comment)]
    yield "model.asked", asked
    yield "model.asked", [_asked_words(edit, source, request.comment) for edit in asked]
    near = [
        run for run in runs if run[0].start <= commented.stop and run[-1].stop >= commented.start
    ]
    yield "model.commented", [edit for run in near for edit in run]
    for run in runs[:_MAX_SEPARATE_EDITS]:
        yield "model.edit", run
    if len(whole) <= _MAX_SEPARATE_EDITS:
        for edit in whole:
            if edit not in alignment.layout:
                yield "model.line", [edit]


def _runs(edits: list[Edit], bridging: list[str] | None = None) -> list[list[Edit]]:
    """Group the edits that touch, or that only blank lines of `bridging` part."""
    runs: list[list[Edit]] = []
    for edit in sorted(edits):
        end = runs[-1][-1].stop if runs else -1
        bridged = runs and bridging and not "".join(bridging[end : edit.start]).strip()
        if edit.start == end or bridged:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    return runs


def _changed_words(edit: Edit, source: list[str]) -> list[str]:
    old = WORD.findall("\n".join(source[edit.start : edit.stop]))
    new = WORD.findall("\n".join(edit.lines))
    changed = []
    for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        changed += [] if tag == "equal" else old[i:j] + new[k:m]
    return changed


def _size(edits: list[Edit], source: list[str]) -> int:
    return sum(len(_changed_words(edit, source)) for edit in edits)


def _mentions(comment: str, words: list[str]) -> bool:
    said = set(WORD.findall(comment.lower()))
    return any(word.lower() in said for word in words if word[0].isalnum() or len(word) > 1)


def _asked_for(edit: Edit, source: list[str], comment: str) -> bool:
    return _mentions(comment, _changed_words(edit, source))


def _asked_words(edit: Edit, source: list[str], comment: str) -> Edit:
    """A changed line with only those of its changes that the comment mentions."""
    if not edit.stop - edit.start == len(edit.lines) == 1:
        return edit
    old, new = _PIECE.findall(source[edit.start]), _PIECE.findall(edit.lines[0])
    pieces = []
    for _, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        asked = _mentions(comment, WORD.findall("".join([*old[i:j], " ", *new[k:m]])))
        pieces += new[k:m] if asked else old[i:j]
    return Edit(edit.start, edit.stop, ("".join(pieces),))


def _without_remarks(edits: list[Edit], source: list[str]) -> list[Edit]:
    """Models like to explain themselves in code comments."""
    kept = []
    for edit in edits:
        old = source[edit.start : edit.stop]
        if any(_REMARK.match(line) or _TRAILING_REMARK.search(line) for line in old):
            kept.append(edit)
            continue
        lines = (_TRAILING_REMARK.sub("", line) for line in edit.lines if not _REMARK.match(line))
        kept.append(Edit(edit.start, edit.stop, tuple(lines)))
    return kept
