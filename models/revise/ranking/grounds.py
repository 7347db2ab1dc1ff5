"""Whether the comment gives grounds for a guess.

In the public data every comment led to a small change, so a ranker learns that the commonest
edits are likely whatever was said. On a live pull request they are not.
"""

from functools import cached_property

from models.revise.literal.code import Code, Zone
from models.revise.literal.idioms.idiom import speaks_against
from models.revise.literal.idioms.inferred import LOG_CALL, levels_said
from models.revise.literal.remark import Remark
from models.revise.literal.removal import REMOVING, is_debugging
from models.revise.literal.shapes import ACCESSORS
from models.revise.literal.words import MODIFIERS, VISIBILITIES
from models.revise.ranking.change import Change

REMOVE = r"\b(?:remove|delete|drop|get rid)"
MOVING = r"\b(?:mov(?:e|ed|ing)|extract\w*|separate|helper|refactor\w*|split|put)\b"
ADDING = r"\b(?:add\w*|missing|forgot|include)\b"
_EXPLAINING = (
    r"\b(?:document|explain|describe|clarify|mention|reword|rephrase|(?:start|end) with"
    r"|link (?:to |an? |the ))\b"
)
_DOUBTING = r"\?|\b(?:why|no|not|never|without|instead|avoid|enough)\b|n't"
_NARROWER = (
    r"package[- ]?(?:private|protected|local|scope|level|access)|\b(?:be|make \S+) package\b"
    r"|\bdefault (?:scope|access)|visib|\baccess (?:level|modif)|\bmodifier|\bthis package\b"
    r"|\bimplie[ds]|\bimplicit"
)
_LOUDNESS = r"\blevel|verbose|nois|spam|chatty|flood|\btoo (?:much|many|high)|\bneed"
_TERSE_WORDS = 6


class Grounds:
    def __init__(self, code: Code, remark: Remark) -> None:
        self._code, self._remark = code, remark

    def is_unasked_removal(self, change: Change) -> bool:
        if change.shape != "delete_lines" or self._doubts_the_code:
            return False
        # On a stray print, "oops" is grounds enough.
        terse = len(self._remark.prose.split()) <= _TERSE_WORDS and not self._remark.snippets
        return not (terse and all(is_debugging(self._code, line) for line in change.lines))

    def are_lacking(self, change: Change) -> bool:
        """Whether the change does something else than the comment speaks of."""
        if change.shape == "delete_lines":
            return self._wants_words
        if change.shape == "delete" and change.removed.keys() <= MODIFIERS:
            return not any(map(self._doubts_the_modifier, change.removed))
        if change.shape == "delete" and "=" in change.removed:
            # A fault in a default value is no reason to drop its parameter.
            return self._remark.says(r"\bdefault (?:arg|param|value)") and not self._remark.says(
                REMOVING
            )
        return self._lowers_a_level_unasked(change) or self._invents_a_receiver(change)

    @cached_property
    def _doubts_the_code(self) -> bool:
        """In the data, code that moved elsewhere looks deleted. In a file that is half an edit."""
        says = self._remark.says
        wants_more = says(MOVING) or says(ADDING) or says(_EXPLAINING)
        return says(REMOVE) or ((says(REMOVING) or says(_DOUBTING)) and not wants_more)

    @cached_property
    def _wants_words(self) -> bool:
        says = self._remark.says
        return says(_EXPLAINING) and not (says(REMOVING) or says(_DOUBTING))

    def _doubts_the_modifier(self, word: str) -> bool:
        """To mention one, as in "public methods need docs", is not to doubt it."""
        says = self._remark.says
        if word in VISIBILITIES and says(_NARROWER):
            return True
        rivals = "|".join(VISIBILITIES - {word})
        if word in VISIBILITIES and says(rf"(?:\b(?:be|not|it|this) |^)(?:{rivals})\b|\bpub\("):
            return False
        questioned = (
            rf"\b(?:why|reason|need|have to|has to|required?|not|non|no)\b[^.?\n]{{0,40}}\b{word}"
            rf"|n't\b[^.?\n]{{0,40}}\b{word}|^(?:nit\W+)?{word}\?"
        )
        return says(REMOVING) or says(questioned) or speaks_against(word, self._remark.plain)

    def _lowers_a_level_unasked(self, change: Change) -> bool:
        levels = change.shape == "word" and all(
            map(LOG_CALL.fullmatch, change.removed + change.added)
        )
        return levels and not (levels_said(self._remark) or self._remark.says(_LOUDNESS))

    def _invents_a_receiver(self, change: Change) -> bool:
        """Asked to "use a logger", we may not write `logger.println`."""
        code = self._code
        if change.zone is not Zone.CODE or len(change.added) != 1 or not change.removed:
            return False
        (word,) = change.added
        quoted = any(word in snippet.tokens for snippet in self._remark.snippets)
        unknown = word.isalpha() and word.islower() and not quoted and word not in code.positions
        return unknown and all(span and code.token(span.stop) in ACCESSORS for span in change.spans)
