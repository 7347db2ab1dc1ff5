"""Every edit that a comment may be asking for."""

from collections.abc import Iterator
from itertools import chain

from models.revise.literal.additions import additions
from models.revise.literal.edit import Edit
from models.revise.literal.idioms.inferred import idiom_edits
from models.revise.literal.mentions import read_mentions
from models.revise.literal.modifiers import modifier_edits
from models.revise.literal.names import name_edits, restyled_names
from models.revise.literal.quoted import Aligner, quoted_edits
from models.revise.literal.remark import Remark
from models.revise.literal.removal import removals
from models.revise.literal.restructure import restructurings
from models.revise.literal.sequels import sequels
from models.revise.literal.spacing import spacing_edits
from models.revise.literal.spelling import spelling_edits
from models.revise.literal.trimming import trims

MAX_GUESSED_TOKENS = 3000
"""On more code than this, only an edit that is spelled out is attempted."""


def guesses(aligner: Aligner, remark: Remark) -> Iterator[Edit]:
    """Broadly: the ranker tells the likely from the rest."""
    code = aligner.code
    if not remark.sentences or len(code.tokens_on(code.nearby)) > MAX_GUESSED_TOKENS:
        return
    mentions = read_mentions(remark)
    found = list(
        chain(
            quoted_edits(aligner, mentions),
            name_edits(code, remark, mentions),
            restyled_names(code, remark),
            spelling_edits(code, remark),
            additions(code, remark, mentions),
            modifier_edits(code, remark),
            idiom_edits(code, remark),
            restructurings(code, remark),
            spacing_edits(code, remark),
        )
    )
    if not remark.refuses:
        found += chain(removals(code, remark, mentions), trims(code, remark, mentions))
    yield from found
    yield from sequels(code, found)
