"""Where the names that a comment mentions are defined. It needs no grammar, so it suits any file.

A wrong guess here only shows the model a few lines too many.
"""

import re
from collections.abc import Iterator, Sequence

from models.revise.llm.reading.indentation import width_of

_MAX_NAMES = 8
_MAX_LINE_CHARACTERS = 300
_MAX_DEFINITION_LINES = 16
_MAX_HEADING_LINES = 4
_NAME = re.compile(r"[^\W\d]\w{2,79}")
_QUOTED = re.compile(r"`([^`\n]{1,80})`")
_ADDRESS = re.compile(r"https?://\S+")
_LINE_NUMBER = re.compile(r"(?:\b[Ll]ines?(?: number| no\.?)? ?#?|\bL|\bl\. ?)(\d{1,6})\b")
_DECLARING = (
    "class|const|def|define|enum|fn|fun|func|function|interface|let|message|module|namespace|"
    "object|record|struct|trait|type|typedef|using|val|var"
)
_NOT_A_TYPE = "return|new|throw|else|await|yield|raise|if|while|assert|in|and|or|not|import|from"
_HEADING = re.compile(r"\s*(@|#\[|//|/\*|\*|#\s|template\b)")


def code_names(text: str) -> list[str]:
    """The words that are quoted as code, or are spelled as only code spells them."""
    text = _ADDRESS.sub(" ", text)
    quoted = [name for span in _QUOTED.findall(text) for name in _NAME.findall(span)]
    spelled = [word[0] for word in _NAME.finditer(text) if _is_spelled_as_code(word)]
    return list(dict.fromkeys([*quoted, *spelled]))[:_MAX_NAMES]


def line_numbers(text: str) -> list[int]:
    return [int(number) for number in _LINE_NUMBER.findall(text)[:_MAX_NAMES]]


def _is_spelled_as_code(word: re.Match[str]) -> bool:
    name = word[0]
    humped = any(map(str.isupper, name[1:])) and not name.isupper()
    return "_" in name or humped or word.string.startswith("(", word.end())


def lines_with(name: str, lines: Sequence[str]) -> Iterator[int]:
    whole_word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return (i for i, line in enumerate(lines) if name in line and whole_word.search(line))


def definition_of(name: str, lines: Sequence[str]) -> range | None:
    escaped = re.escape(name)
    defining = re.compile(
        rf"\b(?:{_DECLARING})\s+(?:\([^()]*\)\s*)?{escaped}\b"
        rf"|^(?:export\s+)?{escaped}\s*(?:\(|:|=(?!=))"
        rf"|^\s*(?!(?:{_NOT_A_TYPE})\b)\w[\w<>\[\],.:?*& ]*[\w>\]*&?][ \t*&]+"
        rf"(?:\w+::)*{escaped}\s*(?:\(|;|=(?!=))"
    )
    for index in lines_with(name, lines):
        if defining.search(lines[index][:_MAX_LINE_CHARACTERS]):
            return _block_at(index, lines)
    return None


def _block_at(index: int, lines: Sequence[str]) -> range:
    """The line, the comments above it, and what is indented below it."""
    start, stop, depth = index, index + 1, width_of(lines[index])
    while start > max(0, index - _MAX_HEADING_LINES) and _HEADING.match(lines[start - 1]):
        start -= 1
    for at in range(index + 1, min(len(lines), index + _MAX_DEFINITION_LINES)):
        text = lines[at].strip()
        if text and width_of(lines[at]) <= depth and text[0] not in "{)":
            return range(start, stop + (text[0] == "}" and width_of(lines[at]) == depth))
        stop = at + 1 if text else stop
    return range(start, stop)
