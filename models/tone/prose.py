"""The writer's own words in a Markdown comment: no quotes, code, markup or addresses."""

import html
import re
import threading
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark").enable(["strikethrough", "table"])

# Markdown folds the line below a quote into it, but that line is the writer's reply.
_QUOTED_LINE = re.compile(r"^( {0,3}>.*)$", re.MULTILINE)
_MAIL_HEADER = re.compile(r"^On .{10,200} wrote:[ \t]*$", re.MULTILINE)
_HTML_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)(?:\s[^<>]*)?/?>")
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NOT_THE_WRITERS = frozenset({"blockquote", "code", "pre", "q", "samp", "script", "style", "tt"})
_QUOTATION = re.compile(
    r"""(?<![^\s(\[:])(?:"{1,2}(?=[^\s"])[^"\n]{1,300}"{1,2}|“[^”\n]{1,300}”|«[^»\n]{1,300}»"""
    r"""|['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}['’](?!\w))"""
)
_STAND_INS = (
    (re.compile(r"\b(?:https?://|www\.)\S+"), "link"),
    (re.compile(r"(?<!\w)@\w[\w/-]*"), "@user"),
    (re.compile(r"\b(?=[a-f]{0,39}\d)[0-9a-f]{7,64}\b"), "commit"),
    (_QUOTATION, "'quote'"),
    (re.compile(r'["\u200b-\u200d\ufe0f\ufeff]'), ""),
    (re.compile(r"(\D)\1{3,}"), r"\1\1\1"),
)
_SHORTCODE = re.compile(r":[a-z+-][\w+-]*:")
# Most comments are one line with no markup, and parsing is half the cost of reading one.
_PLAIN_LINE = re.compile(r"[A-Za-z@][^\n\0`*_~<&\[\\]*")
# The emoji library fills its search tree on first use, and another thread would search half of it.
_EMOJI_TABLES = threading.Lock()
_SURROGATE = re.compile("[\ud800-\udfff]")


def prose(markdown: str) -> str:
    """Return one line per paragraph. Code, links and quotations leave a neutral stand-in."""
    source = _SURROGATE.sub("", markdown).replace("\r\n", "\n").replace("\r", "\n")
    if _PLAIN_LINE.fullmatch(source) and not _MAIL_HEADER.match(source):
        return _tidy(source)
    if source.startswith(">") and "\n" not in source.strip():
        # Exports turn a blank line into two spaces, which would leave the reply in the quote.
        source = source.replace("  ", "\n\n")
    source = _QUOTED_LINE.sub("\\1\n", _MAIL_HEADER.sub("", source))
    paragraphs = "".join(_outside_html_quotes(_pieces(_PARSER.parse(source)))).split("\n")
    return "\n".join(filter(None, map(_tidy, paragraphs)))


def _pieces(tokens: Sequence[Token]) -> Iterator[tuple[str, bool]]:
    """Yield each stretch of text outside quotes and code, and whether it is raw HTML."""
    quote_depth = 0
    for token in tokens:
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif quote_depth:
            continue
        elif token.type == "inline":
            yield from _pieces(token.children or [])
            yield "\n", False
        elif token.type == "text":
            yield token.content, False
        elif token.type == "code_inline":
            yield "`code`", False
        elif token.type in ("softbreak", "hardbreak"):
            yield " ", False
        elif token.type in ("html_block", "html_inline"):
            yield _HTML_COMMENT.sub("", token.content), True


def _outside_html_quotes(pieces: Iterator[tuple[str, bool]]) -> Iterator[str]:
    depth = 0
    for text, is_html in pieces:
        if not is_html:
            yield "" if depth else text
            continue
        position = 0
        for tag in _HTML_TAG.finditer(text):
            if not depth:
                yield html.unescape(text[position : tag.start()]) + " "
            if tag[2].lower() in _NOT_THE_WRITERS:
                depth = max(0, depth + (-1 if tag[1] else 1))
            position = tag.end()
        if not depth:
            yield html.unescape(text[position:])


def _tidy(paragraph: str) -> str:
    for pattern, stand_in in _STAND_INS:
        paragraph = pattern.sub(stand_in, paragraph)
    if not paragraph.isascii() or _SHORTCODE.search(paragraph):
        paragraph = _name_emoji(paragraph)
    return " ".join(paragraph.split())


def _name_emoji(text: str) -> str:
    import emoji  # Its tables take 50 ms to load, and most comments need none.

    def name(_: str, facts: dict[str, str]) -> str:
        words = re.sub(r"_(?:medium|light|dark)[\w-]*skin_tone", "", facts.get("en", ""))
        return f" {words.replace('_', ' ')} "

    with _EMOJI_TABLES:
        return emoji.replace_emoji(emoji.emojize(text, language="alias"), name)
