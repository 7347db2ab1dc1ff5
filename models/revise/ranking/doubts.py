"""What overrules the trees: a doubt keeps an edit unposted, and a plain instruction posts it."""

from collections.abc import Callable, Sequence

from models.revise.comment.intents import Action, Firmness
from models.revise.ranking.options import Option
from models.revise.ranking.unclear import UNCLEAR

UNSURE = -0.5
"""The highest score of an edit in doubt: log odds well below any threshold that we ship."""
PLAIN = 0.55
"""The least score of an edit that is plainly asked for: about three in five are adopted."""
_WILD = -2.2
"""Below one chance in ten, an edit is a mere guess, and is not shown even on command."""
_OBJECTED, _OBJECTED_UNQUOTED = -0.6, -0.2
"""Below these the trees have seen something against the edit, and under half are adopted."""
_PLAIN_WORDS, _TERSE_WORDS, _NAME_WORDS = 20, 8, 3
_OWN_PLACE = ("word", "wording", "code", "lines")
"""These operators have to find the place themselves, so only the trees can vouch for them."""


def without_overruled(options: Sequence[Option]) -> list[Option]:
    """The dictionary has no say about a word that the reviewer corrected."""
    told = [
        splice
        for option in options
        if any(each.action is Action.REPLACE and each.clear for each in option.makers)
        for splice in option.edit.splices
    ]
    return [
        option
        for option in options
        if any(each.action is not Action.RESPELL for each in option.makers)
        or not any(a.start < b.end and b.start < a.end for a in option.edit.splices for b in told)
    ]


def doubt_about(option: Option) -> str:
    return next((why for why, holds in _DOUBTS.items() if holds(option)), "")


def _only_mentions(option: Option) -> bool:
    facts = option.features
    if "shape.topic" in option.intent.cues:
        return not any(each.is_instruction for each in option.makers)
    if option.intent.clear or option.intent.action is not Action.REWRITE:
        return False
    return not (option.edit.evident or facts.get("edit.misspelt") or option.edit.operator == "year")


def _leaves_a_choice(option: Option) -> bool:
    facts = option.features
    muses = option.intent.action is Action.REMOVE and option.intent.firmness is Firmness.MUSING
    return bool(
        muses or facts.get("cue.or_else") or (facts.get("cue.says_or") and facts["adds_or"])
    )


def _says_more(option: Option) -> bool:
    placed = option.intent.action in (Action.INSERT, Action.RESPACE) and not option.edit.evident
    runs_on = option.edit.operator == "add-modifier" and not option.features.get("cue.clean_end", 1)
    return (
        bool(option.features.get("cue.and_more") or option.features.get("comment.ranges"))
        or runs_on
        or (
            placed
            and option.edit.operator in ("sign", "beside")
            and not option.features.get("cue.clean_end", 1)
        )
    )


def _has_no_clear_target(option: Option) -> bool:
    return option.edit.operator in UNCLEAR and UNCLEAR[option.edit.operator](option.features)


def _calls_blindly(option: Option) -> bool:
    facts = option.features
    if facts.get("callee.fits", 1) or option.edit.operator == "idiom":
        return False
    mends = facts.get("edit.kin") or facts.get("edit.misspelt") or facts.get("edit.distance") == 1
    told = option.intent.action is not Action.REWRITE or not facts["callee.arity"]
    return bool(facts["callee.known"]) or not (mends or told)


def _cue(name: str) -> Callable[[Option], bool]:
    return lambda option: bool(option.features.get(name))


_DOUBTS: dict[str, Callable[[Option], bool]] = {
    "the comment gives no instruction": _cue("cue.guessed"),
    "the comment asks a question that the author has to answer first": _cue("cue.doubts"),
    "the comment sets a condition": _cue("cue.conditional"),
    "the comment asks for lines that are no longer there": _cue("comment.reverts"),
    "the comment leaves a choice to the author": _leaves_a_choice,
    "the comment mentions that text, and does not plainly ask for it": _only_mentions,
    "the comment says more than this edit does": _says_more,
    "it is unclear which text the comment means": _has_no_clear_target,
    "the new function may take other arguments": _calls_blindly,
}


def is_wild_guess(option: Option, score: float) -> bool:
    return score < _WILD or bool(option.intent.cues.get("guessed"))


def is_plain(option: Option, score: float) -> bool:
    """A short comment gives one instruction, and there is one way to carry it out.

    The trees know only the wordings of the projects that they were trained on.
    """
    intent, edit, facts = option.intent, option.edit, option.features
    is_idiom = edit.operator == "idiom"
    bare_name = is_idiom and facts["comment.words"] <= _NAME_WORDS
    firm = intent.firmness >= (Firmness.QUESTION if bare_name else Firmness.HEDGED)
    sure = intent.clear and firm and not facts.get("cue.and_more")
    if not sure or facts["comment.words"] > _PLAIN_WORDS or "comment.ditto" in facts:
        return False
    if edit.evident:
        return True
    quoted = facts.get("cue.quoting") or facts.get("cue.named_quoted") or is_idiom
    objected = score < (_OBJECTED if quoted else _OBJECTED_UNQUOTED)
    if objected or facts["rivals"] > 1 or not intent.is_instruction:
        return False
    return (
        bool(facts.get("cue.clean_end", 1))
        and not (intent.action is Action.REWRITE and edit.operator in _OWN_PLACE)
        and bool(quoted or facts["comment.words"] <= _TERSE_WORDS)
    )


def settled(option: Option, score: float) -> float:
    return max(score, PLAIN) if is_plain(option, score) else score
