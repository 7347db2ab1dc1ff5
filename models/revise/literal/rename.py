"""Renaming: every use in the name's scope, and never onto a name that is taken."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Splice
from models.revise.literal.scopes import MAX_OCCURRENCES, Bindings, Occurrence, is_class, text_of
from models.revise.literal.shapes import ACCESSORS, declares
from models.revise.literal.words import is_distinctive, vocabulary
from models.revise.syntax import FUNCTIONS

_SELF = vocabulary("this self cls Self $this static super")
_DOCUMENTED = re.compile(r"(?:[@:\\]param\b[^\n]{0,40}?[ ]\$?|name=\"|\{@code |`)\Z")
_SHORTHANDS = vocabulary(
    "shorthand_property_identifier shorthand_property_identifier_pattern shorthand_field_identifier"
)


class NameTakenError(Exception):
    """The new name already means something where the old one is used."""


def is_declared(code: Code, index: int) -> bool:
    """Whether the token is the declaration of a name."""
    here = _occurrence_at(code, index)
    if here is None or here.path[0].has_error or here.namespace == "variable":
        return declares(code, index)
    return here.declares_in is not None


def has_declaration(code: Code, index: int) -> bool:
    """Whether this file declares the name that the token uses."""
    here = _occurrence_at(code, index)
    if here is None or code.language is None or here.path[0].has_error:
        return any(declares(code, other) for other in code.positions[code.tokens[index]])
    bindings = Bindings(code.language, code.text, code.tokens[index].lstrip("$"))
    if here.is_bare:
        return bindings.scope_at(here) is not None
    return here.receiver in _SELF or any(is_class(o.declares_in) for o in bindings.occurrences)


def rename(code: Code, index: int, new: str) -> list[Splice]:
    """Rename the name at this token. Raises `NameTakenError`."""
    old, new = code.tokens[index].lstrip("$"), new.lstrip("$")
    here = _occurrence_at(code, index)
    if here is None or code.language is None:
        return _rename_by_text(code, index, new)
    bindings = Bindings(code.language, code.text, old)
    if len(bindings.occurrences) > MAX_OCCURRENCES:
        return []
    scope = bindings.scope_at(here) if here.is_bare else None
    member = not here.is_bare or is_class(scope) or here.path[-1].type == "field_identifier"
    sites = _member_sites(code, bindings, here, scope) if member else _sites(bindings, here, scope)
    _refuse_capture(code, Bindings(code.language, code.text, new), sites, scope, member=member)
    splices = [
        Splice(site.start, site.start + len(old), _written(site, old, new, member=member))
        for site in sites
    ]
    if scope is not None and scope.type in FUNCTIONS and not member:
        start, end = _with_documentation(code, sites[0].start, scope)
    else:
        start, end = _character_span(code, None if member else scope)
    return splices + [
        Splice(found, found + len(old), new)
        for found in _mentions(code, old, start, end)
        if all(found != site.start for site in sites)
    ]


def _occurrence_at(code: Code, index: int) -> Occurrence | None:
    name = code.tokens[index].lstrip("$")
    if code.language is None or not name:
        return None
    found = Bindings(code.language, code.text, name).occurrences
    return next((each for each in found if each.start + len(name) == code.ends[index]), None)


def _sites(bindings: Bindings, here: Occurrence, scope: Node | None) -> list[Occurrence]:
    function = text_of(scope.child_by_field_name("name")) if scope else ""
    is_parameter = scope is not None and any(
        each.declares_in == scope and "parameter" in each.path[-2].type
        for each in bindings.occurrences
    )
    everywhere = scope is None or scope == here.path[0]

    def belongs(each: Occurrence) -> bool:
        if each == here:
            return True
        if each.is_key:
            return is_parameter and bool(function) and _callee(each) in _names_of(function, here)
        if each.receiver is not None:
            # The part of a class that a fragment lacks may declare it.
            inherited = scope is None and bindings.language in ("java", "csharp", "cpp")
            qualified = everywhere and each.path[-2].type.endswith("ed_identifier")
            return (inherited and each.receiver in _SELF) or (qualified and each.receiver != "std")
        if each.path[-1].type in ("field_identifier", "property_identifier"):
            return False
        found = bindings.scope_at(each)
        return found == scope or (everywhere and found in (None, here.path[0]))

    return [o for o in bindings.occurrences if o.namespace == here.namespace and belongs(o)]


def _names_of(function: str, here: Occurrence) -> tuple[str, ...]:
    """What callers call it."""
    return (function, _class_name(here)) if function == "__init__" else (function,)


def _callee(argument: Occurrence) -> str:
    call = argument.path[-4] if len(argument.path) > 3 else None
    return text_of(call and call.child_by_field_name("function")).rpartition(".")[2]


def _class_of(occurrence: Occurrence) -> Node | None:
    return next((node for node in occurrence.path[-3::-1] if is_class(node)), None)


def _class_name(occurrence: Occurrence) -> str:
    for node in occurrence.path[-2::-1]:
        if re.match("class|struct|interface|enum|impl_item|type_spec", node.type):
            name = node.child_by_field_name("name") or node.child_by_field_name("type")
            if name and name != occurrence.path[-1]:
                return text_of(name)
    return ""


def _member_sites(
    code: Code, bindings: Bindings, here: Occurrence, scope: Node | None
) -> list[Occurrence]:
    name = text_of(here.path[-1]).lstrip("@:")
    owner = _class_name(here) if here.is_bare or here.receiver in _SELF else ""
    owners = {_class_name(o) for o in bindings.occurrences if is_class(o.declares_in)}
    owner = owner or (next(iter(owners)) if len(owners) == 1 else "")

    def related(other: str) -> bool:
        inherits = rf"\b{re.escape(other)}\b[^\n{{]{{1,80}}\b{re.escape(owner)}\b"
        return other == owner or not other or not owner or bool(re.search(inherits, code.text))

    def is_instance(receiver: str) -> bool:
        last = re.escape(re.split(r"\.|->", receiver)[-1][:80])
        kind = re.escape(owner)
        typed = (
            rf"\b{kind}\b[\w<>*&]{{0,20}} [*&]?{last}\b|(?<![\w$]){last}\b[ :=*&]{{1,6}}(?:new "
            rf"|mut )?{kind}\b"
        )
        return bool(owner) and bool(
            re.match(rf"(?:new )?{kind}\b", receiver) or re.search(typed, code.text)
        )

    def belongs(each: Occurrence) -> bool:
        if each == here or (each.receiver and each.receiver == here.receiver not in _SELF):
            return True
        if each.is_key:
            return each.path[-2].type != "pair" or here.is_key
        if each.receiver in _SELF:
            return related(_class_name(each))
        if each.receiver is not None:
            # With no types to go by, only a name of the project's own coining is safe to claim.
            return is_instance(each.receiver) or (is_distinctive(name) and len(owners) <= 1)
        if each.path[-1].type == "field_identifier" and not is_class(each.declares_in):
            return True  # A Go method.
        found = bindings.scope_at(each)
        if found is None:
            return bindings.language in ("java", "csharp", "cpp", "ruby") and related(
                _class_name(each)
            )
        return found == scope or (is_class(found) and related(_class_name(each)))

    return [o for o in bindings.occurrences if o.namespace == here.namespace and belongs(o)]


def _refuse_capture(
    code: Code, taken: Bindings, sites: list[Occurrence], scope: Node | None, *, member: bool
) -> None:
    others = [each for each in taken.occurrences if each.namespace == sites[0].namespace]
    bare = [site for site in sites if site.is_bare]
    home = scope or (_class_of(sites[0]) if member else None) or sites[0].path[0]
    for other in others:
        if not other.within(home):
            continue
        if member and (other.receiver in _SELF or is_class(other.declares_in)):
            raise NameTakenError
        if other.is_bare and other.path[-1].type != "field_identifier":
            own = taken.scope_at(other)
            nested = own is not None and own != home and home in other.path[: other.path.index(own)]
            reached = bool(bare) and (not member or code.language in ("java", "csharp", "cpp"))
            if reached and (not nested or any(own and site.within(own) for site in bare)):
                raise NameTakenError
    # These two languages forbid a local variable to hide another.
    if code.language in ("java", "csharp") and not member:
        outer = (taken.scope_at(site) for site in bare)
        if any(found and not is_class(found) for found in outer):
            raise NameTakenError


def _written(site: Occurrence, old: str, new: str, *, member: bool) -> str:
    """`{old}` names both a key and a variable, and only one of them changes."""
    if site.path[-1].type in _SHORTHANDS or site.path[-2].type == "shorthand_field_initializer":
        return f"{new}: {old}" if member else f"{old}: {new}"
    return new


def _character_span(code: Code, scope: Node | None) -> tuple[int, int]:
    if scope is None or scope.parent is None:
        return 0, len(code.text)
    last = min(scope.end_point[0] + 1, len(code.lines))
    return code.offsets[scope.start_point[0]], code.offsets[last]


def _with_documentation(code: Code, offset: int, function: Node) -> tuple[int, int]:
    start, end = _character_span(code, function)
    line = code.line_at(min(start, offset))
    while code.is_comment(line - 1):
        line -= 1
    return code.offsets[line], end


def _mentions(code: Code, name: str, start: int, end: int) -> Iterator[int]:
    """Where a comment documents the name, or a Rust format string uses it."""
    for found in re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").finditer(code.text, start, end):
        region_start, _, zone = code.region_at(found.start())
        before = code.text[max(region_start, found.start() - 60) : found.start()]
        if zone == Zone.COMMENT:
            tagged = _DOCUMENTED.search(before)
            # Go's doc comments open with the name that they describe.
            leads = code.language == "go" and before.strip() == "//" and name[0].isupper()
            if (
                (
                    tagged
                    and len(tagged[0].split()) <= 2 + (code.language == "php")
                    and _is_subject(code, tagged[0])
                )
                or leads
                or is_distinctive(name)
            ):
                yield found.start()
        elif zone == Zone.STRING and code.language == "rust":
            braced = before.endswith("{") and not before.endswith("{{")
            if braced and code.text[found.end()] in "}:":
                yield found.start()


def _is_subject(code: Code, tag: str) -> bool:
    """`@param n`, `@param {int} n` and `@param int $n`, but not `@param size the n`."""
    words = tag.split()
    return len(words) == 1 or words[-1].endswith(("}", "$"))


def _rename_by_text(code: Code, index: int, new: str) -> list[Splice]:
    """With no grammar, the scope is the file, or in prose the commented lines."""
    old = code.tokens[index].lstrip("$")
    if code.zones[index]:
        same = [
            i for i in code.positions[code.tokens[index]] if i in code.tokens_on(code.commented)
        ]
        return [Splice(code.ends[i] - len(old), code.ends[i], new) for i in {index, *same}]
    accessed = code.token(index - 1) in ACCESSORS

    def uses(name: str) -> Iterator[int]:
        for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", code.text):
            before = code.text[max(0, found.start() - 5) : found.start()]
            foreign = before.endswith(".") and not before.endswith(("this.", "self.", ".."))
            zone = code.region_at(found.start())[2]
            interpolated = zone == Zone.STRING and before.endswith(("$", "${", "#{", "\\(", "$("))
            in_comment = zone == Zone.COMMENT and is_distinctive(name) and name == old
            if (not zone or interpolated or in_comment) and (
                accessed or not foreign or is_distinctive(name)
            ):
                yield found.start()

    if next(uses(new), None) is not None:
        raise NameTakenError
    return [Splice(start, start + len(old), new) for start in uses(old)]
