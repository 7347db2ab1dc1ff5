"""Choosing the lines that a model needs, from the commented file and the pull request's others."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from os.path import commonprefix
from pathlib import PurePosixPath

from models.chat.protocol import ModelError
from models.revise.code.endings import normalised
from models.revise.code.imports import imports_of
from models.revise.code.source import NAME, Code
from models.revise.code.units import enclosing_definition
from models.revise.llm.context.excerpt import Excerpt
from models.revise.llm.context.mentions import code_names, definition_of, line_numbers, lines_with
from models.revise.llm.reading.indentation import width_of
from models.revise.request import Request

MAX_COMMENTED_CHARACTERS = 12_000
# In characters, of which a token takes three or four.
_ROOM_AROUND = 3000
_ROOM_FOR_OUTLINE = 400
_ROOM_FOR_IMPORTS = 700
_ROOM_FOR_DEFINITIONS = 700
_ROOM_FOR_CITED_LINES = 700
_ROOM_FOR_USES = 800
_ROOM_FOR_OTHER_FILES = 1400
_SMALL_FILE = 4500

_NEAR_LINES = 10
_FAR_LINES = 25
_MAX_IMPORT_SEARCH_LINES = 400
_MAX_OWN_NAMES = 30
_MAX_USES = 12
_FEW_USES = 3
_MAX_FILES_READ = 12
_MAX_FILE_CHARACTERS = 400_000
_IMPORT = re.compile(r"(?:\| )?(import|using|require\w*|source|use|Library|Resource)\s")
"""For a language whose data file does not describe its imports."""


def excerpts_for(request: Request, said: str) -> list[Excerpt]:
    """The commented file's comes first. `said` is all that the thread says."""
    code = Code.of(request)
    changed = {line for lines in code.changed or () for line in lines}
    own = Excerpt(request.path, code.lines, code.commented, changed)
    if own.size > MAX_COMMENTED_CHARACTERS:
        raise ModelError(
            f"The commented lines hold over {MAX_COMMENTED_CHARACTERS:,} characters. "
            "Comment on fewer.",
            unavailable=False,
        )
    own.add(_surroundings(code), _ROOM_AROUND)
    own.add(_outline(code), _ROOM_FOR_OUTLINE)
    own.add(_imports(code, said), _ROOM_FOR_IMPORTS)
    cited = (range(number - 4, number + 4) for number in line_numbers(said))
    own.add(chain.from_iterable(cited), _ROOM_FOR_CITED_LINES)
    names = code_names(said)
    definitions = {name: definition_of(name, code.lines) for name in names}
    own.add(chain.from_iterable(filter(None, definitions.values())), _ROOM_FOR_DEFINITIONS)
    own.add(_uses(code, names), _ROOM_FOR_USES)
    if len(code.text) <= _SMALL_FILE:
        own.add(_outwards(code.commented, 0, len(code.lines)), _SMALL_FILE)
    foreign = [name for name in names if not definitions[name]]
    return [own, *_other_files(request.path, request.files, foreign, said)]


def _surroundings(code: Code) -> Iterator[int]:
    """The nearest lines, then the rest of the enclosing definition, then some more."""
    commented = code.commented
    yield from _outwards(commented, commented.start - _NEAR_LINES, commented.stop + _NEAR_LINES)
    if around := enclosing_definition(code, commented):
        yield from _outwards(commented, around.start, around.stop)
    yield from _outwards(commented, commented.start - _FAR_LINES, commented.stop + _FAR_LINES)


def _outwards(middle: range, start: int, stop: int) -> Iterator[int]:
    pairs = zip_longest(range(middle.start - 1, start - 1, -1), range(middle.stop, stop))
    return (index for pair in pairs for index in pair if index is not None)


def _outline(code: Code) -> Iterator[int]:
    """The lines that open the blocks around the comment, innermost first."""
    depth = min(
        (width_of(code.lines[i]) for i in code.commented if not code.is_blank(i)), default=9
    )
    for index in range(code.commented.start - 1, -1, -1):
        line = code.lines[index]
        if not depth:
            return
        if width_of(line) < depth and NAME.match(line.lstrip()):
            depth = width_of(line)
            yield index


def _imports(code: Code, said: str) -> list[int]:
    """Where there are too many to show, those that bear on the comment come first."""
    found = [index for statement in imports_of(code) for index in statement.lines]
    if code.language.imports is None and not code.language.prose:
        head = code.lines[:_MAX_IMPORT_SEARCH_LINES]
        found = [index for index, line in enumerate(head) if _IMPORT.match(line)]
    nearby = " ".join([said, *code.lines[code.nearby.start : code.nearby.stop]])
    words = set(NAME.findall(nearby))
    return sorted(found, key=lambda i: words.isdisjoint(NAME.findall(code.lines[i])[-1:]))


def _uses(code: Code, mentioned: Sequence[str]) -> Iterator[int]:
    """Other lines with the names that an edit may rename or orphan. The rarest come first."""
    counts = Counter(NAME.findall(code.text))
    start, stop = code.commented.start, code.commented.stop
    # A comment on a blank line is mostly about the next one.
    stop += all(map(code.is_blank, code.commented))
    lines = [] if code.language.prose else code.lines[start:stop]
    written = dict.fromkeys(NAME.findall("\n".join(lines)))
    own = [n for n in islice(written, _MAX_OWN_NAMES) if n[2:] and n not in code.language.keywords]
    declared = [name for name in own if definition_of(name, lines)]
    for names, most in ((mentioned, _MAX_USES), (declared, _MAX_USES), (own, _FEW_USES)):
        for name in sorted((n for n in names if counts[n] <= most), key=counts.__getitem__):
            yield from lines_with(name, code.lines)


def _other_files(
    path: str, files: Mapping[str, str], names: list[str], said: str
) -> Iterator[Excerpt]:
    """Each file may cost a request to the forge, so only the likeliest few are read."""
    if not names:
        return
    suffix, room = PurePosixPath(path).suffix, _ROOM_FOR_OTHER_FILES

    def promise(other: str) -> tuple[bool, bool, bool, int]:
        name = PurePosixPath(other)
        named = name.stem in names or name.name in said
        twin = name.stem == PurePosixPath(path).stem
        return named, twin, name.suffix == suffix, len(commonprefix([path, other]))  # noqa: RUF071

    for other in sorted(files, key=promise, reverse=True)[:_MAX_FILES_READ]:
        text = files.get(other, "") if other != path else ""
        if len(text) > _MAX_FILE_CHARACTERS or not any(name in text for name in names):
            continue
        excerpt = Excerpt(other, Code(other, normalised(text)).lines)
        found = {name: lines for name in names if (lines := definition_of(name, excerpt.lines))}
        excerpt.add(chain.from_iterable(found.values()), room)
        if excerpt.size:
            yield excerpt
        names, room = [name for name in names if name not in found], room - excerpt.size
        if not names:
            return
