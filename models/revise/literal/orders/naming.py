"""Orders to rename, to change a name's letter case or affix, and to mend a spelling."""

from collections.abc import Iterator
from dataclasses import replace

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, edit
from models.revise.literal.names import likeness, targets
from models.revise.literal.orders.order import (
    FUNCTION_WORDS,
    AlreadyDoneError,
    Order,
    first_sure,
    sure,
)
from models.revise.literal.remark import Snippet
from models.revise.literal.rename import is_declared, rename
from models.revise.literal.spelling import (
    correction,
    is_word,
    misspelt,
    repeated_words,
    respell,
    words_on,
)
from models.revise.literal.substitution import locate, name_substitutions, substitutions
from models.revise.literal.words import KEYWORDS, SUBWORD, is_name, restyle, subwords

_MAX_TOKENS = 400
_ALIKE = 0.5
_SIGNS = {"underscore": "_", "question mark": "?"}


def _meant(order: Order, new: str = "") -> list[int]:
    """The names that "this" may mean: a function's own comes before its parameters."""
    code, thing = order.code, order.directive.thing
    if order.directive.old:
        return [span.start for span in order.named_spans()[:1]]
    names = [
        i
        for i in code.code_on(code.commented)[:_MAX_TOKENS]
        if is_name(code.tokens[i]) and code.tokens[i] not in KEYWORDS and is_declared(code, i)
    ]
    routines = [i for i in names if code.token(i + 1) == "("]
    alike = [i for i in names if new and likeness(code.tokens[i], new) >= _ALIKE]
    if thing.startswith(("param", "arg", "var", "local")):
        names = [i for i in names if i not in routines]
    elif thing not in FUNCTION_WORDS and len(alike) == 1:
        names = alike
    elif routines and (thing in FUNCTION_WORDS or len(code.commented) == 1):
        names = routines
    return list({code.tokens[i]: i for i in reversed(names)}.values())[::-1]


def refuse_if_done(code: Code, old: Snippet, new: Snippet) -> None:
    """For a substitution that found nothing to replace."""
    if code.pointed and locate(code, new, code.commented) and not locate(code, old, code.context):
        raise AlreadyDoneError


def renamed(order: Order) -> Iterator[Edit]:
    code, old, new = order.code, order.directive.old, order.directive.new
    if new and old:
        for lines in (code.commented, code.nearby, code.context):
            if edits := list(substitutions(code, old, new, lines, renaming=True)):
                yield from first_sure(edits)
                return
        refuse_if_done(code, old, new)
    elif new and is_name(name := new.text.removesuffix("()")):
        names = _meant(order, name)
        if len(names) == 1:
            clear = code.pointed and not locate(code, new, code.commented)
            yield sure(edit("rename", rename(code, names[0], name), declared=1), clear)


def restyled(order: Order) -> Iterator[Edit]:
    code, said = order.code, order.directive.where
    style = next((name for name in ("camel", "pascal", "snake") if name in said), "upper")
    style = "upper" if "upper" in said or "scream" in said else style
    changes = [
        (index, new)
        for index in _meant(order)
        if is_name(old := code.tokens[index]) and (new := restyle(old, style)) not in (old, "")
    ]
    if len(changes) == 1:
        yield sure(edit("restyle", rename(code, *changes[0])), code.pointed or order.directive.old)


def affixed(order: Order) -> Iterator[Edit]:
    code, said = order.code, order.directive.new
    affix = _SIGNS.get(said.text.lower(), said.text) if said else ""
    names = _meant(order)
    marks = affix in "?!" and code.language == "ruby"
    if len(names) != 1 or not (is_name(affix) or marks) or not code.pointed:
        return
    old = code.tokens[names[0]]
    if order.directive.where in ("suffix", "end"):
        done, new = code.text.endswith(affix, 0, code.ends[names[0]] + marks), _joined(old, affix)
    else:
        done, new = old.startswith(affix), _joined(affix, old)
    if not done and not old.startswith("$"):
        yield sure(edit("rename", rename(code, names[0], new), declared=1))


def _joined(first: str, second: str) -> str:
    """As the two words' own style has it."""
    if first.endswith("_") or not second[0].islower():
        return first + second
    camel = any(letter.isupper() for letter in first + second)
    return first + second[0].upper() + second[1:] if camel else f"{first}_{second}"


def hidden(order: Order) -> Iterator[Edit]:
    """In Go and Python, a name's spelling is what makes it private."""
    code = order.code
    names = _meant(order) if code.language in ("go", "python") else []
    if len(names) == 1 and is_name(old := code.tokens[names[0]]):
        new = f"_{old.removeprefix('_')}" if code.language == "python" else _unexported(old)
        if new != old:
            clear = code.pointed or order.directive.old
            yield sure(edit("rename", rename(code, names[0], new), declared=1), clear)


def _unexported(name: str) -> str:
    """`URLParser` becomes `urlParser`."""
    first = next(iter(SUBWORD.findall(name)), "") if name[0].isupper() else ""
    return first.lower() + name[len(first) :]


def respelled(order: Order) -> Iterator[Edit]:
    code, named = order.code, order.directive.old
    words = words_on(code, code.commented)
    if named is None:
        mistakes, repeats = misspelt(code, words), repeated_words(code)
        if len(repeats) == 1 and not mistakes:
            yield sure(edit("spelling", repeats))
        elif len(mistakes) == 1:
            yield from _corrected(code, mistakes, code.pointed)
        return
    given = [word for word in subwords(named.text) if word != "and"]
    unknown = [word for word in given if not is_word(word)]
    mistakes = {word: right for word in unknown if (right := correction(code, word))}
    if mistakes and all(word in words for word in given):
        yield from _corrected(code, mistakes, certain=True)
    elif mistakes and code.pointed and all(right in words for right in mistakes.values()):
        raise AlreadyDoneError
    elif not locate(code, named, code.commented):
        yield from _rightly_spelt(order, named.text)


def _corrected(code: Code, mistakes: dict[str, str], certain: object) -> Iterator[Edit]:
    words = words_on(code, code.commented)
    first, *others = (list(respell(code, words[wrong], right)) for wrong, right in mistakes.items())
    rest = [splice for edits in others for splice in edits[0].splices]
    for each in first_sure(first, certain):
        yield replace(edit("spelling", [*each.splices, *rest]), evidence=each.evidence)


def _rightly_spelt(order: Order, right: str) -> Iterator[Edit]:
    """The comment gives the word as it should be: a whole token, or else a part of a name."""
    code = order.code
    for _, sites, facts in targets(code, order.remark, right, 1):
        if facts["similarity"] >= _ALIKE:
            yield from first_sure(name_substitutions(code, sites, right, renaming=None))
            return
    mistakes = misspelt(code, words_on(code, code.commented))
    if meant := {wrong: word for wrong, word in mistakes.items() if word == right.lower()}:
        yield from _corrected(code, meant, certain=True)
