"""Which declaration each use of a name refers to, read from the syntax tree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from models.revise.code.source import Code
from models.revise.code.trees import fills, path_to
from models.revise.code.zones import Zone
from models.revise.languages.schema import Kind, Scopes

_WORD_CHARACTER = re.compile(r"\w")
_NO_SCOPES = Scopes.model_validate({"names": ""})


@dataclass(frozen=True, eq=False)
class Occurrence:
    start: int
    path: tuple[Node, ...]
    """From the root down to the name."""
    receiver: Node | None
    """What stands before the dot."""
    is_key: bool
    """A keyword argument, or a key in a literal."""
    is_member: bool
    """It can only mean a member of something."""
    apart: bool | None
    """It is in the language's second namespace. None where it may be in either."""
    kind: Kind | None = None
    """What it declares, if it does."""
    declarer: Node | None = None
    scope: Node | None = None
    """Where that declaration holds."""
    visible_from: int = 0

    @property
    def is_bare(self) -> bool:
        return self.receiver is None and not self.is_key

    def within(self, node: Node) -> bool:
        return node.start_byte <= self.start < node.end_byte

    def may_be(self, other: "Occurrence") -> bool:
        return self.apart is None or other.apart is None or self.apart == other.apart


def word_starts(text: str, word: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where the word stands with no letter, digit or underscore beside it."""
    end = len(text) if end is None else end
    while word and (start := text.find(word, start, end)) >= 0:
        stop = start + len(word)
        if _WORD_CHARACTER.match(text, stop) or (start and _WORD_CHARACTER.match(text, start - 1)):
            start += 1
        else:
            yield start
            start = stop


class Bindings:
    """Every place where one name, without a sigil, stands as a name, and what it means there."""

    def __init__(self, code: Code, name: str, start: int = 0, end: int | None = None) -> None:
        self.code, self.name = code, name
        self.rules = code.language.scopes or _NO_SCOPES
        self._routines = self.rules.functions | self.rules.closures
        self.occurrences = list(self._find(start, end)) if code.language.scopes else []
        reaching_out = {
            next((node.id for node in each.path[::-1] if node.type in self._routines), None)
            for each in (self.occurrences if self.rules.reaches_out else ())
            if any(node.type in self.rules.reaches_out for node in each.path[-3:-1])
        }
        self.declarations = [
            each
            for each in self.occurrences
            if each.kind and (each.scope is None or each.scope.id not in reaching_out)
        ]
        self._by_scope: dict[int, list[Occurrence]] = defaultdict(list)
        for each in self.declarations:
            if each.scope is not None:
                self._by_scope[each.scope.id].append(each)

    def _find(self, first: int, end: int | None) -> Iterator[Occurrence]:
        known: dict[int, Occurrence | None] = self.code.scan.memory.setdefault(
            (Occurrence, self.name), {}
        )
        for start in word_starts(self.code.text, self.name, first, end):
            if start not in known:
                known[start] = self._at(start)
            if each := known[start]:
                yield each

    def _at(self, start: int) -> Occurrence | None:
        code, end = self.code, start + len(self.name)
        zone = code.region_at(start).zone
        root = None if zone == Zone.COMMENT else code.root
        leaf = root and root.descendant_for_byte_range(start, end)
        if root is None or leaf is None:
            return None
        if leaf.type in self.rules.macro_bodies and zone == Zone.CODE:
            accessed = code.text.endswith((".", "->"), 0, start)
            path = path_to(root, start, end)
            return Occurrence(start, path, leaf if accessed else None, False, accessed, None)
        if leaf.type in self.rules.names and leaf.end_byte == end:
            return self._read(start, path_to(root, start, end))
        return None

    def _read(self, start: int, path: tuple[Node, ...]) -> Occurrence:
        rules, leaf = self.rules, path[-1]
        depth, receiver, is_callable = len(path) - 2, None, False
        while True:
            parent, child = path[depth], path[depth + 1]
            if parent.type in rules.accesses and child.start_byte > parent.start_byte:
                receiver = receiver or parent.child(0)
            if not depth or not fills(parent, child, rules.wrappers):
                break
            # `(*f)(void)` is a variable that points to a function.
            is_callable |= parent.type in rules.callables and "parenthes" not in child.type
            depth -= 1
        # The arguments of a Rust macro are bare tokens.
        if receiver is None and parent.type == "token_tree" and self.code.text[start - 1] == ".":
            receiver = leaf.prev_named_sibling
        is_key = fills(parent, child, rules.keys)
        unsure = parent.type == "method_reference" and receiver is not None
        apart = None if unsure else fills(parent, child, rules.apart)
        member = receiver is not None or leaf.type in rules.member_names
        kind = next((k for k, slots in rules.declares.items() if fills(parent, child, slots)), None)
        if parent.type in rules.needs_body and not parent.child_by_field_name("body"):
            kind = None
        if kind is None or is_key:
            return Occurrence(start, path, receiver, is_key, member, apart)
        if kind == "import":
            return Occurrence(start, path, None, False, False, None, kind, parent, path[0])
        scope = self._scope_of(path, depth, kind)
        is_local = scope.type in rules.blocks or scope.type in self._routines
        if is_callable and kind == "variable" and not is_local:
            kind = "function"
        visible_from = 0
        if rules.ordered and is_local and kind == "variable":
            visible_from = parent.end_byte if parent.type in rules.visible_after else start
        home = scope if receiver is None and (not member or self.is_class(scope)) else None
        return Occurrence(
            start, path, receiver, False, member, apart, kind, parent, home, visible_from
        )

    def _scope_of(self, path: tuple[Node, ...], depth: int, kind: Kind) -> Node:
        rules = self.rules
        types = self._routines | rules.classes
        if not rules.function_wide & {path[depth].type, path[depth - 1].type}:
            types |= rules.blocks
        if kind == "parameter":
            types |= rules.signatures
        # A function's or a class's own name belongs to the scope around it.
        itself = kind in ("function", "type") or path[depth].type in rules.signatures
        outward = path[max(0, depth - itself) :: -1]
        return next((node for node in outward if node.type in types), path[0])

    def is_class(self, scope: Node | None) -> bool:
        return scope is not None and scope.type in self.rules.classes

    def is_local(self, declaration: Occurrence) -> bool:
        scope = declaration.scope
        return scope is not None and scope != declaration.path[0] and not self.is_class(scope)

    def declaration_of(self, use: Occurrence) -> Occurrence | None:
        """The first declaration of what this name would mean, bare, at that place."""
        is_type = use.path[-1].type in self.rules.type_names
        in_function = False
        for index in range(len(use.path) - 2, -1, -1):
            node = use.path[index]
            is_routine = node.type in self._routines
            if node.id in self._by_scope and not self._is_hidden(use, index, in_function):
                for each in self._by_scope[node.id]:
                    fits = not is_type or not self._is_value(each)
                    if (
                        fits
                        and each.may_be(use)
                        and (each.visible_from <= use.start or each is use)
                    ):
                        return each
            in_function |= is_routine
        return None

    def _is_value(self, declaration: Occurrence) -> bool:
        is_type = declaration.path[-1].type in self.rules.type_names
        return declaration.kind in ("variable", "parameter") and not is_type

    def _is_hidden(self, use: Occurrence, index: int, in_function: bool) -> bool:
        """Whether the names of the scope at this place in the path are out of the use's sight."""
        node = use.path[index]
        if use.scope == node:
            return False
        if self.is_class(node):
            members_only = all(each.is_member for each in self._by_scope[node.id])
            return (in_function or members_only) and not self.rules.bare_members
        if use.kind in ("function", "type") and use.declarer == node:
            return True
        # A default value is worked out before the function's own names exist.
        inner = use.path[index + 2 : index + 4]
        return (
            node.type in self._routines
            and len(inner) == 2
            and inner[0].type.endswith("default_parameter")
            and inner[0].child_by_field_name("value") == inner[1]
        )

    def owner_of(self, occurrence: Occurrence) -> str:
        """The name of the class in which this stands."""
        for node in occurrence.path[-2::-1]:
            for slot in self.rules.owners:
                kind, _, field = slot.partition(".")
                named = node.child_by_field_name(field) if node.type == kind else None
                if named and not occurrence.within(named):
                    words = re.findall(r"\w+", re.split(r"[<\[]", self.code.spelling(named))[0])
                    return words[-1] if words else ""
            # C++ defines a method outside its class, as `Owner::method(...)`.
            head = (
                node.child_by_field_name("declarator")
                if node.type in self.rules.functions
                else None
            )
            if found := re.match(r"[&* ]*(?:\w+::)*(\w+)::~?\w+\(", self.code.spelling(head)):
                return found[1]
        return ""
