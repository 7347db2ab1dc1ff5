"""What overrules the trees: a doubt keeps an edit unposted, and a plain instruction posts it."""

from models.revise.comment.intents import Action, Firmness
from models.revise.ranking.options import Option

UNSURE = -0.5
"""The highest score of an edit in doubt: log odds well below any threshold that we ship."""
PLAIN = 0.55
"""The least score of an edit that is plainly asked for: about three in five are adopted."""
_WILD = -2.2
"""Below one chance in ten, an edit is a mere guess, and is not shown even on command."""
_OBJECTED = -0.6
"""Below this the trees have seen something against the edit, and under a third are adopted."""
_PLAIN_WORDS, _TERSE_WORDS = 20, 8
_OWN_PLACE = ("word", "wording", "code", "lines")
"""These operators have to find the place themselves, so only the trees can vouch for them."""


def doubt_about(option: Option) -> str:
    cues = option.intent.cues
    if cues.get("guessed"):
        return "the comment gives no instruction"
    if cues.get("doubts"):
        return "the comment asks a question that the author has to answer first"
    if cues.get("conditional"):
        return "the comment sets a condition"
    if cues.get("or_else"):
        return "the comment leaves a choice to the author"
    return "the new function may take other arguments" if _calls_blindly(option) else ""


def _calls_blindly(option: Option) -> bool:
    facts = option.features
    if facts.get("callee.fits", 1) or option.edit.operator == "idiom":
        return False
    mends = facts.get("edit.kin") or facts.get("edit.misspelt") or facts.get("edit.distance") == 1
    told = option.intent.action is not Action.REWRITE or not facts["callee.arity"]
    return bool(facts["callee.known"]) or not (mends or told)


def is_wild_guess(option: Option, score: float) -> bool:
    return score < _WILD or bool(option.intent.cues.get("guessed"))


def is_plain(option: Option, score: float) -> bool:
    """A short comment gives one instruction, and there is one way to carry it out.

    The trees know only the wordings of the projects that they were trained on.
    """
    intent, edit, facts = option.intent, option.edit, option.features
    sure = intent.clear and intent.firmness >= Firmness.HEDGED and not facts.get("cue.and_more")
    if not sure or facts["comment.words"] > _PLAIN_WORDS or "comment.ditto" in facts:
        return False
    if edit.evident:
        return True
    if score < _OBJECTED or facts["rivals"] > 1 or not intent.is_instruction:
        return False
    quoted = facts.get("cue.quoting") or facts.get("cue.named_quoted")
    return (
        bool(facts.get("cue.clean_end", 1))
        and not (intent.action is Action.REWRITE and edit.operator in _OWN_PLACE)
        and bool(quoted or facts["comment.words"] <= _TERSE_WORDS or edit.operator == "idiom")
    )


def settled(option: Option, score: float) -> float:
    return max(score, PLAIN) if is_plain(option, score) else score
