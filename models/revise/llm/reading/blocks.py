"""Finding the code in an answer."""

import re

_FENCE = re.compile(r"(\s*)(`{3,}|~{3,})[ \t]*([^`\s]*)[^`]*")
_INTRODUCTION = re.compile(
    r"\W*(sure|certainly|here|the|this|i|based|revised|improved|updated|corrected|fixed|new)\b"
    r"[\w\s,.'!`-]*(code|version|snippet|lines?|function|method|review|comment)[\w\s,.'`-]*:\W*",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(- |\d\. )?[A-Z][a-z']*[,:]? (\S+ ){2,}\S+[.:!?]")
_INLINE_CODE = re.compile(r"(`+)([^`]+)\1")


def code_blocks(answer: str, source: list[str]) -> list[list[str]]:
    """Each run of code, as lines without endings."""
    text = answer.replace("\r\n", "\n")
    lines = text.split("\n")
    known = {line.strip() for line in source}
    source_has_fences = any(_FENCE.fullmatch(line) for line in source)
    first = next((i for i, line in enumerate(lines) if _FENCE.fullmatch(line)), None)
    # In a Markdown file, a fence that follows the file's own lines is content.
    bare = first is None or (
        source_has_fences and any(line.strip() in known for line in lines[:first] if line.strip())
    )
    if bare:
        code = _without_prose(lines, known)
        return [_applied_diff(code, "", known)] if code else []
    return [
        _applied_diff(block, info, known)
        for info, block in _fenced(lines, nested=source_has_fences)
    ]


def _fenced(lines: list[str], *, nested: bool) -> list[tuple[str, list[str]]]:
    blocks = []
    position = 0
    while position < len(lines):
        opening = _FENCE.fullmatch(lines[position])
        position += 1
        if not opening:
            continue
        _, fence, info = opening.groups()
        closings = [
            i
            for i in range(position, len(lines))
            if lines[i].strip().startswith(fence) and not lines[i].strip().strip(fence[0])
        ]
        # A block that never closes is an answer that was cut off.
        if not closings:
            break
        # Models wrap code that holds fences in a fence of the same length.
        end = closings[-1] if nested else closings[0]
        blocks.append((info.lower(), lines[position:end]))
        position = end + 1
    return blocks


def _without_prose(lines: list[str], known: set[str]) -> list[str]:
    def is_prose(line: str) -> bool:
        text = line.strip()
        looks_so = _INTRODUCTION.fullmatch(text) or _SENTENCE.fullmatch(text)
        return text not in known and bool(looks_so) and not prose_file

    prose_file = sum(bool(_SENTENCE.fullmatch(line)) for line in known) * 4 >= len(known)
    filled = [i for i, line in enumerate(lines) if line.strip()]
    if (
        filled
        and _INTRODUCTION.fullmatch(lines[filled[0]])
        and lines[filled[0]].strip() not in known
    ):
        filled.pop(0)
    while filled and is_prose(lines[filled[0]]):
        filled.pop(0)
    while filled and is_prose(lines[filled[-1]]):
        filled.pop()
    if not filled:
        return []
    code = lines[filled[0] : filled[-1] + 1]
    inline = _INLINE_CODE.fullmatch(code[0].strip()) if len(code) == 1 else None
    return [inline[2]] if inline and not any(line.startswith("`") for line in known) else code


def _applied_diff(block: list[str], info: str, known: set[str]) -> list[str]:
    """The new side, if the block is a diff."""
    removed = [line for line in block if line.startswith("-") and line.strip() not in known]
    removes_our_lines = any(line[1:].strip() and line[1:].strip() in known for line in removed)
    marked = all(line[:1] in ("", " ", "+", "-", "@", "\\") for line in block)
    if not (removes_our_lines and marked) and (
        info not in ("diff", "patch") or "@@" in "".join(known)
    ):
        return block
    headers = ("-", "+++ ", "@@", "diff ", "index ", "\\ No newline")
    return [
        line[1:] if line[:1] in "+ " else line for line in block if not line.startswith(headers)
    ]
