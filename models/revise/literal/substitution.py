"""Putting one piece of text in place of another, where the comment names both."""

import re
from collections.abc import Iterator

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.layout import continued, reindented
from models.revise.literal.remark import Quoting, Snippet
from models.revise.literal.rename import NameTakenError, has_declaration, is_declared, rename
from models.revise.literal.shapes import ACCESSORS
from models.revise.literal.words import KEYWORDS, SUBWORD, TOKEN, cased_like, is_name, vocabulary

_INTERFACES = ("List", "Map", "Set", "Collection", "Queue", "IList", "IDictionary")
_TAKE_A_SIZE = vocabulary("snprintf vsnprintf strncpy strlcpy strncat strlcat strncmp strnlen")
_TAKE_NONE = vocabulary("sprintf vsprintf strcpy strcat strcmp strlen")
_EMPTY_CALL = re.compile(r"\((?:\.\.\.|…)?\)$")


def locate(code: Code, snippet: Snippet, lines: range) -> list[range]:
    """Where the snippet stands on these lines. `f()` also finds the name in `f(x)`."""
    forms = [snippet.text, _EMPTY_CALL.sub("", snippet.text), snippet.text.rstrip(";.,")]
    forms = [f"${snippet.text}", *forms] if code.language == "php" else forms
    for form in dict.fromkeys(forms):
        if found := list(code.find(TOKEN.findall(form), lines)):
            return found
    return []


def name_substitutions(
    code: Code, sites: list[int], new: str, *, renaming: bool | None
) -> Iterator[Edit]:
    """One name for another, likeliest first. `renaming` is None if the comment does not say.

    Raises `NameTakenError` when only a rename would do, and it is not safe.
    """
    in_code = [index for index in sites if not code.zones[index]]
    old = code.tokens[sites[0]]
    new = f"${new}" if old.startswith("$") and not new.startswith("$") else new
    if new in _TAKE_A_SIZE and old in _TAKE_NONE:
        return
    if new in _INTERFACES:
        in_code = [index for index in in_code if code.token(index - 1) != "new"] or in_code
    if (
        not in_code
        or (old in KEYWORDS - {"type", "val"} and not renaming)
        or (new in KEYWORDS - {"type", "val"} and not renaming)
    ):
        yield from _in_place(code, [range(i, i + 1) for i in in_code or sites], new)
        return
    declaration = next((index for index in in_code if is_declared(code, index)), None)
    plain = [index for index in in_code if code.token(index - 1) not in ACCESSORS]
    site = (plain or in_code)[0] if declaration is None else declaration
    if declaration is not None or renaming:
        yield edit("rename", rename(code, site, new), declared=declaration is not None)
        return
    in_place = list(_in_place(code, [range(i, i + 1) for i in in_code], new))
    renamed = []
    if not re.search(rf"(?<!\w){re.escape(new)}(?!\w)", code.text):
        try:
            renamed = [edit("rename", rename(code, site, new), declared=False)]
        except NameTakenError:
            renamed = []
    # A variable that the file declares cannot give way to one that it has never heard of.
    is_call = code.token(site + 1) == "("
    undefined = renamed and has_declaration(code, site) and (renaming is None or not is_call)
    yield from renamed + in_place if undefined else in_place + renamed


def _in_place(code: Code, spans: list[range], new: str) -> Iterator[Edit]:
    def splice(span: range) -> Splice:
        line = code.line_of(span.start)
        if not new:
            return code.remove(span)
        return code.replace(_with_repeated_words(code, span, new), continued(code, new, line))

    yield edit("substitute", map(splice, spans), sites=len(spans), all_sites=1)
    for span in spans[:3] if len(spans) > 1 else ():
        yield edit("substitute", splice(span), sites=len(spans), all_sites=0)


def _with_repeated_words(code: Code, span: range, new: str) -> range:
    """The new text may open with words that already stand before the span."""
    tokens = TOKEN.findall(new)
    for count in range(min(len(tokens) - 1, span.start, 4), 0, -1):
        if code.tokens[span.start - count : span.start] == tokens[:count] and is_name(tokens[0]):
            return range(span.start - count, span.stop)
    return span


def substitutions(
    code: Code, old: Snippet, new: Snippet, lines: range, *, renaming: bool | None
) -> Iterator[Edit]:
    """The ways to put `new` for `old` on these lines, likeliest first."""
    spans = locate(code, old, lines)
    if not spans or _is_another_word(code, spans[0], old, new, lines):
        yield from _within_words(code, old, new, lines)
        return
    found, text = code.text_of(spans[0]), new.text
    if (_EMPTY_CALL.search(old.text) and not found.endswith(")")) or (
        code.token(spans[0].stop) == "(" and not found.endswith(")")
    ):
        text = _EMPTY_CALL.sub("", text)
    elif old.text[-1] in ";.," and found[-1] != old.text[-1]:
        text = text.removesuffix(old.text[-1])
    if is_name(found) and text.endswith(")"):
        # A whole call takes the place of the whole call.
        spans = [range(s.start, _call_end(code, s.stop)) for s in spans]
        found = code.text_of(spans[0])
    if old.quote and not found.endswith(".") and re.search(r"\w\.$", text):
        text = text[:-1]  # The sentence's own full stop, inside the quotation marks.
    if new.quote and not old.quote and _is_string(code, spans[0]):
        text = found[0] + text + found[0]
    if is_name(found) and is_name(text):
        sites = [span.start for span in spans]
        if old.quote and all(code.zones[index] != Zone.CODE for index in sites[:1]):
            yield from _in_place(code, spans, text)
        else:
            yield from name_substitutions(code, sites, text, renaming=renaming)
    elif "\n" in text and spans[0] == code.tokens_on(_lines_of(code, spans[0])):
        whole = _lines_of(code, spans[0])
        yield edit("substitute", code.replace_lines(whole, reindented(code, text, whole.start)))
    elif not renaming or not is_name(found) or code.zones[spans[0].start]:
        in_code = [span for span in spans if not code.zones[span.start]]
        fresh = [span for span in in_code or spans if not _already_reads(code, span, text)]
        if is_name(found) and "(" in text:
            fresh = [span for span in fresh if not is_declared(code, span.start)]
        if fresh:
            yield from _in_place(code, fresh, text)


def _is_another_word(code: Code, span: range, old: Snippet, new: Snippet, lines: range) -> bool:
    """Where only the letter case is to change, `Id` means the one in `ById`, and not `id`."""
    written = code.text[code.offsets[lines.start] : code.offsets[lines.stop]]
    recases = old.text.lower() == new.text.lower()
    return recases and code.text_of(span) != old.text and old.text in written


def _call_end(code: Code, index: int) -> int:
    return code.partner.get(index, index - 1) + 1 if code.token(index) == "(" else index


def _lines_of(code: Code, span: range) -> range:
    return range(code.line_of(span.start), code.line_of(span.stop - 1) + 1)


def _is_string(code: Code, span: range) -> bool:
    return code.zones[span.start] == Zone.STRING and code.tokens[span.start] in "\"'"


def _already_reads(code: Code, span: range, new: str) -> bool:
    """`size` to `size()` must leave an existing `size()` alone."""
    offset = new.find(code.text_of(span))
    start = code.starts[span.start] - offset
    return offset >= 0 and start >= 0 and code.text.startswith(new, start)


def _within_words(code: Code, old: Snippet, new: Snippet, lines: range) -> Iterator[Edit]:
    """`recieve` in `recieveData`, or a phrase in another letter case."""
    if not old.text.strip() or len(old.text) > 200:
        return
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    for flags in (0, re.I):
        pattern = re.compile(re.escape(old.text), flags)
        found = [m for m in pattern.finditer(code.text, start, end) if _on_word_edges(code, m)]
        if not found and old.quoting == Quoting.SED and not flags and len(old.text) > 2:
            found = list(pattern.finditer(code.text, start, end))
        if found:
            whole = code.tokens_between(0, found[0].start() + 1).stop - 1
            if _is_whole_name(code.tokens[whole], old.text, new.text):
                yield from name_substitutions(code, [whole], new.text, renaming=None)
                return
            recases = old.text.lower() == new.text.lower()
            found = (
                found if flags or recases else _with_other_cases(code, old.text, found, start, end)
            )
            splices = [
                Splice(
                    *m.span(),
                    cased_like(new.text, m[0])
                    if m[0] != old.text and new.text[:1].isalpha() and "(" not in new.text
                    else new.text,
                )
                for m in found
            ]
            yield from respelled(code, splices)
            return


def _is_whole_name(name: str, old: str, new: str) -> bool:
    """`get_items`, not `item`: the new text is all of the name, and the old only a part."""
    rest = name.replace(old, "", 1)
    return is_name(new) and len(rest) > 2 and rest != name and rest in new


def _with_other_cases(
    code: Code, old: str, found: list[re.Match[str]], start: int, end: int
) -> list[re.Match[str]]:
    others = re.compile(re.escape(old), re.I).finditer(code.text, start, end)
    return [m for m in others if _on_word_edges(code, m)] or found


def _on_word_edges(code: Code, found: re.Match[str]) -> bool:
    start, end = max(0, found.start() - 40), found.end() + 40
    words = [word.span() for word in SUBWORD.finditer(code.text, start, end)]
    return not any(first < edge < last for first, last in words for edge in found.span())


def respelled(code: Code, splices: list[Splice]) -> Iterator[Edit]:
    """Changes inside words. Where a word is a name that the file declares, its uses follow."""
    followed: dict[int, Splice] = {}
    for splice in splices:
        index = code.tokens_between(0, splice.start + 1).stop - 1
        start, end = code.starts[index], code.ends[index]
        new = code.text[start : splice.start] + splice.text + code.text[splice.end : end]
        named = splice.end <= end and is_name(new) and is_name(code.tokens[index])
        if named and not code.zones[index] and has_declaration(code, index):
            followed |= {each.start: each for each in rename(code, index, new)}
    rest = [
        splice
        for splice in splices
        if not any(each.start <= splice.start < each.end for each in followed.values())
    ]
    yield edit(
        "substitute", [*followed.values(), *rest], sites=len(splices), all_sites=1, partial=1
    )
    for splice in splices[:2] if len(splices) > 1 and not followed else ():
        yield edit("substitute", splice, sites=len(splices), all_sites=0, partial=1)
