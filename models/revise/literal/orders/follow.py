"""From all of a comment's directives to the edit that it spells out, if there is one."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from models.revise.literal.directives import Directive, read_directives
from models.revise.literal.edit import Edit, overlap
from models.revise.literal.orders import adding, naming, prose, removing, replacing, white_space
from models.revise.literal.orders.named import named_edit
from models.revise.literal.orders.order import AlreadyDoneError, Order
from models.revise.literal.quoted import Aligner
from models.revise.literal.remark import Remark
from models.revise.literal.rename import NameTakenError
from models.revise.literal.stance import Stance

_ACTIONS: Mapping[str, Callable[[Order], Iterator[Edit]]] = {
    "rename": naming.renamed,
    "restyle": naming.restyled,
    "respell": naming.respelled,
    "hide": naming.hidden,
    "affix": naming.affixed,
    "swap": replacing.swapped,
    "raise": replacing.raised,
    "use": replacing.used,
    "remove": removing.removed,
    "unmodify": removing.unmodified,
    "modify": adding.modified,
    "insert": adding.inserted,
    "reword": prose.reworded,
    "article": prose.with_article,
    "capitalise": prose.capitalised,
    "backtick": prose.in_backticks,
    "date": prose.dated,
    "space": white_space.spaced,
    "requote": white_space.requoted,
    "join": white_space.joined,
    "unspace": white_space.unspaced,
}
_FINAL_NEWLINE = r"new ?line (?:at|to) (?:the )?(?:end of (?:the |this )?file|eof)|final new ?line"
_SECOND_THOUGHT = re.compile(r"(?i)(?:or|alternatively|otherwise|unless)\b")


@dataclass(frozen=True)
class Orders:
    edits: tuple[Edit, ...] = ()
    certain: Edit | None = None
    """The edit that the comment spells out beyond doubt."""
    objection: str = ""
    """Why no edit at all may be offered."""


def follow_orders(aligner: Aligner, remark: Remark) -> Orders:
    if len(remark.sentences) == 1 and remark.says(_FINAL_NEWLINE):
        return Orders(objection="a suggestion cannot change a file's final newline")
    firm = not any(
        each.stance is Stance.RETRACTION or _SECOND_THOUGHT.match(each.text)
        for each in remark.sentences
    )
    orders = _follow_directives(aligner, remark, firm)
    if (named := named_edit(aligner.code, remark)) is None:
        return orders
    idiom = _together([[named]], firm and len(read_directives(remark)) <= 1)
    renames = orders.certain and orders.certain.origin == "literal.rename"
    # Word for word, "use nameof" would put that word in place of another.
    if idiom.certain and not renames:
        return replace(idiom, edits=(*idiom.edits, *orders.edits))
    return replace(orders, edits=(*orders.edits, *idiom.edits))


def _follow_directives(aligner: Aligner, remark: Remark, firm: bool) -> Orders:
    clauses: list[list[Edit]] = []
    directives, done = read_directives(remark), 0
    for readings in directives:
        likeliest = readings[0]
        try:
            edits = _carried_out(readings, aligner, remark)
        except AlreadyDoneError:
            done += likeliest.firm
            continue
        except NameTakenError:
            if likeliest.action == "rename" or likeliest.old:
                return Orders(objection="the new name is already in use in that scope")
            continue
        if edits:
            clauses.append(edits)
            firm &= likeliest.firm
        # Half of what was asked for is a guess like any other.
        if (edits and likeliest.action == "use") or _names_code(likeliest):
            firm &= bool(edits and edits[0].evidence["sure"])
    if done and done == len(directives):
        return Orders(objection="the code already is as the comment asks")
    return _together(clauses, firm)


def _carried_out(readings: Sequence[Directive], aligner: Aligner, remark: Remark) -> list[Edit]:
    """The edits of the likeliest reading that is sure, or else of the likeliest that has any."""
    found = []
    for reading in readings:
        order = Order(reading, aligner, remark)
        try:
            edits = [each for each in _ACTIONS[reading.action](order) if each.splices]
        except AlreadyDoneError:
            if reading is readings[0]:
                raise
            continue
        found += [edits] if edits else []
    return min(found, key=lambda edits: not edits[0].evidence["sure"], default=[])


def _names_code(directive: Directive) -> bool:
    terms = directive.old, directive.new
    return directive.action != "use" and any(term and term.quoting for term in terms)


def _together(clauses: Sequence[Sequence[Edit]], firm: bool) -> Orders:
    edits = [
        replace(each, evidence=each.evidence | {"directed": 1 / rank, "firm": firm})
        for clause in clauses
        for rank, each in enumerate(clause, 1)
    ]
    sure = [clause[0] for clause in clauses if clause[0].evidence["sure"]]
    splices = tuple(sorted({splice for each in sure for splice in each.splices}))
    if not sure or overlap(splices):
        return Orders(tuple(edits))
    whole = Edit(splices, sure[0].origin, sure[0].evidence | {"directed": len(sure), "firm": firm})
    return Orders((whole, *edits), whole if firm else None)
