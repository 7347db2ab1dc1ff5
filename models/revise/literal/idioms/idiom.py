"""One idiom: what reviewers call it, and the rewrite."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Splice
from models.revise.literal.remark import Remark

Rewrite = Callable[[re.Match[str]], str | None]
"""None where the rewrite would change what the code does."""
QUOTE = "\ue000"
"""In a rewrite, stands for the code that the comment quotes."""

_FILLER = (
    r"(?:(?:an?|the|this|that|it|these|to|for|be|of|we|you|i|think|really|need|needs|have|has|want"
    r"|use|using|used|call|calling|make|mark|add|as|in|an? explicit|explicit|extra|`[^`]{1,40}`) )"
)
_AGAINST_BEFORE = re.compile(
    r"(?:(?<!why )\b(?:not|don'?t)|\b(?:no|never|without|avoid(?:ing)?|instead of|rather than|over"
    r"|remove|drop|delete|rid of|replace|stop|omit|skip|unnecessary|unneeded|needless|redundant"
    r"|useless|superfluous|leftover|stray|doesn'?t|needn'?t|why(?: do we| is this)?"
    r"|do(?:es)? (?:we|you|it|this)"
    rf"(?: still| really)? need|(?:should|can|would)n?'?t(?! we| you| this| it))) {_FILLER}{{0,6}}"
    r"[`.#@]{0,2}$"
)
_AGAINST_AFTER = re.compile(
    r"[`()]{0,3}(?: \w{1,15}){0,3}? (?:(?:not|no longer|isn'?t|aren'?t) (?:really )?(?:needed"
    r"|necessary|required|supported|available|allowed|safe)|(?:needed|necessary)(?: here)?\?"
    r"|redundant|unnecessary|unneeded|superfluous|deprecated|overkill|won'?t|doesn'?t"
    r"|(?:can|should) (?:go|be (?:removed|dropped|omitted)))"
)


def keyword(word: str) -> str:
    """A name that is also English counts only where it is quoted, asked for, or all there is."""
    asking = "use|using|prefer|favou?r|missing|add|needs?|just|be|forgot"
    lead = rf"(?:^(?:nit\W{{1,3}})?|\b(?:{asking}) (?:an? )?)"
    tail = r"(?=[.?!]{0,3}$|,| (?:here|instead|please|this|it|for|to|over|since|because|keyword)\b)"
    return rf"`[.#]?{word}(?:\(\))?`|{lead}{word}{tail}"


@dataclass(frozen=True)
class Idiom:
    """The patterns about wording see a sentence in lower case, with its code in backticks."""

    old: str
    new: str | Rewrite
    wanted: str = ""
    """What reviewers call the new form."""
    unwanted: str = ""
    """What they call the old one, which counts where they speak against it."""
    hint: str = ""
    """Wording that makes it worth a guess, and no more."""
    quoted: str = ""
    """What that code looks like. Its first group goes in place of `QUOTE`."""

    def is_named_in(self, sentence: str, news: str) -> bool:
        """`news` is the sentence less what it only quotes from the commented lines."""
        return False in _opposed(self.wanted, news) or speaks_against(self.unwanted, sentence)

    def splices(self, code: Code, remark: Remark) -> list[Splice]:
        """Wherever the old form stands on the commented lines."""
        found = self._rewritten(code)
        if not self.quoted:
            return found
        matches = filter(None, (re.fullmatch(self.quoted, each.text) for each in remark.snippets))
        lines = "\n".join(code.lines[line] for line in code.commented)
        new = {match[1] for match in matches if not re.search(_whole(match[1]), lines)}
        if len(new) != 1 or len(found) != 1:
            return []
        return [found[0]._replace(text=found[0].text.replace(QUOTE, new.pop()))]

    def _rewritten(self, code: Code) -> list[Splice]:
        start, end = code.commented_offsets
        found = []
        for match in re.compile(self.old, re.M).finditer(code.text, start, end):
            first, _, zone = code.region_at(match.start())
            if zone is Zone.CODE or (zone is Zone.STRING and first == match.start()):
                text = match.expand(self.new) if isinstance(self.new, str) else self.new(match)
                if text is not None and text != match[0]:
                    found.append(Splice(*match.span(), text))
        return found


def speaks_against(name: str, sentence: str) -> bool:
    return True in _opposed(name, sentence)


def _whole(text: str) -> str:
    return rf"(?<!\w){re.escape(text)}(?!\w)"


def _opposed(name: str, sentence: str) -> Iterator[bool]:
    """For each mention of the name, whether the sentence speaks against it."""
    for found in re.finditer(name, sentence) if name else ():
        before = _AGAINST_BEFORE.search(sentence, max(0, found.start() - 90), found.start())
        yield bool(before or _AGAINST_AFTER.match(sentence, found.end()))
