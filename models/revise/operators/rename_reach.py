"""What a rename changes in the pull request's other files."""

import re
from pathlib import PurePosixPath

from models.revise.code.imports import imports_of
from models.revise.code.names import is_coined
from models.revise.code.scopes import Bindings, Occurrence, word_starts
from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.variables import Variable
from models.revise.code.zones import Zone
from models.revise.languages import language_of
from models.revise.operators.rename_plan import Plan, calls, is_fixed, mentions, written

MAX_FILES = 40
"""Each may cost a call to the forge. The nearest are read first."""
_PACKAGE_FILES = ("__init__", "index", "mod", "lib")


def elsewhere(code: Code, plan: Plan) -> dict[str, list[Splice]] | None:
    """None where the new name is taken in a file that uses the old one."""
    family = code.language.names.family
    if not family or (plan.reach == "file" and not _callers_name_it(code, plan)):
        return None if plan.foreign else {}
    folder = PurePosixPath(code.path).parent
    paths = [p for p in code.files if p != code.path and language_of(p).names.family == family]
    files = {}
    for path in sorted(paths, key=lambda p: PurePosixPath(p).parent != folder)[:MAX_FILES]:
        if plan.old not in code.files.get(path, ""):
            continue
        splices = _in_file(code, code.other(path), plan)
        if splices is None:
            return None
        if splices:
            files[path] = splices
    declaring = (_declares(code.other(path), plan.old, files[path]) for path in files)
    return files if not plan.foreign or any(declaring) else None


def _declares(other: Code, name: str, splices: list[Splice]) -> bool:
    """Whether the splices change the name's first declaration: no import and no override."""
    starts = {splice.start for splice in splices}
    return any(
        each.start in starts and each.kind != "import" and not is_fixed(other, each, local=False)
        for each in Bindings(other, name).declarations
    )


def _callers_name_it(code: Code, plan: Plan) -> bool:
    keys = code.language.scopes.keys if code.language.scopes else ()
    return bool(plan.takes_parameter) and any("argument" in slot for slot in keys)


def _module(code: Code) -> str:
    path = PurePosixPath(code.path)
    by_folder = path.stem in _PACKAGE_FILES or code.language.names.folder_is_package
    return path.parent.name if by_folder else path.stem


def _knows_of(other: Code, word: str) -> bool:
    return bool(word) and any(True for _ in word_starts(other.text, word))


def _in_file(home: Code, other: Code, plan: Plan) -> list[Splice] | None:
    old, new = plan.old, plan.new
    if not other.language.scopes or not home.language.scopes:
        return _by_patterns(other, plan)
    bindings, taken = Bindings(other, old), Bindings(other, new)
    if plan.takes_parameter:
        keys = (each for each in bindings.occurrences if each.is_key)
        linked = _knows_of(other, _module(home))
        return [
            written(bindings, k, new)
            for k in keys
            if linked and calls(other, k, plan.takes_parameter)
        ]
    if member := plan.member:
        if not is_coined(old) and not _knows_of(other, member.owner):
            return []
        sites, _ = member.sites_in(bindings)
        if sites and member.clashes(taken, sites):
            return None
    else:
        sites = _uses_of_global(home, bindings)
        bare = [site for site in sites if site.is_bare]
        if any(map(taken.declaration_of, bare)):
            return None
    splices = [written(bindings, site, new, member=bool(plan.member)) for site in sites]
    if sites and is_coined(old):
        starts = set(mentions(other, old, range(len(other.lines)), outer=True))
        starts -= {each.start for each in bindings.occurrences}
        splices += [Splice(start, start + len(old), new) for start in starts]
    return splices


def _uses_of_global(home: Code, bindings: Bindings) -> list[Occurrence]:
    other, module, rules = bindings.code, _module(home), home.language.names
    from_module = re.compile(rf"\b{re.escape(module)}\b")
    lines = {
        line: statement.lines
        for statement in imports_of(other)
        for line in statement.lines
        if statement.items
    }

    def is_our_import(each: Occurrence) -> bool:
        line = other.line_at(each.start)
        statement = lines.get(line, range(line, line + 1))
        text = "\n".join(other.lines[statement.start : statement.stop])
        brings = line in lines or re.search(r"\b(?:import|require|from)\b", text)
        return bool(brings and from_module.search(text))

    imported = [each for each in bindings.occurrences if is_our_import(each)]
    aliased = any(other.text.startswith(" as ", o.start + len(bindings.name)) for o in imported)
    beside = PurePosixPath(home.path).parent == PurePosixPath(other.path).parent
    visible = bool(imported) and not aliased
    if not rules.imported:
        visible = beside if rules.folder_is_package else beside or is_coined(bindings.name)
        visible |= bool(imported)

    def belongs(each: Occurrence) -> bool:
        if each in imported:
            return True
        if each.receiver is not None:
            return re.split(r"\W+", other.spelling(each.receiver))[-1] == module
        if not visible or each.is_key or each.is_member:
            return False
        found = bindings.declaration_of(each)
        if found is None or found.kind == "import" or found in imported:
            return True
        # A header declares what another file defines, unless that file keeps its own.
        line = other.line_at(found.start)
        own = any(
            re.search(rules.private, text) for text in other.lines[max(0, line - 1) : line + 1]
        )
        return rules.prototypes and found.scope == found.path[0] and not own

    return [each for each in bindings.occurrences if belongs(each)]


def _by_patterns(other: Code, plan: Plan) -> list[Splice] | None:
    """With no scopes on one side, only a name that nobody would coin twice is followed."""
    old = plan.old
    if plan.takes_parameter or not (is_coined(old) or " " in old):
        return []
    variable = Variable(other, old)
    if set(variable.declarations) - set(variable.locals):
        return []
    if other.language.scopes or (plan.member and other.language.variables.bare):
        starts = [
            at for at in word_starts(other.text, old) if other.region_at(at).zone == Zone.CODE
        ]
    else:
        starts = variable.outer_places()
    if starts and Variable(other, plan.new).declarations:
        return None
    return [Splice(start, start + len(old), plan.new) for start in starts]
