"""Each language's idioms, and the edits that a comment's mention of one leads to."""

import re
from collections.abc import Iterator, Sequence

from models.revise.literal.code import Code
from models.revise.literal.edit import Splice
from models.revise.literal.idioms import (
    common,
    cpp,
    csharp,
    go,
    java,
    javascript,
    php,
    python,
    ruby,
    rust,
)
from models.revise.literal.idioms.idiom import Idiom, speaks_against
from models.revise.literal.remark import MARK, Remark, Sentence
from models.revise.literal.removal import needless_else

_MOST_CHARACTERS = 6000
"""Of commented code. On more, a name alone does not say where."""

_OF_LANGUAGE = {
    "c": cpp.C_IDIOMS,
    "cpp": cpp.IDIOMS,
    "csharp": csharp.IDIOMS,
    "go": go.IDIOMS,
    "java": java.IDIOMS,
    "javascript": javascript.IDIOMS,
    "php": php.IDIOMS,
    "python": python.IDIOMS,
    "ruby": ruby.IDIOMS,
    "rust": rust.IDIOMS,
    "tsx": javascript.IDIOMS,
    "typescript": javascript.IDIOMS,
}
_OF_EXTENSION = {
    "h": (*cpp.IDIOMS, *cpp.C_IDIOMS),
    "groovy": java.IDIOMS,
    "kt": java.IDIOMS,
    "scala": java.IDIOMS,
    "svelte": javascript.IDIOMS,
    "vue": javascript.IDIOMS,
}
_LONGEST_NAME = 60
_SHORTEST_QUOTE = 12
_MOST_LINES = 40


def _idioms(code: Code) -> Sequence[Idiom]:
    if code.offsets[code.commented.stop] - code.offsets[code.commented.start] > _MOST_CHARACTERS:
        return ()
    own = _OF_EXTENSION.get(code.extension) or _OF_LANGUAGE.get(code.language or "", ())
    return (*own, *common.IDIOMS)


def _spoken(remark: Remark, sentence: Sentence, known: str = "") -> str:
    def quoted(mark: re.Match[str]) -> str:
        text = remark.snippet(mark[0]).text
        hidden = len(text) > _LONGEST_NAME or (len(text) > _SHORTEST_QUOTE and text in known)
        return "` `" if hidden else f"`{text}`"

    return re.sub(MARK, quoted, sentence.text).lower()


def named_rewrites(code: Code, remark: Remark) -> Iterator[tuple[Sentence, list[Splice]]]:
    """For each idiom that a sentence asks for, and that fits the commented lines."""
    known = "\n".join(code.lines[line] for line in code.commented)
    sentences = {
        each: (_spoken(remark, each), _spoken(remark, each, known))
        for each in remark.sentences[:12]
    }
    for idiom in _idioms(code):
        naming = next((each for each, said in sentences.items() if idiom.is_named_in(*said)), None)
        if naming and (splices := idiom.splices(code, remark)):
            yield naming, splices
    for sentence, (spoken, _) in sentences.items():
        if speaks_against(r"\belse\b", spoken):
            found = (needless_else(code, line) for line in code.commented[:_MOST_LINES])
            yield from ((sentence, splices) for splices in found if splices)


def hinted_rewrites(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    """All of an idiom's places together, and the first few alone."""
    hinted = (
        each.splices(code, remark) for each in _idioms(code) if each.hint and remark.says(each.hint)
    )
    for splices in (*(splices for _, splices in named_rewrites(code, remark)), *hinted):
        yield splices
        yield from ([splice] for splice in splices[:3] if len(splices) > 1)
