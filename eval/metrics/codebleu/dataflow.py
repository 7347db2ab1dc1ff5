"""Where each value in a piece of code comes from, with the names taken out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from eval.metrics.codebleu.languages import Rules

Place = tuple[int, int]
Origins = dict[bytes, frozenset[Place]]
"""For each name, the places that may have given it its value."""
Shape = tuple[int, bool, tuple[int, ...]]

_ATOMS = ("string", "string_literal", "character_literal")


class _IncompleteError(Exception):
    """A broken statement lacks a part. Such code counts as having no flow."""


@dataclass
class _Flow:
    name: bytes
    computed: bool
    sources: list[bytes]
    places: frozenset[Place]


def flow_shapes(root: Node, rules: Rules) -> Counter[Shape]:
    tracer = _Tracer(rules)
    try:
        tracer.trace(root, {})
    except (_IncompleteError, RecursionError):
        return Counter()
    feeding = {place for flow in tracer.flows.values() for place in flow.places}
    numbers: dict[bytes, int] = {}
    shapes: Counter[Shape] = Counter()
    for place, flow in sorted(tracer.flows.items()):
        if flow.places or place in feeding:
            *sources, own = (
                numbers.setdefault(n, len(numbers)) for n in (*flow.sources, flow.name)
            )
            shapes[own, flow.computed, tuple(sources)] += 1
    return shapes


def _is_token(node: Node) -> bool:
    return (not node.children or node.type in _ATOMS) and node.type != "comment"


def _text(node: Node) -> bytes:
    return node.text or b""


def _values(node: Node) -> Iterator[Node]:
    """The tokens that are neither keywords nor punctuation."""
    if not _is_token(node):
        for child in node.children:
            yield from _values(child)
    elif node.type.encode() != _text(node):
        yield node


def _field(node: Node, name: str) -> Node:
    if (part := node.child_by_field_name(name)) is None:
        raise _IncompleteError
    return part


class _Tracer:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.flows: dict[Place, _Flow] = {}

    def trace(self, node: Node, origins: Origins) -> Origins:
        rules, kind = self._rules, node.type
        if _is_token(node):
            return self._read(node, origins)
        if kind in rules.declarations:
            return self._declare(node, origins)
        if kind in rules.assignments:
            return self._assign(node, origins)
        if kind in rules.increments:
            return self._bind(node, node, origins, computed=True)
        if kind in rules.branches:
            return self._branch(node, origins)
        if kind in rules.each_loops:
            target, items = (_field(node, name) for name in rules.each)
            for _ in range(2):
                origins = self.trace(_field(node, "body"), self._store(target, items, origins))
            return origins
        return self._in_turn(self._steps(node), origins)

    def _steps(self, node: Node) -> list[Node]:
        """A loop's body is traced twice, for what one round leaves to the next."""
        rules, children = self._rules, node.children
        kinds = [child.type for child in children]
        if node.type in rules.while_loops:
            return children * 2
        if node.type in rules.counted_loops and rules.counted_loop_starts in kinds:
            start = kinds.index(rules.counted_loop_starts)
            update = children[start].child_by_field_name("update")
            return [*children, *([update] if update else []), *children[start + 1 :]]
        return sorted(children, key=lambda child: child.type != "for_in_clause")

    def _in_turn(self, nodes: Iterable[Node], origins: Origins) -> Origins:
        for node in nodes:
            origins = self.trace(node, origins)
        return origins

    def _read(self, token: Node, origins: Origins) -> Origins:
        name = _text(token)
        if name == token.type.encode():
            return origins
        if name in origins:
            self._record(token, _Flow(name, False, [name], origins[name]))
            return origins
        self._record(token, _Flow(name, False, [], frozenset()))
        first = {name: frozenset([token.byte_range])} if token.type == "identifier" else {}
        return origins | first

    def _declare(self, node: Node, origins: Origins) -> Origins:
        name, value = self._rules.declared
        if isinstance(name, str) and isinstance(value, str):
            target, source = _field(node, name), node.child_by_field_name(value)
        else:
            target, source = node.children[0], node.children[1] if node.child_count == 2 else None
        origins = self.trace(source, origins) if source else origins
        return self._bind(target, source, origins, computed=False)

    def _assign(self, node: Node, origins: Origins) -> Origins:
        if node.type == "assignment" and node.child_by_field_name("right") is None:
            return origins  # A bare annotation.
        whole = node.type in ("for_in_clause", "operator_assignment")
        return self._store(_field(node, "left"), _field(node, "right"), origins, whole=whole)

    def _store(self, left: Node, right: Node, origins: Origins, *, whole: bool = False) -> Origins:
        targets, sources = ([c for c in side.children if c.type != ","] for side in (left, right))
        if whole or not self._rules.unpacks or not targets or len(targets) != len(sources):
            targets, sources = [left], [right]
        origins = self._in_turn(sources, origins)
        for target, source in zip(targets, sources, strict=True):
            origins = self._bind(target, source, origins, computed=True)
        return origins

    def _bind(self, left: Node, right: Node | None, origins: Origins, *, computed: bool) -> Origins:
        values = list(_values(right)) if right else []
        names = [_text(value) for value in values]
        if not (computed and self._rules.unpacks):
            names = list(dict.fromkeys(names))
        places = frozenset(value.byte_range for value in values)
        for token in _values(left):
            if values or right is None or self._rules.unpacks:
                self._record(token, _Flow(_text(token), computed, names, places))
            origins = origins | {_text(token): frozenset([token.byte_range])}
        return origins

    def _branch(self, node: Node, origins: Origins) -> Origins:
        rules, taken, parted = self._rules, origins, False
        ends = []
        for child in node.children:
            parted = child.type in rules.alternatives or (parted and not rules.unpacks)
            if parted:
                ends.append(self.trace(child, origins))
            else:
                taken = self.trace(child, taken)
        has_else = any("else" in each.type for each in (node, *node.children))
        skipped = [origins] if rules.branches_may_be_skipped or not has_else else []
        return _joined([*ends, taken, *skipped])

    def _record(self, token: Node, flow: _Flow) -> None:
        if earlier := self.flows.get(token.byte_range):
            flow.sources = list(dict.fromkeys([*earlier.sources, *flow.sources]))
            flow.places |= earlier.places
        self.flows[token.byte_range] = flow


def _joined(ends: Sequence[Origins]) -> Origins:
    joined: Origins = {}
    for origins in ends:
        for name, places in origins.items():
            joined[name] = joined.get(name, frozenset()) | places
    return joined
