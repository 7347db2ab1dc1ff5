"""The declarations on some lines: where each starts, and what sort of thing it declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from models.revise.code.names import declarations_on
from models.revise.code.patterns import nodes_on
from models.revise.code.scopes import Bindings, Occurrence
from models.revise.code.source import Code
from models.revise.code.units import enclosing_definition, holder_of
from models.revise.code.variables import Variable, declared_places
from models.revise.languages.schema import Sort

_ASSIGNS = re.compile(r"\s*(?:(?:[-+*/%|&^]|<<|>>|\?\?|\|\|)?=(?![=>])|\+\+|--)")
_LONE_CONSTRUCTOR = re.compile(
    r"\s*((?:@\w+\s+){0,4}(?:(?:public|protected|private) )?(?P<name>[A-Z]\w*)) ?\([^;]{0,2000}?\{"
)


@dataclass(frozen=True)
class Declaration:
    name: str
    sort: Sort
    start: int
    """With its annotations and modifiers."""
    name_start: int
    end: int
    parameters_end: int | None = None
    twins: tuple["Declaration", ...] = field(default=(), compare=False)
    """The same function's prototypes and definition."""


def declarations_at(code: Code, lines: range) -> list[Declaration]:
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    found = []
    for name in declarations_on(code, lines):
        if not code.language.scopes:
            places = declared_places(code, name, start, end)
            found += [_by_line(code, name, at) for at in places]
            continue
        bindings = Bindings(code, name, start, end)
        for each in bindings.declarations:
            if each.kind != "import" and each.receiver is None:
                found.append(_by_tree(bindings, each, _twins(code, each, name)))
    return [*_constructors(code, lines), *found]


def _constructors(code: Code, lines: range) -> Iterator[Declaration]:
    """They declare no name of their own, and no grammar knows one that is cut from its class."""
    cut_out = _LONE_CONSTRUCTOR.match(code.skeleton) if code.language.frames else None
    if (
        cut_out
        and code.line_at(cut_out.start("name")) in lines
        and code.root
        and code.root.has_error
    ):
        yield Declaration(cut_out["name"], "constructor", cut_out.start(1), *cut_out.span("name"))
        return
    for node in nodes_on(code, lines) if code.language.scopes else ():
        name = node.child_by_field_name("name") if "constructor_" in node.type else None
        if name and code.line_at(name.start_byte) in lines:
            start, end = node.byte_range
            yield Declaration(code.spelling(name), "constructor", start, name.start_byte, end)


def _twins(code: Code, declaration: Occurrence, name: str) -> tuple[Declaration, ...]:
    if declaration.kind != "function" or not code.language.names.prototypes:
        return ()
    bindings = Bindings(code, name)
    return tuple(
        _by_tree(bindings, each, ())
        for each in bindings.declarations
        if each.start != declaration.start
        and each.kind == "function"
        and each.scope == declaration.scope == declaration.path[0]
    )


def _by_tree(bindings: Bindings, each: Occurrence, twins: tuple[Declaration, ...]) -> Declaration:
    code, node = bindings.code, each.declarer or each.path[-1]
    while node.parent and node.parent.type in code.language.modifiers.statements:
        node = node.parent
    in_class = bindings.is_class(each.scope) or each.is_member
    sort: Sort = "local" if bindings.is_local(each) else "field" if in_class else "global"
    if each.kind == "function":
        sort = "method" if in_class else "function"
    elif each.kind == "parameter" or each.kind == "type":
        sort = each.kind
    # A parameter with no node of its own, as a lambda's, takes no modifier.
    start = (
        each.start if each.kind == "parameter" and "parameters" in node.type else node.start_byte
    )
    if each.kind == "parameter" and node == each.scope:
        start = each.start
    parameters = each.path[-2].child_by_field_name("parameters")
    end = parameters.end_byte if parameters else None
    return Declaration(bindings.name, sort, start, each.start, node.end_byte, end, twins)


def _by_line(code: Code, name: str, at: int) -> Declaration:
    line = code.line_at(at)
    start = code.offsets[line] + len(code.indent(line))
    definition = enclosing_definition(code, range(line, line + 1))
    nested = holder_of(code, line) is not None
    sort: Sort = "local" if definition else "field" if nested else "global"
    if "(" in code.text[start:at]:
        start += len(re.sub(r"[^(,]*$", "", code.text[start:at]))
        start, sort = start + (code.text[start] == " "), "parameter"
    elif definition and definition.start == line:
        sort = "method" if nested else "function"
    elif re.search(r"\b(?:class|struct|enum|interface|object) $", code.text[start:at]):
        sort = "type"
    return Declaration(name, sort, start, at, code.offsets[line + 1])


def _is_assigned_at(code: Code, start: int, name: str) -> bool:
    stepped = code.text.endswith(("++", "--"), 0, start)
    through = re.search(r"(?:^|[^\w)\]\s])\s*\*$", code.text[max(0, start - 40) : start])
    return stepped or (not through and _ASSIGNS.match(code.text, start + len(name)) is not None)


def is_reassigned(code: Code, declaration: Declaration) -> bool:
    """Whether it is assigned to after it has got its first value."""
    name, at = declaration.name, declaration.name_start
    if declaration.sort in ("function", "method", "constructor", "type"):
        return False
    if code.language.scopes:
        bindings = Bindings(code, name)
        own = next((each for each in bindings.declarations if each.start == at), None)
        selves = code.language.names.selves if declaration.sort == "field" else ()
        places = [
            each.start
            for each in bindings.occurrences
            if code.spelling(each.receiver) in selves
            or (
                own
                and each.is_bare
                and (d := bindings.declaration_of(each))
                and d.scope == own.scope
            )
        ]
    else:
        places, _ = Variable(code, name).same_as(at)
    assigned = [place for place in places if place != at and _is_assigned_at(code, place, name)]
    rest = code.skeleton[at : declaration.end].partition("\n")[0]
    has_value = declaration.sort == "parameter" or re.search(r"[={(]|: .*\) ?\{", rest)
    if has_value or not assigned:
        return bool(assigned)
    # It gets its value later: once, or in a constructor. `const` allows neither.
    lines = [enclosing_definition(code, range(n, n + 1)) for n in map(code.line_at, assigned[:20])]
    heads = [code.lines[each.start] for each in lines if each]
    built = all(re.search(r"(?<!new )\b(?:[A-Z]\w*|constructor|__construct)\(", h) for h in heads)
    return (
        not built
        if declaration.sort == "field"
        else len(assigned) > 1 or code.language.names.prototypes
    )
