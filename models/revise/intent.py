"""Whether a comment asks for a change."""

import re

from models.revise.literal.directives import read_directives
from models.revise.literal.remark import read_remark
from models.revise.literal.stance import Stance

_SUGGESTION = re.compile(r"^[ \t]{0,8}(?:`{3,20}|~{3,20})[ \t]{0,8}suggestion\b", re.M | re.I)


def holds_suggestion(comment: str) -> bool:
    """Whether the reviewer wrote a suggestion block of their own."""
    return _SUGGESTION.search(comment) is not None


def asks_for_change(comment: str) -> bool:
    """False for praise, replies, plain questions and refusals. In doubt, true.

    Every edit that is spelled out comes from a firm directive, so none is ever blocked here.
    """
    remark = read_remark(comment)
    stances = [sentence.stance for sentence in remark.sentences]
    if stances[-1:] == [Stance.RETRACTION]:
        return False
    return Stance.REQUEST in stances or any(each[0].firm for each in read_directives(remark))
