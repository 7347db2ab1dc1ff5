"""What a rename changes in the file that was commented on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from models.revise.code.literals import holes_in, in_address
from models.revise.code.members import Member
from models.revise.code.names import is_coined, is_whole_file
from models.revise.code.scopes import Bindings, Occurrence, word_starts
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.units import Outline
from models.revise.code.variables import Variable, in_templates, stands_as
from models.revise.code.zones import Zone

Reach = Literal["file", "package", "public"]

_DOC_TAGS = (
    r"(?:[@\\]t?param(?:\[[\w, ]+\])?|:(?:param|type|var|ivar|arg))"
    r"\s+(?:\{[^{}]*\} |\S+ (?=\$))?\$?NAME",
    r":param \w+ NAME(?=:)",
    r"""(?:\{@code |\{@link(?:plain)? \w*#?|<code>|name="|\\[pc] )NAME""",
    r"`NAME(?=(?:\(\))?`)",
    r"^[ \t]+\*{0,2}NAME(?=(?: \([^()]*\))? ?: )",
    r"^[ \t]+# NAME(?=  )",
)


@dataclass(frozen=True)
class Plan:
    old: str
    new: str
    splices: list[Splice]
    noun: str
    reach: Reach
    declared: bool = True
    member: Member | None = None
    takes_parameter: str = ""
    """The function whose parameter it is, if callers may name it."""
    unclaimed: int = 0
    """Places with the same name that may or may not be the same thing, and are left alone."""
    foreign: bool = False
    """Another file declares it first, so it stands only if the rename reaches that file."""


def plan_rename(code: Code, lines: range, old: str, new: str) -> Plan | None:
    """None where the name is not there, is not the author's to choose, or the new one is taken."""
    if not code.language.scopes:
        return _by_patterns(code, lines, old, new)
    bindings = Bindings(code, old)
    here = _pointed_at(code, lines, bindings)
    if here is None:
        return None
    declaration = bindings.declaration_of(here) if here.is_bare else None
    if declaration and declaration.kind == "import":
        return None
    if (declaration and bindings.is_class(declaration.scope) and declaration.kind != "type") or (
        not declaration and (here.is_member or here.is_key)
    ):
        return _of_member(Member.at(bindings, declaration or here), new)
    return _of_binding(bindings, here, declaration, new)


def _pointed_at(code: Code, pointed: range, bindings: Bindings) -> Occurrence | None:
    for lines in (pointed, code.nearby):
        start, end = code.offsets[lines.start], code.offsets[lines.stop]
        if found := [each for each in bindings.occurrences if start <= each.start < end]:
            return min(found, key=lambda each: (not each.kind, not each.is_bare))
    # A template names what the script declares.
    outer = [each for each in bindings.occurrences if each.is_key or each.kind]
    templated = code.language.variables.template and any(in_templates(code, bindings.name))
    return next((o for o in outer if not bindings.is_local(o)), None) if templated else None


def written(bindings: Bindings, site: Occurrence, new: str, *, member: bool = False) -> Splice:
    """`{old}` names both a key and a variable, and only one of them changes."""
    old = bindings.name
    if bindings.rules.shorthands & {node.type for node in site.path[-2:]}:
        new = f"{new}: {old}" if member else f"{old}: {new}"
    return Splice(site.start, site.start + len(old), new)


def _of_binding(
    bindings: Bindings, here: Occurrence, declaration: Occurrence | None, new: str
) -> Plan | None:
    code, old = bindings.code, bindings.name
    scope = declaration.scope if declaration else None
    function = _function_of(bindings, declaration)

    def belongs(each: Occurrence) -> bool:
        if each.is_key:
            return bool(function) and calls(code, each, function)
        if not each.may_be(here):
            return False
        if each.receiver is not None:
            # An undeclared name may be a field of the class that the fragment was cut from.
            own = code.spelling(each.receiver) in code.language.names.selves
            return (own and scope is None and bindings.rules.bare_members) or _is_qualified(each)
        found = bindings.declaration_of(each)
        return not each.is_member and (found.scope if found else None) == scope

    def _is_qualified(each: Occurrence) -> bool:
        outer = declaration is not None and not bindings.is_local(declaration)
        scoped = code.text.endswith("::", 0, each.start) and code.spelling(each.receiver) != "std"
        nested = declaration is not None and declaration.kind == "type" and is_coined(old)
        return outer and (scoped or (nested and bindings.is_class(scope)))

    sites = [each for each in bindings.occurrences if belongs(each)]
    if not sites or _is_taken(Bindings(code, new), sites, declaration):
        return None
    local = declaration is not None and bindings.is_local(declaration)
    if declaration and is_fixed(code, declaration, local):
        return None
    lines = code.lines_of(scope) if local and scope else range(len(code.lines))
    by_text = code.language.names.by_text.replace("NAME", re.escape(old))
    if re.compile(by_text, re.M).search(
        code.text, code.offsets[lines.start], code.offsets[lines.stop]
    ):
        return None
    splices = [written(bindings, site, new) for site in sites]
    others = set(mentions(code, old, lines, outer=not local)) - {site.start for site in sites}
    splices += [Splice(start, start + len(old), new) for start in others]
    foreign = declaration is None and is_whole_file(code)
    reach = "file" if local else _reach(code, old, sites)
    kind = declaration.kind if declaration else None
    return Plan(
        old, new, splices, kind or "name", reach, bool(declaration), None, function, 0, foreign
    )


def _function_of(bindings: Bindings, declaration: Occurrence | None) -> str:
    """What callers call the function that has this parameter."""
    if declaration is None or declaration.kind != "parameter" or declaration.scope is None:
        return ""
    name = bindings.code.spelling(declaration.scope.child_by_field_name("name"))
    return bindings.owner_of(declaration) if name in ("__init__", "__construct") else name


def calls(code: Code, key: Occurrence, function: str) -> bool:
    """Whether this is a keyword argument in a call of the function."""
    if len(key.path) < 4 or "argument" not in key.path[-2].type:
        return False
    callee = code.text[key.path[-4].start_byte : key.path[-3].start_byte]
    return re.search(rf"(?<!\w){re.escape(function)}\s*$", callee[-200:]) is not None


def _is_taken(taken: Bindings, sites: list[Occurrence], declaration: Occurrence | None) -> bool:
    home = (declaration and declaration.scope) or sites[0].path[0]
    for site in sites if taken.declarations else ():
        found = taken.declaration_of(site) if site.is_bare else None
        if found is None or found.scope is None:
            continue
        inner = found.scope == home or found.scope.start_byte > home.start_byte
        # Where a method sees its fields bare, it is only fields that a local may hide.
        if inner or (taken.rules.bare_members and taken.is_local(found)):
            return True
    for other in taken.occurrences:
        if other.is_bare and not other.is_member and other.within(home) and other.may_be(sites[0]):
            found = taken.declaration_of(other)
            scope = found.scope if found else None
            if scope is None or scope == home or scope.start_byte < home.start_byte:
                return True
            if scope == other.path[0]:
                return True
    return False


def is_fixed(code: Code, declaration: Occurrence, local: bool) -> bool:
    """Whether something that we cannot change depends on the name."""
    rules, line = code.language.names, code.line_at(declaration.start)
    name = code.spelling(declaration.path[-1])
    if rules.names_file and declaration.kind == "type" and PurePosixPath(code.path).stem == name:
        return True
    if local and "NAME" not in rules.fixed:
        return False
    head = range(Outline(code).lead(line, line + 1), line + 1)
    text = code.skeleton[code.offsets[head.start] : code.offsets[head.stop]]
    return re.search(rules.fixed.replace("NAME", re.escape(name)), text, re.M) is not None


def _reach(code: Code, name: str, sites: list[Occurrence], *, member: bool = False) -> Reach:
    rules = code.language.names
    declared = {code.line_at(site.start) for site in sites if site.kind}
    # The return type and its `static` may stand on the line above.
    heads = {Outline(code).lead(line, line + 1) for line in sorted(declared)[:5]} | declared
    if any(re.search(rules.private, code.lines[line]) for line in heads):
        return "file"
    if rules.exports:
        lines = range(len(code.lines)) if member else {code.line_at(site.start) for site in sites}
        if not any(re.search(rules.exports, code.lines[line]) for line in lines):
            return "file"
    return "package" if re.match(rules.unexported, name) else "public"


def _of_member(member: Member | None, new: str) -> Plan | None:
    if member is None:
        return None
    bindings = member.bindings
    code, old = bindings.code, bindings.name
    sites, unclaimed = member.sites_in(bindings)
    declarations = [site for site in sites if site.kind or (site.is_key and member.keyed)]
    inherited = any(is_fixed(code, each, local=False) for each in declarations[:5])
    # Which overload a call means takes types to tell.
    overloads = [each.scope for each in declarations if each.apart and each.scope]
    if len(overloads) > len(set(overloads)) or member.clashes(Bindings(code, new), sites):
        return None
    splices = [written(bindings, site, new, member=True) for site in sites]
    others = set(mentions(code, old, range(len(code.lines)), outer=True))
    others -= {each.start for each in bindings.occurrences}
    if not is_coined(old):
        others -= set(_in_other_functions(code, bindings, others))
    splices += [Splice(start, start + len(old), new) for start in others]
    noun = "method" if any(each.kind == "function" for each in declarations) else "field"
    reach = "file" if member.keyed else _reach(code, old, sites, member=True)
    foreign = inherited or (not declarations and is_whole_file(code))
    return Plan(old, new, splices, noun, reach, bool(declarations), member, "", unclaimed, foreign)


def _in_other_functions(code: Code, bindings: Bindings, starts: set[int]) -> Iterator[int]:
    """The mentions that document a parameter with the member's name."""
    if any(each.kind == "parameter" for each in bindings.declarations):
        yield from (start for start in starts if code.region_at(start).zone == Zone.COMMENT)


def mentions(code: Code, name: str, lines: range, *, outer: bool) -> Iterator[int]:
    """Where comments, format strings, symbols and templates on these lines name it."""
    outline, first = Outline(code), lines.start
    while first and (outline.is_comment(first - 1) or outline.bare(first - 1).startswith("@")):
        first -= 1
    coined, symbols = is_coined(name), [code.language.names.symbols] * outer
    for start in word_starts(code.text, name, code.offsets[first], code.offsets[lines.stop]):
        end, region = start + len(name), code.region_at(start)
        if region.zone == Zone.COMMENT:
            # Go's doc comments open with the name that they describe.
            leads = outer and code.text[region.start : start] == "// " and name[0].isupper()
            meant = coined or leads or stands_as(code, _DOC_TAGS, start, end)
            if meant and not in_address(code, start):
                yield start
        elif stands_as(code, symbols, start, end) or (start, end) in _format_holes(code, start):
            yield start
    if outer:
        yield from in_templates(code, name)


def _format_holes(code: Code, start: int) -> Iterator[tuple[int, int]]:
    """Those that the grammar leaves as text."""
    region = code.region_at(start)
    node = code.root.descendant_for_byte_range(start, start + 1) if code.root else None
    if region.zone == Zone.STRING and node and "string" in node.type:
        yield from holes_in(code, region)


def _by_patterns(code: Code, pointed: range, old: str, new: str) -> Plan | None:
    variable = Variable(code, old)
    near = [at for at in variable.places if code.line_at(at) in pointed]
    here = next((at for at in near if at in variable.declarations), next(iter(near), None))
    if here is None:
        return None
    places, home = variable.same_as(here)
    declared = sorted(set(places) & set(variable.declarations))
    lines = home or range(len(code.lines))
    if not declared or any(code.line_at(at) in lines for at in Variable(code, new).places):
        return None
    rules, line = code.language.names, code.line_at(declared[0])
    if not home and re.search(rules.fixed, "\n".join(code.lines[max(0, line - 1) : line + 1])):
        return None
    starts = {*places, *mentions(code, old, lines, outer=False)}
    splices = [Splice(start, start + len(old), new) for start in starts]
    if home is None and " " in old:
        splices += _in_tags(code, old, new)
    reach: Reach = "package" if re.match(rules.unexported, old) else "public"
    if home or not rules.family or re.search(rules.private, code.lines[line]):
        reach = "file"
    heads = re.match(code.language.blocks.definition, code.lines[line]) and not home
    stands = (at for at in word_starts(code.text, old) if code.line_at(at) in lines)
    unclaimed = sum(at not in starts and not code.region_at(at).zone for at in stands)
    return Plan(old, new, splices, "function" if heads else "variable", reach, unclaimed=unclaimed)


def _in_tags(code: Code, old: str, new: str) -> list[Splice]:
    """A test whose name has spaces is often tagged with that name, joined by underscores."""
    tag = old.replace(" ", "_")
    return [Splice(at, at + len(tag), new.replace(" ", "_")) for at in word_starts(code.text, tag)]
