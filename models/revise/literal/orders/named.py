"""An order that names an idiom, and leaves the code to us: "use an f-string"."""

from models.revise.literal.code import Code
from models.revise.literal.directives import is_conditional
from models.revise.literal.edit import Edit, Splice, apply, edit, overlap
from models.revise.literal.idioms.catalog import named_rewrites
from models.revise.literal.orders.order import sure
from models.revise.literal.remark import Quoting, Remark
from models.revise.literal.stance import Stance

_TERSE_WORDS = 24
_MOST_PLACES = 4
_FAULTS = ("Error", "Exception")
"""A comment may name one as its reason."""


def named_edit(code: Code, remark: Remark) -> Edit | None:
    """Every idiom that is named. Of two for the same code, the one listed first."""
    splices: list[Splice] = []
    plain = True
    for sentence, found in named_rewrites(code, remark):
        if free := [splice for splice in found if not overlap([*splices, splice])]:
            splices += free
            plain &= sentence.stance is Stance.REQUEST and not is_conditional(sentence.text)
    if not splices:
        return None
    terse = len(remark.prose.split()) <= _TERSE_WORDS
    placed = len(splices) <= (_MOST_PLACES if code.pointed else 1)
    agrees = _accounts_for_quotes(code, remark, sorted(splices))
    result = edit("idiom", splices, shape=0, cue=1, named=1 + agrees, sites=len(splices))
    return sure(result, plain and terse and placed and agrees)


def _accounts_for_quotes(code: Code, remark: Remark, splices: list[Splice]) -> bool:
    """Quoted code that is in the lines neither before nor after asks for something else."""
    start, end = code.commented_offsets
    both = "".join(f"{code.text[start:end]}\0{apply(code.text, splices, start, end)}".split())
    quoted = (each for each in remark.snippets if each.quoting >= Quoting.BARE)
    return all(
        "".join(each.text.split()).removesuffix("()") in both or each.text.endswith(_FAULTS)
        for each in quoted
    )
