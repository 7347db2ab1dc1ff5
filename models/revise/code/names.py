"""What a file declares, and what it knows."""

import re

from models.revise.code.imports import is_imported
from models.revise.code.scopes import Bindings, word_starts
from models.revise.code.source import Code, per_text
from models.revise.code.variables import declared_places
from models.revise.code.zones import Zone
from models.revise.languages.schema import Kind

_MAX_NAMES = 60
"""More names than this on the commented lines point at none of them."""


@per_text
def declarations_on(code: Code, lines: range) -> dict[str, Kind]:
    """The names that these lines declare, in order, and what each is."""
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    words = re.compile(code.language.variables.name).findall(code.skeleton, start, end)
    names = [word for word in dict.fromkeys(words) if word not in code.language.keywords]
    declared: dict[str, Kind] = {}
    for name in names[:_MAX_NAMES]:
        if code.language.scopes:
            for each in Bindings(code, name, start, end).declarations:
                if each.kind and name not in code.language.names.selves:
                    declared.setdefault(name, each.kind)
        else:
            for place in declared_places(code, name, start, end):
                heads = re.match(code.language.blocks.definition, code.lines[code.line_at(place)])
                declared[name] = "function" if heads and not declared else "variable"
    return declared


def declared_on(code: Code, lines: range) -> list[str]:
    """Where they declare a function and its parameters, the function comes first."""
    return list(declarations_on(code, lines))


def is_coined(name: str) -> bool:
    """Whether the name is of several words, and so no English word and few libraries' own."""
    return re.search(r"[a-z\d][A-Z]|[^\W_]_+[^\W_]", name) is not None


@per_text
def is_whole_file(code: Code) -> bool:
    """Whether the text is surely no fragment."""
    return re.search(code.language.names.whole_file, code.text, re.M) is not None


def is_known(code: Code, name: str) -> bool:
    """Whether the language has this name, or the file's code uses, declares or imports it."""
    language = code.language
    if name in language.keywords or name in language.names.builtins:
        return True
    if any(code.region_at(at).zone == Zone.CODE for at in word_starts(code.text, name)):
        return True
    return is_imported(code, name)
