"""The revision that a model's free-form answer means."""

from models.revise.code.placeholders import is_elision
from models.revise.lines import Span
from models.revise.llm.edit import Edit, apply_edits, bare_lines
from models.revise.llm.reading.alignment import Alignment, align
from models.revise.llm.reading.blocks import code_blocks
from models.revise.llm.reading.verdict import attempts_verdict
from models.revise.request import Candidate, Request

MAX_ANSWER_CHARACTERS = 40_000
MAX_BLOCK_LINES = 300
_MAX_BLOCKS = 3
_MAX_DROPPED_LINES = 5


def candidates_from_answer(request: Request, shown: Span, text: str) -> list[Candidate]:
    """The answer as a whole, or nothing. It is never cut into pieces."""
    if len(text) > MAX_ANSWER_CHARACTERS or (
        attempts_verdict(text) and not attempts_verdict(request.source)
    ):
        return []
    source = bare_lines(request.source)
    window = range(shown.first - 1, min(shown.last, len(source)))
    commented = range(request.start_line - 1, min(request.end_line, len(source)))
    blocks = code_blocks(text, source[window.start : window.stop])
    alignments = [
        align(source, _trimmed(block), window, commented)
        for block in blocks[:_MAX_BLOCKS]
        if len(block) <= MAX_BLOCK_LINES and "".join(block).strip()
    ]
    readings = [("model.answer", _of_all_blocks(alignments, source, commented))]
    for alignment in alignments[-1:]:
        readings += [("model.shortened", _dropped(alignment, commented))]
        readings += [("model.layout", alignment.layout)]
    for origin, edits in readings:
        revised = apply_edits(request.source, edits)
        if revised.rstrip("\r\n") != request.source.rstrip("\r\n"):
            return [Candidate(revised, origin)]
    return []


def _of_all_blocks(alignments: list[Alignment], source: list[str], commented: range) -> list[Edit]:
    """A later block counts if it is about other lines. Otherwise it is an alternative."""
    edits: list[Edit] = []
    for alignment in alignments:
        more = _whole(alignment, source, commented)
        apart = all(new.stop < old.start or old.stop < new.start for new in more for old in edits)
        if not edits or (apart and alignment.shared_lines):
            edits += more
    return edits


def _dropped(alignment: Alignment, commented: range) -> list[Edit]:
    """A block may stop short because the model deleted the commented lines at its end."""
    for end in (alignment.head, alignment.tail):
        start, stop = max(end.start, commented.start), min(end.stop, commented.stop)
        if not end.lines and 0 < stop - start <= _MAX_DROPPED_LINES:
            return [Edit(start, stop, ())]
    return []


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


def _runs(edits: list[Edit], bridging: list[str]) -> list[list[Edit]]:
    """Group the edits that touch, or that only blank lines of `bridging` part."""
    runs: list[list[Edit]] = []
    for edit in sorted(edits):
        end = runs[-1][-1].stop if runs else -1
        bridged = runs and not "".join(bridging[end : edit.start]).strip()
        if edit.start == end or bridged:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    return runs
