"""Edits are made on a text with plain line feeds. The file's own endings are put back after."""

from difflib import SequenceMatcher

from models.revise.lines import changed_span, split_lines, without_ending

_BYTE_ORDER_MARK = "\ufeff"


def normalised(source: str) -> str:
    """With line feeds only, a final one, and no byte order mark. Edits are made on this."""
    text = source.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else text + "\n"


def restored(source: str, revised: str) -> str:
    """Undo `normalised`: kept lines keep their endings, and new ones take their neighbours'."""
    if source.endswith("\n") and "\r" not in source and not source.startswith(_BYTE_ORDER_MARK):
        return revised
    old = split_lines(source.removeprefix(_BYTE_ORDER_MARK))
    endings = [line[len(without_ending(line)) :] for line in old]
    unterminated = bool(old) and not endings[-1]
    if unterminated:
        endings[-1] = endings[-2] if len(old) > 1 else "\n"
    if len(set(endings)) > 1:
        text = _with_mixed_endings(split_lines(normalised(source)), endings, split_lines(revised))
    else:
        text = revised.replace("\n", endings[0] if endings else "\n")
    mark = _BYTE_ORDER_MARK if source.startswith(_BYTE_ORDER_MARK) else ""
    return mark + (without_ending(text) if unterminated else text)


def _with_mixed_endings(old: list[str], endings: list[str], new: list[str]) -> str:
    span = changed_span(old, new)
    head, tail = span.first - 1, len(old) - span.last
    origins = list(range(head))
    matcher = SequenceMatcher(None, old[head : span.last], new[head : len(new) - tail])
    for _, i, j, k, m in matcher.get_opcodes():
        origins += [max(0, head + min(i + n, j - 1)) for n in range(m - k)]
    origins += range(span.last, len(old))
    return "".join(line[:-1] + endings[origin] for line, origin in zip(new, origins, strict=True))
