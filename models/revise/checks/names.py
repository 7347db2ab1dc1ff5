"""Every name that the edit uses is declared, and none that it removes is still used."""

import re
from collections import Counter

from models.revise.checks.revision import Revision
from models.revise.code.imports import imported_names, is_imported, is_used, known_import
from models.revise.code.names import is_coined, is_whole_file
from models.revise.code.scopes import Bindings, Occurrence, word_starts
from models.revise.code.source import Code
from models.revise.code.variables import Variable, declared_places, in_templates

_MAX_NAMES = 40
_MAX_HUNKS = 50


def _unresolved(bindings: Bindings) -> list[Occurrence]:
    """The bare uses that no declaration or import of this file accounts for."""
    uses = [each for each in bindings.occurrences if each.is_bare and not each.is_member]
    loose = [use for use in uses if not use.kind and bindings.declaration_of(use) is None]
    return [] if loose and is_imported(bindings.code, bindings.name) else loose


def missing_names(revision: Revision) -> list[str]:
    """The names that the edit brings in, and that the file has to declare or import."""
    before, after = revision.before, revision.after
    rules = after.language.names
    if not after.language.scopes or not revision.touches_code or not is_whole_file(before):
        return []
    names = (name for name in revision.gained[:_MAX_NAMES] if name not in rules.builtins)
    return [name for name in names if name not in rules.selves and _is_missing(revision, name)]


def _written(revision: Revision, code: Code, name: str) -> list[Occurrence]:
    """The name's places on the changed lines."""
    spans = revision.spans(code)[:_MAX_HUNKS]
    return [each for span in spans for each in Bindings(code, name, *span).occurrences]


def _is_missing(revision: Revision, name: str) -> bool:
    after = revision.after
    rules, scopes = after.language.names, after.language.scopes
    must_declare = re.compile(rules.must_declare)
    starts = (at for span in revision.spans(after) for at in word_starts(after.text, name, *span))
    foreign = known_import(after, name) or any(must_declare.match(after.text, at) for at in starts)
    if scopes is None or (scopes.bare_members and not foreign):
        return False
    if not any(each.is_bare and not each.kind for each in _written(revision, after, name)):
        return False
    bindings = Bindings(after, name)
    uses = _unresolved(bindings)
    # A name that the file already used without declaring it comes from somewhere.
    if not uses or _unresolved(Bindings(revision.before, name)):
        return False
    if foreign and not re.search(rules.wildcard, after.text, re.M):
        return True
    return _is_out_of_scope(bindings, uses)


def _is_out_of_scope(bindings: Bindings, uses: list[Occurrence]) -> bool:
    """The file has this name only as a local of somewhere else, and inherits no members."""
    declarations = [each for each in bindings.declarations if each.may_be(uses[0])]
    only_local = bool(declarations) and all(map(bindings.is_local, declarations))
    plain = all(use.path[-1].type == "identifier" for use in uses)
    sound = not any(node.is_error for use in uses for node in use.path)
    return only_local and plain and sound and not bindings.rules.bare_members


def declares_its_names(revision: Revision) -> str | None:
    if missing := missing_names(revision):
        return f"the revision uses `{missing[0]}`, which is not declared or imported here"
    return None


def _own_member_uses(bindings: Bindings) -> int:
    """How often the file uses a member by this name that it does not declare."""
    code = bindings.code
    if any(each.is_member or bindings.is_class(each.scope) for each in bindings.declarations):
        return 0
    # With no types to go by, only a name of the project's own coining is surely the same member.
    coined = is_coined(bindings.name)
    return sum(
        coined or code.spelling(each.receiver) in code.language.names.selves
        for each in bindings.occurrences
        if each.receiver is not None
    )


def _dangling(code: Code, name: str) -> int:
    if not code.language.scopes:
        return 0 if is_imported(code, name) else Variable(code, name).undeclared()
    bindings = Bindings(code, name)
    declared = bindings.declarations or any(each.is_key for each in bindings.occurrences)
    templated = 0 if declared else len(list(in_templates(code, name)))
    return len(_unresolved(bindings)) + _own_member_uses(bindings) + templated


def _loses_declaration(revision: Revision, name: str) -> bool:
    before = revision.before
    if is_imported(before, name):
        return True
    if not before.language.scopes:
        return any(declared_places(before, name, *span) for span in revision.spans(before))
    keyed = bool(before.language.variables.template)
    return any(each.kind or (keyed and each.is_key) for each in _written(revision, before, name))


def strands_nothing(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    if revision.ordered or before.language.prose or not revision.touches_code:
        return None
    for name in revision.lost[:_MAX_NAMES]:
        if name in before.language.names.builtins or name not in after.text:
            continue
        left = _loses_declaration(revision, name) and _dangling(after, name)
        if left and left > _dangling(before, name):
            return f"the revision would leave uses of `{name}`, whose declaration it removes"
    return None


def _unused_locals(code: Code, name: str) -> int:
    bindings = Bindings(code, name)
    locals_ = {
        bindings.declaration_of(each)
        for each in bindings.declarations
        if each.kind == "variable" and bindings.is_local(each) and each.declarer
        if "const" not in each.declarer.type
    }
    assigned = re.compile(r"\w+(?:, \w+)* = ")
    reads = (
        each
        for each in bindings.occurrences
        if not each.kind and not each.is_member and not assigned.match(code.text, each.start)
    )
    return len(locals_ - set(map(bindings.declaration_of, reads)))


def unused_imports(revision: Revision) -> list[str]:
    """The imported names whose last use the edit removes."""
    before, after = revision.before, revision.after
    return [
        name
        for name in sorted(imported_names(before) & {*re.findall(r"\w+", revision.removed_text)})
        if is_imported(after, name) and not is_used(after, name) and is_used(before, name)
    ]


def uses_what_it_declares(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    if not before.language.names.must_use or not revision.touches_code or not is_whole_file(before):
        return None
    added = [name for name in revision.gained if is_imported(after, name)]
    unused = [n for n in added if not is_imported(before, n) and not is_used(after, n)]
    for name in (*unused_imports(revision), *unused):
        if name != "_":
            return f"the revision leaves the import of `{name}` unused, which does not compile"
    for name in (revision.lost + revision.gained)[:_MAX_NAMES]:
        left = name != "_" and _unused_locals(after, name)
        if left and left > _unused_locals(before, name):
            return f"the revision leaves `{name}` unused, which does not compile"
    return None


def _repeats(code: Code, name: str) -> int:
    bindings = Bindings(code, name)
    scopes = Counter(
        (each.scope.id, each.apart)
        for each in bindings.declarations
        if each.scope and bindings.rules.unique & {node.type for node in each.path[-3:-1]}
    )
    return scopes.total() - len(scopes)


def declares_once(revision: Revision) -> str | None:
    before, after = revision.before, revision.after
    if not (scopes := after.language.scopes) or not scopes.unique or not revision.touches_code:
        return None
    for name in revision.gained[:_MAX_NAMES]:
        declares = name != "_" and any(each.kind for each in _written(revision, after, name))
        if declares and (twice := _repeats(after, name)) and twice > _repeats(before, name):
            return f"the revision declares `{name}` twice in one scope"
    return None
