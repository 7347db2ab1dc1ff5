"""Which declaration each use of a name refers to, read from the syntax tree."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from tree_sitter import Node

from models.revise.literal.words import vocabulary
from models.revise.syntax import FUNCTIONS, encode, parse, path_to

MAX_OCCURRENCES = 2000

_NAMES = vocabulary("name constant instance_variable class_variable implicit_parameter label_name")
_ACCESSORS = vocabulary(". -> ?. ?-> &. :: optional_chain")
_CLOSURES = vocabulary(
    "lambda lambda_expression arrow_function function_expression generator_function func_literal "
    "closure_expression anonymous_function anonymous_method_expression"
)
_CLASS_BODIES = vocabulary(
    "class_body interface_body enum_body field_declaration_list declaration_list interface_type "
    "enum_member_declaration_list enum_variant_list object_type"
)
_BLOCKS = vocabulary(
    "block compound_statement statement_block constructor_body switch_block for_statement "
    "enhanced_for_statement for_in_statement foreach_statement for_range_loop for_expression "
    "catch_clause if_statement if_expression while_expression match_arm using_statement "
    "try_with_resources_statement expression_switch_statement expression_case type_case "
    "communication_case preproc_function_def method_elem method_signature function_signature_item"
)
_ROUTINES = FUNCTIONS | _CLOSURES
_COMPREHENSIONS = vocabulary(
    "list_comprehension set_comprehension dictionary_comprehension generator_expression"
)
_SCOPES = {
    "python": _ROUTINES | _COMPREHENSIONS | {"class_definition"},
    "ruby": _ROUTINES | vocabulary("block do_block class module"),
    "php": _ROUTINES | _CLASS_BODIES,
}
_BRACED_SCOPES = _ROUTINES | _CLASS_BODIES | _BLOCKS
_CLASSES = _CLASS_BODIES | vocabulary("class_definition class module")
_BARE_MEMBERS = vocabulary("java csharp cpp ruby")
"""Languages in which a method reaches its class's members with no `this`."""

_WRAPPER = re.compile(
    r"(?:pointer|array|reference|function|parenthesized|structured_binding)_declarator"
    r"|(?!as_|declaration_)\w+_pattern$|pattern_list|expression_list|left_assignment_list"
    r"|variable_name|qualified_identifier"
)
_NAMED_BY = re.compile(
    r"declarat|definition|_item$|_spec$|parameter|_specifier$|_def$|method|^class$|^module$"
    r"|resource|enhanced_for|enumerator|enum_|named_expression|instanceof_|property_|_signature$"
)
_BINDS_LEFT = vocabulary(
    "short_var_declaration range_clause for_statement for_in_clause for_in_statement "
    "foreach_statement assignment receive_statement"
)
_LISTS_NAMES = vocabulary(
    "parameters formal_parameters lambda_parameters inferred_parameters closure_parameters "
    "method_parameters block_parameters typed_parameter as_pattern_target exception_variable "
    "const_element preproc_params type_parameter"
)
_KEYS = {
    ("keyword_argument", "name"),
    ("argument", "name"),
    ("pair", "key"),
    ("pair_pattern", "key"),
    ("field_initializer", "field"),
    ("element_value_pair", "key"),
    ("keyed_element", "key"),
}


@dataclass(frozen=True)
class Occurrence:
    start: int
    """In characters."""
    path: tuple[Node, ...]
    """From the root down to the name."""
    receiver: str | None
    """What stands before the dot, for a member access."""
    is_key: bool
    """A keyword argument, or a key in a literal."""
    namespace: str
    """Java keeps methods apart from variables, and PHP variables from all else."""
    declares_in: Node | None
    visible_from: int
    """In bytes: a local variable does not exist above its declaration."""

    @property
    def is_bare(self) -> bool:
        return self.receiver is None and not self.is_key

    def within(self, scope: Node) -> bool:
        return scope.start_byte <= self.path[-1].start_byte < scope.end_byte


def is_class(scope: Node | None) -> bool:
    # A Ruby module is a class of sorts. The root of a Python file has that name too, and is not.
    return scope is not None and scope.type in _CLASSES and scope.parent is not None


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _field(parent: Node, child: Node) -> str:
    for name in ("name", "declarator", "left", "pattern", "key", "field", "parameter", "type"):
        if child in parent.children_by_field_name(name):
            return name
    return next((n for n in ("parameters", "right") if parent.child_by_field_name(n) == child), "")


def _declaring_depth(path: tuple[Node, ...]) -> int | None:
    """The place in `path` of the node that declares the name at its end, if one does."""
    depth = len(path) - 2
    while depth > 0 and _WRAPPER.match(path[depth].type):
        field = _field(path[depth], path[depth + 1])
        sized = path[depth].type == "array_declarator" and field != "declarator"
        if sized or field in ("type", "right", "key"):
            return None
        depth -= 1
    parent = path[depth]
    field = _field(parent, path[depth + 1])
    specifier = parent.type.endswith("_specifier") and not parent.child_by_field_name("body")
    declared = (
        field in ("declarator", "pattern", "parameter", "parameters")
        or (
            (field == "name" and parent.type != "method_invocation" and not specifier)
            and _NAMED_BY.search(parent.type)
        )
        or (field == "left" and parent.type in _BINDS_LEFT)
        or (parent.type in _LISTS_NAMES and field != "type")
        or path[-1].type == "implicit_parameter"
    )
    return depth if declared and parent.type != "constructor_declaration" else None


def _scope_of(language: str, path: tuple[Node, ...], depth: int, name: str) -> Node | None:
    declarer, scopes = path[depth], _SCOPES.get(language, _BRACED_SCOPES)
    names_itself = declarer.type in FUNCTIONS | _CLASSES and _field(declarer, path[depth + 1]) in (
        "name",
        "declarator",
    )
    if path[depth - 1].type == "variable_declaration" and language != "csharp":
        scopes = _ROUTINES  # JavaScript's `var`.
    elif language == "ruby" and declarer.type == "assignment":
        scopes = scopes - {"block", "do_block", "lambda"}
    elif declarer.type == "property_promotion_parameter":
        scopes = _CLASS_BODIES
    outward = path[depth - names_itself :: -1]
    scope = next((node for node in outward if node.type in scopes), path[0])
    if language in ("c", "cpp") and "parameter" in declarer.type:
        owner = next(
            (node for node in outward if node.type.endswith("_declaration") and node != declarer),
            None,
        )
        if (owner and owner.start_byte > scope.start_byte) or (owner and scope == path[0]):
            return owner  # A prototype.
    if language == "python" and scope.type == "function_definition":
        outer = rf"(?m)^[ \t]*+(?:global|nonlocal) [\w, ]{{0,200}}\b{name}\b"
        return None if re.search(outer, text_of(scope)) else scope
    return scope


def _php_variable_scope(path: tuple[Node, ...], name: str) -> Node:
    for node in reversed(path):
        if node.type in FUNCTIONS | {"anonymous_function", "arrow_function"}:
            own = re.search(rf"\${name}\b", text_of(node.child_by_field_name("parameters")))
            shared = re.search(rf"(?:use ?\(|global )[^;)]{{0,200}}\${name}\b", text_of(node))
            if own or (node.type in FUNCTIONS and "global " not in (shared[0] if shared else "")):
                return node
            if node.type == "anonymous_function" and not shared:
                return node
    return path[0]


def _occurrence(language: str, start: int, path: tuple[Node, ...], name: str) -> Occurrence:
    leaf, parent = path[-1], path[-2]
    anchor = parent if parent.type == "variable_name" else leaf
    before = anchor.prev_sibling
    receiver = text_of(before.prev_sibling) if before and before.type in _ACCESSORS else None
    if leaf.type in ("instance_variable", "class_variable", "simple_symbol"):
        receiver = "self"
    keyed = path[-3:-1] if parent.type == "literal_element" else path[-2:]
    is_key = (keyed[0].type, _field(*keyed)) in _KEYS and (
        language not in ("python", "ruby") or parent.type != "pair"
    )
    depth = None if is_key else _declaring_depth(path)
    scope = None if depth is None or receiver else _scope_of(language, path, depth, name)
    namespace, visible_from = "", 0
    if (
        language == "java" and parent.type.startswith("method_") and _field(parent, leaf) == "name"
    ) or (language == "java" and parent.type == "method_reference" and receiver):
        namespace = "method"
    elif anchor != leaf and receiver is None and not is_class(scope):
        namespace, scope = "variable", _php_variable_scope(path, name)
    if depth is not None and scope and scope.type in _BLOCKS and language not in _SCOPES:
        whole = path[depth].type in ("let_declaration", "short_var_declaration")
        hoisted = path[depth].type in FUNCTIONS or "script" in language or language == "tsx"
        visible_from = 0 if hoisted else path[depth].end_byte if whole else leaf.start_byte
    return Occurrence(start, path, receiver, is_key, namespace, scope, visible_from)


@lru_cache(maxsize=32)
def occurrences(language: str, source: str, name: str) -> tuple[Occurrence, ...]:
    """Where `name`, without a sigil, stands as a name: in no string and no comment."""
    root, found, byte, last = parse(language, source), [], 0, 0
    word = re.compile(rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)")
    for match in islice(word.finditer(source), MAX_OCCURRENCES + 1):
        byte, last = byte + len(encode(source[last : match.start()])), match.start()
        path = path_to(root, byte, byte + len(encode(name)))
        kind = path[-1].type
        attribute = kind == "simple_symbol" and text_of(path[-3]).startswith("attr_")
        in_macro = (
            kind == "preproc_arg"
            and text_of(path[-1])[: byte - path[-1].start_byte].count('"') % 2 == 0
        )
        if len(path) > 1 and (
            kind.endswith(("identifier", "identifier_pattern"))
            or kind in _NAMES
            or attribute
            or in_macro
        ):
            found.append(_occurrence(language, match.start(), path, name))
    return tuple(found)


class Bindings:
    """The declarations of one name, by scope."""

    def __init__(self, language: str, source: str, name: str) -> None:
        self.language = language
        self.occurrences = occurrences(language, source, name)
        self._declared: dict[tuple[int, str], list[Occurrence]] = {}
        for each in self.occurrences:
            if each.declares_in is not None:
                self._declared.setdefault((each.declares_in.id, each.namespace), []).append(each)

    def scope_at(self, use: Occurrence) -> Node | None:
        """The scope of the declaration that this name would refer to, bare, at that place."""
        if use.declares_in is not None and use in self._declared.get(
            (use.declares_in.id, use.namespace), ()
        ):
            return use.declares_in
        in_function, default_value = False, False
        for child, node in zip(use.path[::-1], use.path[-2::-1], strict=False):
            if self.language == "python" and node.type.endswith("default_parameter"):
                default_value = child == node.child_by_field_name("value")
            hidden = is_class(node) and in_function and self.language not in _BARE_MEMBERS
            if default_value and node.type in _ROUTINES:
                default_value = False
                continue
            declared = self._declared.get((node.id, use.namespace), ())
            if not hidden and any(d.visible_from <= use.path[-1].start_byte for d in declared):
                return node
            in_function |= node.type in _ROUTINES
        return None
