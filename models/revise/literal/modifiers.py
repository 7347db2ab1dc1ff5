"""Adding, dropping and exchanging modifiers, each in its language's customary place."""

import re
from collections.abc import Iterator, Sequence

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.remark import Remark
from models.revise.literal.shapes import arguments, declares, parent_line
from models.revise.literal.words import CONTROL, MODIFIERS, VISIBILITIES, is_name, vocabulary

PACKAGE_PRIVATE = "package-private"
_ORDER = [
    "export",
    "pub",
    "public",
    "protected",
    "private",
    "internal",
    "fileprivate",
    "extern",
    "abstract",
    "static",
    "virtual",
    "sealed",
    "override",
    "inline",
    "explicit",
    "constexpr",
    "readonly",
    "final",
    "const",
    "transient",
    "volatile",
    "synchronized",
    "lateinit",
    "async",
    "unsafe",
    "unsigned",
]
_BY_LANGUAGE = {
    "java": vocabulary(
        "public protected private abstract static final transient volatile synchronized"
    ),
    "c": vocabulary("static const volatile inline extern unsigned"),
    "cpp": vocabulary(
        "static const volatile inline extern unsigned constexpr virtual explicit override final "
        "noexcept"
    ),
    "csharp": vocabulary(
        "public protected private internal abstract static virtual sealed override readonly const "
        "volatile async unsafe extern"
    ),
    "go": vocabulary("const"),
    "javascript": vocabulary("const static async export"),
    "typescript": vocabulary(
        "const static async export public protected private readonly abstract override"
    ),
    "php": vocabulary("public protected private abstract static final readonly"),
    "python": vocabulary("async"),
    "ruby": frozenset(),
    "rust": vocabulary("pub private public mut const async unsafe static"),
}
_BY_LANGUAGE["tsx"] = _BY_LANGUAGE["typescript"]
_VARIABLE_KEYWORDS = vocabulary("var let val const")
_FOR_DATA = vocabulary("volatile transient readonly mut")
_FOR_ROUTINES = vocabulary("synchronized explicit noexcept")
_HEADS = vocabulary(
    "class struct enum interface fn func fun def function type trait mod constructor"
)


def modifiers_in(code: Code) -> frozenset[str]:
    if code.language:
        return (
            _BY_LANGUAGE[code.language] | vocabulary("const")
            if code.extension == "h"
            else _BY_LANGUAGE[code.language]
        )
    return MODIFIERS if code.comment_marker == "//" else frozenset()


def declaration_start(code: Code, line: int) -> int | None:
    """The first token of the declaration on this line, past its annotations."""
    tokens = code.code_on(line)
    if not tokens:
        return None
    index = tokens[0]
    while code.token(index) == "@" and index in tokens:
        index += 2
        index = (
            code.partner[index] + 1 if code.token(index) == "(" and index in code.partner else index
        )
    if code.token(index) in ("for", "try", "catch") and code.token(index + 1) == "(":
        index += 2
    head = [i for i in tokens if i >= index]
    head = head[: next((n for n, i in enumerate(head) if code.tokens[i] in ("(", "=")), len(head))]
    if (
        not head
        or code.tokens[index] in CONTROL | {"import", "package", "using"}
        or not is_name(code.tokens[index])
    ):
        return None
    keyword = code.tokens[index] in MODIFIERS | _VARIABLE_KEYWORDS | _HEADS
    scripted = code.language in ("javascript", "typescript", "tsx") and re.match(
        r"\s*\w+(?:\(.{0,200}\{$|\??: .{1,200};$)", code.lines[line].rstrip()
    )
    constructor = (
        code.tokens[index][0].isupper()
        and len(head) == 1
        and (code.lines[line].rstrip().endswith("{") or code.language == "cpp")
    )
    pointer = (
        len(head) > 2 and code.tokens[head[-2]] in ("*", "&") and is_name(code.tokens[head[-1]])
    )
    short = code.token(index + 1) == ":=" or (
        code.language == "rust" and code.token(index + 1) == ":"
    )
    return (
        index
        if keyword
        or scripted
        or constructor
        or pointer
        or short
        or any(declares(code, i) for i in head)
        else None
    )


def parameter_starts(code: Code, start: int) -> list[int]:
    opener = _parameter_list(code, start)
    return (
        [] if opener is None else [item.start for item in arguments(code, opener) if len(item) > 1]
    )


def _parameter_list(code: Code, start: int) -> int | None:
    for index in range(start, code.tokens_on(code.line_of(start)).stop):
        if code.tokens[index] in ("=", ";", ":=", ",", ")", "{"):
            break
        if code.tokens[index] == "(" and code.token(index - 1) != "pub":
            return index
    return None


def _present(code: Code, start: int) -> list[int]:
    index = start
    while code.token(index) in MODIFIERS or (
        code.token(index) == "default" and is_name(code.token(index + 1))
    ):
        index += 1
    return list(range(start, index))


def _after_parameters(code: Code, start: int, word: str) -> list[Splice] | None:
    """C++ puts some of a method's modifiers behind it. None where this is no such case."""
    opener = _parameter_list(code, start)
    trailing = word in ("const", "override", "final", "noexcept") and (
        code.language == "cpp" or code.extension == "h"
    )
    if not trailing or opener not in code.partner or opener is None:
        return None
    closer = code.partner[opener]
    while code.token(closer + 1) in ("const", "noexcept") and word != "const":
        closer += 1
    already = word in code.tokens[code.partner[opener] + 1 : closer + 2]
    return [] if already else [code.after(closer, f" {word}")]


def add_modifier(code: Code, start: int, word: str) -> list[Splice]:
    """Nothing if the declaration has it already."""
    present = _present(code, start)
    words = [code.tokens[index] for index in present]
    kind = start + len(present)
    visibility = [index for index in present if code.tokens[index] in VISIBILITIES]
    if word == PACKAGE_PRIVATE or (code.language == "rust" and word == "private"):
        return [_without(code, index) for index in visibility[:1]]
    word = "pub" if code.language == "rust" and word == "public" else word
    if (behind := _after_parameters(code, start, word)) is not None:
        return behind
    is_routine = _parameter_list(code, start) is not None
    if word in words or word in (_FOR_DATA if is_routine else _FOR_ROUTINES):
        return []
    if word.partition("(")[0] in VISIBILITIES and visibility:
        return [code.replace(range(visibility[0], visibility[-1] + 1), word)]
    if word == "mut":
        return (
            [code.after(kind, " mut")]
            if code.token(kind) == "let" and code.token(kind + 1) != "mut"
            else []
        )
    if word == "const" and code.token(kind) in ("var", "let") and code.language != "csharp":
        return [] if code.language == "rust" else [code.replace(kind, word)]
    if word == "const" and code.token(kind + 1) == ":=":
        return [code.before(kind, "const "), code.replace(kind + 1, "=")]
    if code.language == "go" or (word == "const" and code.token(kind) in _HEADS - {"fn", "struct"}):
        return []
    if (
        code.language == "csharp"
        and word == "const"
        and (gone := [i for i in present if code.tokens[i] in ("static", "readonly")])
    ):
        return [code.replace(range(gone[0], gone[-1] + 1), word)]
    if word == "constexpr" and "const" in words:
        return [code.replace(present[words.index("const")], word)]
    if word == "async" and code.token(kind) in _VARIABLE_KEYWORDS | {
        code.token(kind) if "const" in words and code.language != "rust" else ""
    }:
        equals = next((i for i in code.code_on(code.line_of(start)) if code.tokens[i] == "="), None)
        return (
            []
            if equals is None or code.token(equals + 1) == word
            else [code.after(equals, " async")]
        )
    rank = _ORDER.index(word) if word in _ORDER else 0
    later = (i for i in present if code.tokens[i] in _ORDER and _ORDER.index(code.tokens[i]) > rank)
    return [code.before(next(later, kind), f"{word} ")]


def add_modifiers(code: Code, start: int, words: Sequence[str]) -> list[Splice]:
    ordered = sorted(words, key=lambda word: _ORDER.index(word) if word in _ORDER else 0)
    merged: dict[tuple[int, int], str] = {}
    for splice in (s for word in ordered for s in add_modifier(code, start, word)):
        merged[splice[:2]] = merged.get(splice[:2], "") + splice.text
    return [Splice(*place, text) for place, text in merged.items()]


def _without(code: Code, index: int) -> Splice:
    scoped = code.tokens[index] == "pub" and code.token(index + 1) == "("
    return code.remove(
        range(index, code.partner.get(index + 1, index) + 1 if scoped else index + 1)
    )


def drop_modifier(code: Code, index: int) -> Splice:
    if code.tokens[index] == "const" and code.language in ("javascript", "typescript", "tsx"):
        return code.replace(index, "let")
    return _without(code, index)


def _wished(code: Code, remark: Remark) -> list[str]:
    words = [
        word
        for word in sorted(modifiers_in(code))
        if word in remark.plain and remark.says(rf"\b{word}\b")
    ]
    if code.language == "java" and remark.says(r"package|default (?:vis|acc)|visib|access"):
        words.append(PACKAGE_PRIVATE)
    if "synchronized" in modifiers_in(code) and remark.says(r"\bsync|thread|concurren"):
        words.append("synchronized")
    return list(dict.fromkeys(words))


def modifier_edits(code: Code, remark: Remark) -> Iterator[Edit]:
    wished = _wished(code, remark)
    lines = list(code.commented)
    if code.pointed:
        lines += [lines[-1] + 1] * (lines[-1] + 1 in code.context)
        outer: int | None = lines[0]
        while outer is not None and (outer := parent_line(code, outer)) is not None:
            lines.append(outer)
    starts = [start for n in lines if (start := declaration_start(code, n)) is not None][:10]
    for word in wished:
        found = [splices for start in starts if (splices := add_modifier(code, start, word))]
        for splices in found[:5]:
            yield edit(
                "modifier", splices, cue=1, sites=len(found), all_sites=len(found) == 1, shape=0
            )
        if len(found) > 1:
            yield edit(
                "modifier",
                [s for each in found for s in each],
                cue=1,
                sites=len(found),
                all_sites=1,
                shape=0,
            )
        for start in starts[:3] if word in ("final", "const") else ():
            each = [
                code.before(i, f"{word} ")
                for i in parameter_starts(code, start)
                if code.tokens[i] != word
            ]
            for splices in [each, *([one] for one in each[:3])] if each else ():
                yield edit(
                    "modifier", splices, cue=1, sites=len(each), all_sites=splices == each, shape=1
                )
    for start in starts[:3] if len(wished) > 1 else ():
        yield edit(
            "modifier",
            add_modifiers(code, start, wished),
            cue=len(wished),
            sites=len(starts),
            shape=2,
        )
    for word in sorted(MODIFIERS):
        sites = [
            i
            for i in code.positions.get(word, ())
            if i in code.tokens_on(code.commented) and not code.zones[i]
        ]
        cue = word in wished
        for index in sites[:4] if cue or code.pointed else ():
            yield edit(
                "modifier",
                drop_modifier(code, index),
                cue=cue,
                sites=len(sites),
                all_sites=len(sites) == 1,
                shape=3,
            )
        if cue and len(sites) > 1:
            yield edit(
                "modifier",
                [drop_modifier(code, i) for i in sites],
                cue=1,
                sites=len(sites),
                all_sites=1,
                shape=3,
            )
    for start in starts[:1] if code.pointed and "private" in modifiers_in(code) else ():
        if _parameter_list(code, start) is not None and start in code.tokens_on(code.commented):
            for word in ("private", "protected", "public"):
                yield edit("modifier", add_modifier(code, start, word), cue=word in wished, shape=4)
    for start in starts if remark.says(r"order|jls|swap") else ():
        present = _present(code, start)
        if len(present) > 1 and all(code.tokens[i] in _ORDER for i in present):
            ordered = " ".join(sorted((code.tokens[i] for i in present), key=_ORDER.index))
            yield edit(
                "modifier",
                code.replace(range(present[0], present[-1] + 1), ordered),
                cue=1,
                shape=5,
            )
