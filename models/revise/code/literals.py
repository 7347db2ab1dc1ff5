"""Strings and addresses: what may be written into them, and what they hold."""

import re
from collections.abc import Iterator

from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Region, Zone
from models.revise.languages.schema import Quote

ADDRESS = re.compile(
    r"""(?:\b[a-z][a-z+]{1,9}://|\bwww\.|\bmailto:)[^\s<>"'`)\]]++"""
    r"""|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)++"""
    r"""|(?<=\]\()[^\s)]++"""
    r"""|(?<![\w.-])(?:[\w-]{1,63}+\.){1,5}(?:com|org|net|io|dev)/[^\s<>"'`)\]]*+"""
)
_LONGEST_ADDRESS = 2000
_NOT_PLAIN = re.compile(r"[\\$`!]|#\{")


def in_address(code: Code, offset: int) -> bool:
    """Whether the character is part of a URL, a link's target or an e-mail address."""
    line = code.line_at(offset)
    start = max(code.offsets[line], offset - _LONGEST_ADDRESS)
    end = min(code.offsets[line + 1], offset + _LONGEST_ADDRESS)
    return any(m.start() <= offset < m.end() for m in ADDRESS.finditer(code.text, start, end))


def quote_of(code: Code, region: Region) -> Quote | None:
    """How this string or docstring is quoted. None for a comment or a here-document."""
    quotes = code.language.quotes if region.zone in (Zone.STRING, Zone.COMMENT) else ()
    return next((quote for quote in quotes if code.text.startswith(quote.open, region.start)), None)


def holes_in(code: Code, region: Region) -> Iterator[tuple[int, int]]:
    """Where this string holds code."""
    quote = quote_of(code, region)
    if quote and quote.holes:
        for found in re.compile(quote.holes).finditer(code.text, region.start, region.end):
            yield found.span(1)


def written_into(code: Code, splice: Splice) -> list[Splice] | None:
    """The splice, escaped for the string that it lands in, or with that string's quotes changed.

    A splice outside a string comes back as it is. None where the string cannot hold the text.
    """
    region = code.region_at(splice.start)
    quote = quote_of(code, region)
    if quote is None:
        ends_comment = any(
            code.text.startswith(opener, region.start) and closer in splice.text
            for opener, closer in code.language.block_comments
        )
        inside = region.zone == Zone.COMMENT and region.start < splice.start <= splice.end
        return None if ends_comment and inside and splice.end < region.end else [splice]
    start, end = region.start + len(quote.open), region.end - len(quote.closer)
    if splice.start < start or splice.end > end:
        return [splice]
    if "\n" in splice.text and not quote.multiline:
        return None
    closer = re.escape(quote.closer)
    escaped = {"backslash": r"\\.", "double": closer * 2, "none": "(?!)"}[quote.escape]
    loose = re.compile(f"{escaped}|({closer})")
    if not any(found[1] for found in loose.finditer(splice.text)):
        return [splice]
    content = code.text[start : splice.start] + splice.text + code.text[splice.end : end]
    plain = not _NOT_PLAIN.search(content) and quote.closer not in code.text[start:end]
    if quote.twin and plain and quote.twin not in content:
        return [
            Splice(region.start, start, quote.twin),
            splice,
            Splice(end, region.end, quote.twin),
        ]
    raw = re.search(r"\b(?i:r[bf]?|[bf]r)$", code.text[max(0, region.start - 3) : region.start])
    if quote.escape == "none" or raw:
        return None
    mark = "\\" if quote.escape == "backslash" else quote.closer
    text = loose.sub(lambda found: mark + found[1] if found[1] else found[0], splice.text)
    return [splice._replace(text=text)]
