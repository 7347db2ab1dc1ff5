"""Edits that pass every check, and still look wrong beside the code that they change.

Each rule is the cause of a kind of nonsense that was posted on training threads. Adoption does not
show these: half a deletion, or a word pushed into a sentence, lies on the way to the author's edit.
"""

import re
from collections.abc import Callable

from models.revise.code.source import NAME, Code
from models.revise.comment.intents import Action
from models.revise.comment.vocabulary import FUNCTION_WORDS, words
from models.revise.operators.trim import is_positional
from models.revise.operators.words import subwords
from models.revise.ranking.options import Option
from models.revise.ranking.sight import Sight

_VERBS = words("get set create from to map build make parse convert update add remove find handle")
_BAD_GRAMMAR = re.compile(
    r"\b(?:[Aa] (?!one|once|eu)[aeio][a-z]{2}|[Aa]n [b-dfgj-np-tv-zB-DFGJ-NP-TV-Z][a-z]{3}"
    r"|is (?:(?!that|which|it|if|when|and|or|but|there)\w+ ){1,3}is\b)"
)
_ALIKE, _UNLIKE = 0.8, 0.35


def _recases_a_name(seen: Sight) -> bool:
    joined = seen.before.endswith("-") or seen.after.startswith("-")
    called = not seen.in_prose and seen.has("has_grammar") and seen.after.startswith("(")
    flips = seen.old.istitle() != seen.new.istitle()
    is_name = (joined and not seen.has("new_uses")) or (called and flips)
    return bool(seen.has("edit.recased") and is_name)


def _capital_in_mid_sentence(seen: Sight) -> bool:
    is_small = seen.new.lower() in FUNCTION_WORDS and seen.new.istitle()
    return bool(seen.has("edit.recased") and is_small and re.search(r"\w $", seen.before))


def _negates_twice(seen: Sight) -> bool:
    negated = re.search(r"(?:![\w.]*|\bnot )$", seen.before)
    return bool(negated and re.search(r"Not|^(?:dis|en)abl", seen.new) and not _mends(seen))


def _splits_a_compound(seen: Sight) -> bool:
    return bool(seen.old.isalpha() and re.match(r"-[a-z]", seen.after) and not _mends(seen))


def _is_another_kind_of_word(seen: Sight) -> bool:
    old, new = seen.old, seen.new
    if _mends(seen) or seen.has("edit.kin"):
        return False
    both_small = {old.lower(), new.lower()} <= FUNCTION_WORDS and seen.has("edit.distance") > 1
    is_keyword = not seen.in_prose and new in seen.code.language.keywords
    return both_small or is_keyword or ("_" in new and not re.search(r"_|[a-z][A-Z]", old))


def _mends(seen: Sight) -> bool:
    return bool(seen.has("edit.misspelt") or seen.has("edit.recased"))


def _guesses_a_spelling(seen: Sight) -> bool:
    """The dictionary does not know a project's jargon, and a far guess at a name is no fix."""
    if "edit.share" not in seen.option.features:
        return False
    is_jargon = seen.intent.action is not Action.RESPELL and seen.has("edit.uses") > 3
    return is_jargon or (seen.has("edit.distance") > 1 and not seen.in_prose)


def _guesses_a_style(seen: Sight) -> bool:
    """For a name, "capitals" and "lower case" can each mean two styles."""
    style = seen.intent.offered if seen.intent.action is Action.RESTYLE else ""
    exports = seen.code.language.name == "go"
    capitals = style == "capitalised" and seen.old[:1].islower() and not exports
    return capitals or (style == "lower case" and "_" in seen.old.strip("_"))


def _renames_the_wrong_thing(seen: Sight) -> bool:
    old, new = seen.old.lstrip("$_"), seen.new.lstrip("$_")
    if not seen.found_own_place or subwords(old) == subwords(new):
        return False
    acts, acted = (bool(_VERBS.intersection(subwords(name)[:1])) for name in (new, old))
    in_signature = "(" in seen.code.lines[seen.code.line_at(seen.start)]
    for_function = seen.has("edit.renames.parameter") and in_signature and acts and not acted
    in_part = seen.has("edit.in_name") and seen.has("edit.fit") < _ALIKE
    loosely = in_part and not (seen.has("edit.misspelt") or seen.has("edit.kin"))
    return bool(old[:1].isupper() != new[:1].isupper() or for_function or loosely)


def _removes_more_than_is_named(seen: Sight) -> bool:
    intent = seen.intent
    if intent.thing == "parameter" and not seen.in_prose:
        return re.match(r"\s*[\w.]+[ (][^=,]*$", seen.old) is not None
    is_itself = seen.has("edit.declares") or seen.has("edit.share")
    return bool(intent.named) and intent.thing in ("", "word") and not is_itself


def _removes_only_a_title(seen: Sight) -> bool:
    """The rest of the item in a YAML list would stay."""
    return seen.new.strip() == "-"


def _removes_one_argument(seen: Sight) -> bool:
    tokens = seen.code.tokens_between(seen.start, seen.end)
    return bool(tokens) and not seen.in_prose and is_positional(seen.code, tokens)


def _cuts_a_description(seen: Sight) -> bool:
    """The word only says which line or check is meant."""
    loose = not seen.has("cue.named_quoted") and seen.has("cue.sentence_words") > 3
    return loose or seen.intent.thing in ("line", "check")


def _cuts_a_label(seen: Sight) -> bool:
    """What follows it on the line would describe nothing."""
    head, tail = seen.before.rpartition("\n")[2], seen.after.partition("\n")[0]
    leads = not re.search(r"\w", head.split('"')[-1][-4:])
    is_label = re.search(r"[@_]|^\s*-\w", seen.old) and leads and seen.in_prose and tail.strip()
    return bool(is_label) or head.endswith("param ")


def _cuts_into_a_path(seen: Sight) -> bool:
    attached = re.search(r"[/|.]\Z", seen.before) or re.match(r"[/|]|;\n", seen.after)
    return bool(attached and re.fullmatch(r"\s*\W?\w.*\w\s*", seen.old, re.S))


def _only_cites(seen: Sight) -> bool:
    """The offer stands there already, as a part of something longer."""
    start, end = seen.code.commented_offsets
    there = seen.intent.offered in seen.code.text[start:end] and not seen.intent.is_instruction
    return there and len(seen.old) > len(seen.new) + 2


def _pushes_words_in(seen: Sight) -> bool:
    """The old words that the offer was meant to replace would stay in front of it."""
    added = seen.new.strip()
    doubled = added and not seen.old and seen.after.lstrip().startswith(added + " ")
    unread = not (seen.old or seen.has("has_grammar") or seen.in_prose)
    splits = unread and seen.has("edit.after_word") and added[:1].isalpha()
    starts_anew = seen.in_prose and seen.has("edit.capital_inside") and added.istitle()
    return bool(doubled or splits or starts_anew)


def _pastes_two_calls(seen: Sight) -> bool:
    return bool(NAME.fullmatch(seen.old) and seen.after.startswith("(") and ") " in seen.new)


def _leaves_a_stump(seen: Sight) -> bool:
    """An operator where a method's name stood, or a prefix with no word to it."""
    operator = seen.before.endswith(".") and not seen.in_prose and re.match(r"[=!<>]", seen.new)
    return bool(operator or (re.search(r"\w-$", seen.new) and seen.after.startswith(" ")))


def _reads_a_member_as_an_arrow(seen: Sight) -> bool:
    return (
        bool(seen.has("cue.tight_arrow")) and "->" in seen.code.lines[seen.code.line_at(seen.start)]
    )


def _takes_a_style_for_a_name(seen: Sight) -> bool:
    return subwords(seen.new)[-2:] in (("camel", "case"), ("snake", "case"), ("pascal", "case"))


def _renames_what_is_not_cited(seen: Sight) -> bool:
    """The comment quotes an old name too, and that is another one."""
    unlike = seen.has("edit.likeness") < _UNLIKE and seen.has("comment.snippets") > 1
    return seen.found_own_place and unlike and seen.intent.action is not Action.RENAME


def _spells_out_a_sign(seen: Sight) -> bool:
    return seen.new.strip().isalpha() and not seen.has("cue.quoting")


def _flags_no_command(seen: Sight) -> bool:
    return not re.search(r"\w", seen.code.lines[seen.code.line_at(seen.start)])


_CUTS = (_cuts_a_description, _cuts_a_label, _cuts_into_a_path)
_MISFITS: dict[str, tuple[Callable[[Sight], bool], ...]] = {
    "word": (
        _recases_a_name,
        _capital_in_mid_sentence,
        _negates_twice,
        _splits_a_compound,
        _is_another_kind_of_word,
    ),
    "spelling": (_guesses_a_spelling,),
    "wording": (_only_cites, _pushes_words_in),
    "code": (_pushes_words_in,),
    "rename": (
        _guesses_a_spelling,
        _guesses_a_style,
        _takes_a_style_for_a_name,
        _renames_the_wrong_thing,
        _renames_what_is_not_cited,
    ),
    "replace": (_pastes_two_calls, _leaves_a_stump, _reads_a_member_as_an_arrow),
    "flag": (_flags_no_command,),
    "number": (lambda seen: seen.after.startswith(".x"),),
    "remove": (_removes_more_than_is_named, _removes_only_a_title, _removes_one_argument),
    "trim.text": _CUTS,
    "trim.tokens": _CUTS,
    "unwrap": (lambda seen: seen.intent.thing != "check",),
    "restyle": (lambda seen: seen.in_prose and seen.new.count("_") > seen.old.count("_"),),
    "sign": (_spells_out_a_sign, lambda seen: seen.in_prose and seen.new.strip() in (",", ":")),
    "new_lines": (lambda seen: seen.new.strip().lower() in FUNCTION_WORDS,),
}


def misfit(code: Code, option: Option) -> str:
    """In words for the user, or empty."""
    seen = Sight.of(code, option)
    if any(holds(seen) for holds in _MISFITS.get(option.edit.operator, ())):
        return "it is unclear whether the comment means this text"
    line = code.lines[code.line_at(seen.start)]
    in_grid = code.language.name == "rst" and line.startswith("|") and line.endswith("|")
    if in_grid and "\n" not in seen.old and len(seen.old) != len(seen.new):
        return "the table's columns would no longer line up"
    old, new = (seen.before + text + seen.after for text in (seen.old, seen.new))
    if seen.in_prose and len(_BAD_GRAMMAR.findall(new)) > len(_BAD_GRAMMAR.findall(old)):
        return "the new words would not fit their sentence"
    return ""
