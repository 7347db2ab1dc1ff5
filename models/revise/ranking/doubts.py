"""What overrules the trees: a doubt keeps an edit unposted, and a plain instruction posts it."""

from collections.abc import Callable, Sequence

from models.revise.comment.intents import Action, Firmness
from models.revise.comment.markup import Quoting
from models.revise.ranking.options import Option
from models.revise.ranking.unclear import UNCLEAR

UNSURE = -0.5
"""The highest score of an edit in doubt: log odds well below any threshold that we ship."""
PLAIN = 0.55
"""The least score of an edit that is plainly asked for: about three in five are adopted."""
WILD = -2.2
"""Below one chance in ten, an edit is a mere guess, and is not shown even on command."""
_OBJECTED, _OBJECTED_VERBATIM = 0.0, -0.6
"""Below this the trees have seen something against the edit, and a quarter are nonsense. They
get less say where the comment is terse, and quotes all of the change or names an idiom."""
_BARS = {"wording": 0.9, "code": 0.6, "space.new_blank": 0.9, "word": 0.9, "replace": 0.6}
"""Under these scores, a sixth or more of the operator's posts on training threads were nonsense."""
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
    return score < WILD or bool(option.intent.cues.get("guessed"))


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
    verbatim = facts["comment.words"] <= _TERSE_WORDS and (is_idiom or _is_verbatim(option))
    objected = score < (_OBJECTED_VERBATIM if verbatim else _OBJECTED)
    if objected or facts["rivals"] > 1 or not intent.is_instruction:
        return False
    return (
        bool(facts.get("cue.clean_end", 1))
        and not (intent.action is Action.REWRITE and edit.operator in _OWN_PLACE)
        and bool(quoted or facts["comment.words"] <= _TERSE_WORDS)
    )


def _is_verbatim(option: Option) -> bool:
    facts, intent = option.features, option.intent
    if "phrasing.arrow" in facts or facts.get("cue.sed"):
        return True
    if intent.action is Action.RESPACE:
        return bool(intent.place)
    names = facts.get("cue.named_quoted") or not intent.named
    offers = facts.get("cue.quoting") or not intent.offered
    return bool(names and offers and (intent.named or intent.offered))


def _is_under_its_bar(option: Option, score: float) -> bool:
    operator, facts = option.edit.operator, option.features
    is_block = facts.get("cue.quoting") == Quoting.BLOCK
    if option.edit.evident or is_block or (operator == "word" and facts["zone"]):
        return False
    spelled_out = _is_verbatim(option) and is_plain(option, score)
    return score < _BARS.get(operator, score) and not spelled_out


def settled(option: Option, score: float) -> float:
    """One nonsensical post costs more than ten silences, however often its kind is adopted."""
    if _is_under_its_bar(option, score):
        return min(score, UNSURE + score / 100)  # The order among such edits stays.
    return max(score, PLAIN) if is_plain(option, score) else score
