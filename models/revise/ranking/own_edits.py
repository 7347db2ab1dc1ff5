"""The edits that only the editor makes, and what keeps one from being posted unprompted.

Without these rules, about a quarter of its surest edits on held-out threads were nonsense.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import JaroWinkler

from models.revise.code.splices import Splice, difference
from models.revise.comment.ditto import is_ditto
from models.revise.comment.intents import Action
from models.revise.comment.reader import Reading
from models.revise.comment.vocabulary import FUNCTION_WORDS
from models.revise.operators.edit import Edit
from models.revise.ranking import explanation
from models.revise.ranking.answers_evidence import agreeing
from models.revise.ranking.best import Scored
from models.revise.ranking.options import Slate
from models.revise.ranking.whole import finished
from models.revise.request import Candidate

ORIGIN = "model.editor"
_CREDIBLE = 0.3
"""A built-in edit with this score is more often right than a different one of the editor's."""
_OPEN_CUES = ("doubts", "conditional", "or_else", "and_more")
_SPREADING = (Action.MOVE, Action.RENAME)
"""These change more than one place."""
_TERSE_WORDS = 4
_ALIKE = 0.75
_REACH = 200
_QUOTE = re.compile(r"""["`]|(?<!\w)'|'(?!\w)""")


def own_edits(
    slate: Slate, revisions: Iterable[str], built_in: Sequence[Scored]
) -> Iterator[Scored]:
    """Those of the editor's revisions that no operator makes, and that pass the checks."""
    text, request = slate.code.text, slate.request
    for revised in revisions:
        start, old_end, new_end = difference(text, revised)
        splice = Splice(start, old_end, revised[start:new_end])
        summary = "follows the comment" if splice.text.strip() else "removes that text"
        whole = finished(slate, Edit([splice], "editor", summary))
        if whole.fault or agreeing(request, Candidate(whole.revised, ORIGIN), built_in):
            continue
        first = max(0, start - _REACH)
        old, new = text[first : old_end + _REACH], revised[first : new_end + _REACH]
        rival = built_in[0].score if built_in else 0
        doubt = doubt_about_own(request.comment, slate.reading, old, new, rival)
        steps = ("The editor made the edit.", *explanation.of_checks(whole.verdicts))
        yield Scored(whole.revised, 0, ORIGIN, summary, explanation=steps, doubt=doubt)


def doubt_about_own(comment: str, reading: Reading, old: str, new: str, rival: float) -> str:
    """`old` and `new` are the text around the edit. The answer is for users, or empty."""
    cues = reading.cues
    if rival >= _CREDIBLE:
        return "the comment can be read in another way"
    if is_ditto(comment):
        return "the comment points back to another"
    spreads = any(i.clear and i.action in _SPREADING for i in reading.intents)
    if spreads or cues["orders"] > 1 or cues["ranges"] or cues["reverts"] or cues["everywhere"]:
        return "the comment asks for more than this edit does"
    is_open = any(intent.cues.get(cue) for intent in reading.intents for cue in _OPEN_CUES)
    if is_open or cues["alternatives"] or (cues["questions"] and cues["words"] > _TERSE_WORDS):
        return "the comment leaves something for the author to decide"
    if _unpaired(old) != _unpaired(new) or new.count("...") > old.count("..."):
        return "the new text is not whole"
    if not _is_asked_for(reading, *_words_that_differ(old, new), new):
        return "it is unclear whether the comment means this text"
    return ""


def _unpaired(text: str) -> tuple[int, ...]:
    brackets = (text.count(opener) - text.count(closer) for opener, closer in ("()", "[]", "{}"))
    return *brackets, len(_QUOTE.findall(text)) % 2


def _words_that_differ(old: str, new: str) -> tuple[str, str]:
    start, old_end, new_end = difference(old, new)
    sides = old[start:old_end], new[start:new_end]
    if any(re.match(r"\w", side) for side in sides):
        start -= len(re.split(r"\W", old[:start])[-1])
    ends_in_word = any(
        re.search(r"\w\Z", text) for text in (old[start:old_end], new[start:new_end])
    )
    rest = len(re.split(r"\W", old[old_end:])[0]) * ends_in_word
    return old[start : old_end + rest], new[start : new_end + rest]


def _is_asked_for(reading: Reading, gone: str, come: str, result: str) -> bool:
    before, after = re.findall(r"\w+", gone), re.findall(r"\w+", come)
    clear = [intent for intent in reading.intents if intent.clear]
    if len(come) < len(gone) and set(after) <= set(before):
        return any(intent.action is Action.REMOVE for intent in clear)
    is_terse = reading.cues["words"] <= _TERSE_WORDS
    is_offered = any(come.strip() in each.offered and each.offered in result for each in clear)
    if set(before) <= set(after):
        added = {word.lower() for word in set(after) - set(before)}
        # A lone "and" or "the" could go in many places.
        is_loose = added and added <= FUNCTION_WORDS and reading.cues["words"] == len(added)
        return (is_terse or is_offered) and not is_loose
    if gone.lower() == come.lower():
        return is_terse
    is_alike = JaroWinkler.similarity(gone.lower(), come.lower()) >= _ALIKE
    return is_alike and len(after) >= len(before) and (is_terse or is_offered)
