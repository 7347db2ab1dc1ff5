"""Which uses of a name mean one class's member. There are no types to go by, only their names."""

import re
from dataclasses import dataclass, field

from models.revise.code.imports import is_imported
from models.revise.code.names import is_coined
from models.revise.code.scopes import Bindings, Occurrence, word_starts
from models.revise.code.source import Code

_MAX_RECEIVERS = 50
_LONGEST_DECLARATION = 200


@dataclass
class Member:
    bindings: Bindings
    owner: str
    """Empty where the class has no name, or is not in the file."""
    model: Occurrence
    keyed: bool = False
    """It is a key of an object that a framework makes into `this`."""
    _receivers: dict[tuple[str, str], Bindings] = field(default_factory=dict)

    @classmethod
    def at(cls, bindings: Bindings, here: Occurrence) -> "Member | None":
        """The member that this place declares or uses."""
        code = bindings.code
        keyed = bool(code.language.variables.template)
        receiver = code.spelling(here.receiver)
        if here.is_key and not keyed and not _declarations(bindings):
            return None
        if keyed or receiver in code.language.names.selves or (here.kind and not receiver):
            return cls(bindings, bindings.owner_of(here), here, keyed)
        if here.kind and code.text.endswith("::", 0, here.start):
            return cls(bindings, receiver, here)
        owners = {bindings.owner_of(each) for each in _declarations(bindings)}
        return cls(bindings, next(iter(owners), ""), here) if len(owners) < 2 else None

    def sites_in(self, bindings: Bindings) -> tuple[list[Occurrence], int]:
        """The places in one file that mean this member, and how many others may."""
        owners = {bindings.owner_of(each) for each in _declarations(bindings)}
        related = {owner for owner in owners if self._is_related(bindings.code, owner)}
        # Where nothing says whose it is, a name of the project's own coining is still this one.
        sole = is_coined(bindings.name) and owners <= related
        verdicts = [(each, self._means(bindings, each)) for each in bindings.occurrences]
        sites = [each for each, sure in verdicts if sure or (sure is None and sole)]
        return sites, 0 if sole else sum(sure is None for _, sure in verdicts)

    def _is_related(self, code: Code, owner: str) -> bool:
        if owner == self.owner or not self.owner:
            return owner == self.owner or (code is self.bindings.code and not owner)
        return _inherits(code, owner, self.owner) or _inherits(
            self.bindings.code, self.owner, owner
        )

    def _means(self, bindings: Bindings, each: Occurrence) -> bool | None:
        code = bindings.code
        if each is self.model:
            return True
        if not each.may_be(self.model):
            return False
        receiver = code.spelling(each.receiver)
        if each.is_key:
            return self._is_its_key(bindings, each)
        if receiver in code.language.names.selves or (
            each.kind and each.is_member and not receiver
        ):
            owner = bindings.owner_of(each)
            return self._is_related(code, owner) if owner or self.keyed else None
        if each.receiver is not None:
            return False if self.keyed else self._is_instance(bindings, each, receiver)
        found = bindings.declaration_of(each)
        if found and found.kind != "import":
            return bindings.is_class(found.scope) and self._is_related(
                code, bindings.owner_of(found)
            )
        if bindings.rules.bare_members or each.is_member:
            owner = bindings.owner_of(each)
            return (bool(owner or not self.owner) and self._is_related(code, owner)) or None
        return False

    def _is_its_key(self, bindings: Bindings, key: Occurrence) -> bool | None:
        """`Owner{key: 1}` and `Owner(key=1)` name the member. Any other key is its own thing."""
        if self.keyed:
            return not any("argument" in node.type for node in key.path[-6:])
        code = bindings.code
        if "argument" in key.path[-2].type and self.model.receiver is not None:
            return False
        holders = (code.text[n.start_byte : n.start_byte + 120] for n in key.path[-3:-7:-1])
        built = re.compile(rf"(?:[^{{(\n]*\W)?{re.escape(self.owner)}\b[^{{(\n]*[{{(]")
        if self.owner and any(map(built.match, holders)):
            return True
        return None if "argument" not in key.path[-2].type else False

    def _is_instance(self, bindings: Bindings, use: Occurrence, receiver: str) -> bool | None:
        code = bindings.code
        last = re.search(r"(\w+)(?:\[[^\[\]]*\])?$", receiver[-80:])
        if self.owner and re.fullmatch(rf"(?:new )?{self.owner}(?:\([^()]*\))?", receiver):
            return True
        if not self.owner and receiver == self.bindings.code.spelling(self.model.receiver):
            return True
        if last is None or not self.owner:
            return None
        key = code.path, last[1]
        if key not in self._receivers and len(self._receivers) < _MAX_RECEIVERS:
            self._receivers[key] = Bindings(code, last[1])
        if (holder := self._receivers.get(key)) is None:
            return None
        plain = receiver.lstrip("$") == last[1]
        found = holder.declaration_of(use) if plain else None
        if plain and (found.kind == "import" if found else is_imported(code, last[1])):
            return False
        for declaration in [found] if found else holder.declarations[:5]:
            node = declaration.declarer or declaration.path[-1]
            if "declarator" in node.type and node.parent:
                node = node.parent
            start = node.start_byte
            text = code.text[start : min(node.end_byte, start + _LONGEST_DECLARATION)]
            if any(True for _ in word_starts(text.partition("\n")[0], self.owner)):
                return True
        return None

    def clashes(self, taken: Bindings, sites: list[Occurrence]) -> bool:
        """Whether the class has the new name already, or a local would hide it from a bare use."""
        selves, code = taken.code.language.names.selves, taken.code
        declared = set(_declarations(taken))
        if self.model.scope and taken.code is self.bindings.code and code.language.names.prototypes:
            declared = {each for each in declared if each.scope in (None, self.model.scope)}
        own = (
            each
            for each in taken.occurrences
            if each in declared
            or code.spelling(each.receiver) in selves
            or (self.keyed and each.is_key)
        )
        if any(o.may_be(self.model) and self._is_related(code, taken.owner_of(o)) for o in own):
            return True
        bare = (site for site in sites if site.is_bare and not site.is_member and not site.kind)
        return bool(taken.declarations) and any(map(taken.declaration_of, bare))


def _inherits(code: Code, child: str, parent: str) -> bool:
    head = rf"\b(?:class|struct|interface) {child}\b(?:(?!:\n)[^{{;]){{0,200}}?\b{parent}\b"
    return bool(child and parent) and re.search(head, code.text) is not None


def _declarations(bindings: Bindings) -> list[Occurrence]:
    """Those of members. Assigning to another object's attribute declares nothing."""
    own = ("", *bindings.code.language.names.selves)
    return [
        each
        for each in bindings.declarations
        if (each.is_member or bindings.is_class(each.scope))
        and bindings.code.spelling(each.receiver) in own
    ]
