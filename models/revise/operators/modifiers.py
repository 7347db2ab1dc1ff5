"""Add and drop modifiers, each in its language's customary place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from models.revise.code.declarations import Declaration, declarations_at, is_reassigned
from models.revise.code.names import is_coined, is_known, is_whole_file
from models.revise.code.scopes import word_starts
from models.revise.code.source import Code
from models.revise.code.splices import Splice, overlap
from models.revise.code.units import pointed_heads
from models.revise.comment.intents import Action, Intent
from models.revise.languages.schema import Modifier, Sort
from models.revise.operators.edit import Edit

_SORTS: dict[str, tuple[Sort, ...]] = {
    "parameter": ("parameter",),
    "argument": ("parameter",),
    "method": ("method", "function"),
    "function": ("method", "function", "constructor"),
    "constructor": ("constructor",),
    "field": ("field",),
    "variable": ("local", "field", "global"),
    "constant": ("field", "global", "local"),
    "class": ("type",),
}
_MEMBERS: dict[Sort, Sort] = {"global": "field", "function": "method"}
_WORD = re.compile(r"(\w+(?:\((?:crate|super)\))?)\s+")
_MAX_SITES = 12


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    known = code.language.modifiers.words
    words = [*dict.fromkeys(intent.offered.split())]
    if not words or not code.commented or any(word not in known for word in words):
        return
    if intent.action is Action.ADD_MODIFIER:
        yield from _added(intent, code, words)
    elif intent.action is Action.DROP_MODIFIER:
        yield from _dropped(intent, code, words)


def _spelled(code: Code, word: str) -> str:
    written = code.language.modifiers.words[word].written
    return word if written is None else written


def _named(intent: Intent, code: Code) -> list[str]:
    """The declaration's name, unless the comment only describes it."""
    words = re.findall(r"\w+", intent.named.partition("(")[0])[-1:]
    return [word for word in words if is_coined(word) or is_known(code, word)]


def _added(intent: Intent, code: Code, words: list[str]) -> Iterator[Edit]:
    rules = [code.language.modifiers.words[word] for word in words]
    sorts = [sort for sort in rules[0].on if all(sort in rule.on for rule in rules)]
    sorts = [sort for sort in sorts if sort in _SORTS.get(intent.thing, sorts)]
    named = _named(intent, code)
    if intent.named.isalpha() and not (named or intent.thing):
        return  # It is about something that we cannot find.
    for distance, lines in enumerate(pointed_heads(code)):
        found = [_as_member(code, d, sorts) for d in declarations_at(code, lines)]
        fitting = [d for d in found if d.sort in sorts and named in ([], [d.name])]
        if not fitting:
            continue
        if (
            (indirect := [d for d in fitting if _is_indirect(code, d)])
            and not named
            and "reference" not in words
        ):
            # Of a signature's parameters, it is pointers and references that reviewers mean.
            fitting = [d for d in fitting if d.sort != "parameter" or d in indirect]
        wanting = {d: s for d in fitting if (s := _with_all(code, d, words)) != []}
        for rank, sort in enumerate(s for s in sorts if any(d.sort == s for d in wanting)):
            group = [splices for d, splices in wanting.items() if d.sort == sort]
            possible = [splices for splices in group if splices]
            joined = [splice for splices in possible for splice in splices]
            if not joined or len(possible) > _MAX_SITES or overlap(joined):
                return
            evidence = {
                "named": float(bool(named)),
                "distance": distance,
                "sites": len(possible),
                "rivals": len(wanting) - len(possible),
                "rank": rank,
                "replaces": float(any(splice.end > splice.start for splice in joined)),
                "uses": min(5, sum(1 for _ in word_starts(code.skeleton, fitting[0].name)) - 1),
                f"on.{sort}": 1.0,
                **{f"modifier.{word}": 1.0 for word in words},
            }
            summary = f"makes it {' '.join(words)}"
            yield Edit(joined, "add-modifier", summary, evidence)
            if 1 < len(possible) <= 4:
                for splices in possible:
                    alone = {**evidence, "sites": 1, "rivals": len(wanting) - 1}
                    yield Edit(splices, "add-modifier", summary, alone)
        return


def _as_member(code: Code, declaration: Declaration, sorts: list[Sort]) -> Declaration:
    """What stands at the top of a fragment may have been cut from a class."""
    member = _MEMBERS.get(declaration.sort)
    if member is None or declaration.sort in sorts or is_whole_file(code):
        return declaration
    return replace(declaration, sort=member)


def _is_indirect(code: Code, declaration: Declaration) -> bool:
    front = code.skeleton[declaration.start : declaration.name_start]
    return declaration.sort == "parameter" and ("*" in front or "&" in front)


@dataclass(frozen=True)
class _Head:
    """The modifiers that open a declaration."""

    words: list[re.Match[str]]
    end: int

    @classmethod
    def of(cls, code: Code, declaration: Declaration) -> "_Head":
        rules, position, words = code.language.modifiers, declaration.start, []
        skips = re.compile(rf"(?:{rules.skips})\s*")
        while position < declaration.name_start:
            found = _WORD.match(code.skeleton, position)
            if skipped := skips.match(code.skeleton, position):
                position = skipped.end()
            elif found and found[1].partition("(")[0] in rules.order:
                words.append(found)
                position = found.end()
            else:
                break
        return cls(words, position)


def _with_all(code: Code, declaration: Declaration, words: list[str]) -> list[Splice] | None:
    """Empty where it has them already, and None where it cannot take them."""
    order = code.language.modifiers.order
    splices: list[Splice] = []
    for word in sorted(words, key=lambda w: order.index(w) if w in order else len(order)):
        for each in (declaration, *declaration.twins):
            if (more := _with(code, each, word)) is None:
                return None
            splices += more
    return splices


def _with(code: Code, declaration: Declaration, word: str) -> list[Splice] | None:
    rule, spelled = code.language.modifiers.words[word], _spelled(code, word)
    head, order = _Head.of(code, declaration), code.language.modifiers.order
    behind = declaration.sort == "method" and rule.on_methods == "after parameters"
    front = code.skeleton[declaration.start : declaration.name_start]
    if spelled and not behind and re.search(rf"(?<!\w){re.escape(spelled)}(?!\w)", front):
        return []
    if spelled == "&" and "&" in front:
        return []
    if re.search(rule.unless, code.skeleton[declaration.start : declaration.end]):
        return None
    if rule.constant and is_reassigned(code, declaration):
        return None
    if behind:
        return _after_parameters(code, declaration, spelled)
    if rule.place != "front":
        return _placed_apart(code, declaration, rule, spelled)
    rivals = [found for found in head.words if found[1].partition("(")[0] in rule.replaces]
    if rivals:
        splices = [Splice(*found.span()) for found in rivals[1:]]
        return [Splice(*rivals[0].span(), f"{spelled} " if spelled else ""), *splices]
    if not spelled:
        return []
    opening = code.skeleton[code.offsets[code.line_at(declaration.start)] : declaration.start]
    if rule.replaces & set(opening.split()[-1:]):
        return None
    if rule.dropped:
        # It is one of two keywords, and the declaration has neither.
        return None
    rank = order.index(spelled) if spelled in order else len(order)
    later = (m.start() for m in head.words if order.index(m[1].partition("(")[0]) > rank)
    position = next(later, head.words[-1].end() if head.words else head.end)
    return [Splice(position, position, f"{spelled} ")]


def _placed_apart(code: Code, declaration: Declaration, rule: Modifier, text: str) -> list[Splice]:
    if rule.place == "own line":
        line = code.line_at(_Head.of(code, declaration).end)
        return [code.insert_lines(line, [code.indent(line) + text])]
    start = declaration.name_start
    if text.isalpha():
        return [Splice(start, start, f"{text} ")]
    # `T& name` or `T &name`, as the file has it.
    by_type = len(re.findall(r"\w& \w", code.text)) >= len(re.findall(r"\w &\w", code.text))
    position = len(code.text[:start].rstrip()) if by_type else start
    return [Splice(position, position, text)]


def _after_parameters(code: Code, declaration: Declaration, word: str) -> list[Splice] | None:
    if declaration.parameters_end is None:
        return None
    order, position = code.language.modifiers.order, declaration.parameters_end
    present = list(
        re.compile(r"(?:\s+(?:const|noexcept|override|final)\b)*").finditer(
            code.text, position, position + 60
        )
    )
    for found in re.compile(r"\w+").finditer(code.text, *present[0].span()):
        if found[0] == word:
            return []
        if (word != "const" and order.index(found[0]) < order.index(word)) or found[0] == "const":
            position = found.end()
    return [Splice(position, position, f" {word}")]


def _dropped(intent: Intent, code: Code, words: list[str]) -> Iterator[Edit]:
    named = _named(intent, code)
    for distance, lines in enumerate(pointed_heads(code)):
        start, end = code.offsets[lines.start], code.offsets[lines.stop]
        sorts = _SORTS.get(intent.thing)
        if named or sorts:
            meant = [
                (each.start, each.name_start)
                for each in declarations_at(code, lines)
                if named == [each.name] or (not named and sorts and each.sort in sorts)
            ]
        else:
            meant = [(start, end)]
        sites = [[s for span in meant for s in _without(code, word, *span)] for word in words]
        splices = [splice for each in sites for splice in each]
        if not all(sites) or len(splices) > _MAX_SITES:
            continue
        evidence = {
            "named": float(bool(named)),
            "distance": distance,
            "sites": len(sites[0]),
            **{f"modifier.{word}": 1.0 for word in words},
        }
        summary = f"drops {' '.join(words)}"
        yield Edit(splices, "drop-modifier", summary, evidence)
        for splice in splices if len(words) == 1 and 1 < len(splices) <= 4 else ():
            alone = {**evidence, "sites": 1, "rivals": len(splices) - 1}
            yield Edit([splice], "drop-modifier", summary, alone)
        return


def _without(code: Code, word: str, start: int, end: int) -> Iterator[Splice]:
    rule, spelled = code.language.modifiers.words[word], _spelled(code, word)
    if not spelled:
        return
    whole = rf"(?<![\w.]){re.escape(spelled)}\b(?:\((?:crate|super)\))?(?![:(])"
    pattern = whole if spelled[-1].isalpha() else r"(?<=[\w>])&(?= \w)|(?<=[\w>] )&(?=\w)"
    for found in re.compile(pattern).finditer(code.skeleton, start, end + 1):
        line = code.line_at(found.start())
        if rule.dropped or not spelled[-1].isalpha():
            yield Splice(*found.span(), rule.dropped)
        elif code.lines[line].strip() == found[0]:
            yield code.replace_lines(range(line, line + 1))
        elif code.text[found.end()] == " ":
            yield Splice(found.start(), found.end() + 1)
        else:
            yield Splice(found.start() - (code.text[found.start() - 1] == " "), found.end())
