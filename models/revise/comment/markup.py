"""A comment's Markdown, as sentences of prose and the code that they quote.

Each quoted piece stands in the prose as one private-use character, its mark, so that a pattern
can treat it as one word. Every repetition in a pattern here is bounded or possessive.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

MAX_COMMENT_CHARACTERS = 10_000
MARK = "[\ue000-\uf8ff]"
_FIRST_MARK, _MAX_MARKS = 0xE000, 500
_MAX_SENTENCE_CHARACTERS = 600
_MAX_SENTENCES = 60


class Quoting(IntEnum):
    WORDS = 0
    BARE = 1
    """Not quoted, but plainly code: `a.b(c)` or `max_size`."""
    QUOTES = 2
    TICKS = 3
    BLOCK = 4
    SED = 5


@dataclass(frozen=True)
class Snippet:
    text: str
    quoting: Quoting
    quote: str = ""
    """The quotation mark around it, or a block's info string."""

    @property
    def as_written(self) -> str:
        if self.quoting == Quoting.QUOTES:
            return self.quote + self.text + self.quote
        return self.text


@dataclass(frozen=True)
class Markup:
    paragraphs: tuple[str, ...]
    """With marks, and with the line breaks that were typed."""
    snippets: tuple[Snippet, ...]

    @property
    def sentences(self) -> list[str]:
        found = [each for each in _sentences("\n\n".join(self.paragraphs)) if each]
        return [each[:_MAX_SENTENCE_CHARACTERS] for each in found[:_MAX_SENTENCES]]

    def snippet(self, text: str) -> Snippet:
        """What a mark stands for. Other text stands for itself, with its marks put back."""
        if re.fullmatch(MARK, text):
            return self.snippets[ord(text) - _FIRST_MARK]
        restored = re.sub(MARK, lambda mark: self.snippet(mark[0]).as_written, text)
        return Snippet(restored, Quoting.WORDS)


_FENCE = re.compile(
    r"(?P<lead>[^`]*?)(?P<fence>`{3,20}+|~{3,20}+)[ \t]*+(?P<info>[\w+#:.-]{0,30})\s*+"
)
_NOISE = re.compile(
    r"<!--(?s:.{0,2000}?)-->|(?<!\S):[a-z_+\d-]{2,30}:(?!\S)|(?<!\S)[:;]-?[)(DP](?!\S)"
    r"|[\u2600-\u2793\ufe0f\U0001f300-\U0001faff]|^[ \t]{0,8}(?:-|\d\d?[.)])[ \t](?:\[[ x]\] )?"
    r"|^@[a-z\d][\w-]{0,40}[,:] |(?<!\S)\*\*(?=\w)|(?<=[\w:)])\*\*(?![\w(])",
    re.M,
)
_INLINE = re.compile(
    r"(?<![\w/.])(?P<sed>s(?P<bar>[/|#])(?:\\.|(?!(?P=bar))[^\\\n]){1,200}+(?P=bar)"
    r"(?:(?:\\.|(?!(?P=bar))[^\\\n]){0,200}+(?P=bar)[gi]{0,2}(?!\w)|[^/\n]{1,80}+$|[^\s/]{1,80}+))"
    r"|(?<!`)(?P<ticks>`{1,5}+)(?P<code>(?s:.){1,1500}?)(?<!`)(?P=ticks)(?!`)"
    r"|<code>(?P<html>.{1,300}?)</code>"
    r'|(?<![\w(=])["“](?P<double>(?:[^"“”\n]|\n(?!\n)){0,500}+)["”](?!\w)'
    r"|(?<![\w(=])['‘](?P<single>(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}+)['’](?!\w)"
    r"|(?P<address>https?://\S++)"
    r"|(?P<sigil>[$@&]\{[^{}\n]{1,80}\}|(?<!\S)--[a-z][\w-]{1,40}+(?:=\S++)?)"
    r"|(?<![\w$])(?P<bare>(?:new (?=[A-Z]\w{0,80}[(<]))?(?:(?<!\S)[!@.&-])?\$?[^\W\d]\w*+)",
    re.M,
)
_ADDRESSEE = re.compile(
    r"\A@(?!param|return|since|throws|see|link|code)[a-z\d][\w-]{0,40}[,:]? (?=\w)"
)
_LINK = re.compile(r"(?:\??\.|::|#)[^\W\d]\w*+")
_POINTER = re.compile(r"->[^\W\d]\w*+")
_CODE_LINE = re.compile(
    r"(?:\t| {2,}).*[(=;{}]|.*(?:\);|[{}])\s*$|\s*[\w.<>\[\]*&:, -]{1,80} [:|+-]?= .*;\s*$"
    r"|\s*(?:return\b.*|break|continue);\s*$|\s*(?:/\*|//|#(?:include|define)|import [\w. ]+;)"
    r"|\s*(?:if|for|while|def) .*[:)]\s*$"
)
_PROSE = re.compile(
    r"\b[A-Za-z']{1,20},? [a-z']{1,20} [a-z]{1,20} [a-z]{1,20}\b|^[\w ]{1,30}: "
    r"|^(?i:use|just|maybe|should|please|why|how|or|try|add|nit|can|could|replace|change)\b[ ,]"
)
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[ei]\.[ge]\.)(?<!\.\.\.)(?<!\b[Uu]se \?)(?<!\bthe \?)(?<! [.!]) +"
    r"|\n(?![a-z])|(?<![a-z,])\n|(?<![^\n]{50})\n"
)
_CASE_STYLE = re.compile(r"(?i)(?:upper|lower|screaming|snake|camel|pascal)_?(?:snake_?)?case")
_COMPOUND_NAME = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[_$@.:(\[<!&-]")
_BRACKETS = {"(": ")", "[": "]", "<": ">"}


def _chain_end(text: str, start: int, end: int) -> int:
    """Where unquoted code such as `a.b(c, d)` stops, given where its first name does."""
    limit = min(len(text), end + 300)
    while end < limit:
        link = _LINK.match(text, end) or _POINTER.match(text, end)
        # On its own, `a->b` is as likely to mean "a becomes b".
        if link and not (
            link.re is _POINTER and text[start:].strip(" .?\n") == text[start : link.end()]
        ):
            end = link.end()
            continue
        opener, depth = text[end], 0
        if opener not in _BRACKETS:
            break
        for index in range(end, limit):
            depth += (text[index] == opener) - (text[index] == _BRACKETS[opener])
            if not depth:
                break
        if depth:
            break
        end = index + 1
    return end


def _is_code_line(line: str) -> bool:
    line = line[:_MAX_SENTENCE_CHARACTERS]
    if "`" in line or line.lstrip().startswith(("- ", "s/")) or not _CODE_LINE.match(line):
        return False
    return not _PROSE.search(re.split(r"[\"']|//|/\*", line)[0]) and " -> $" not in line


def _is_bare_code(text: str) -> bool:
    if text.lower() in ("e.g", "i.e") or text.endswith("(s)") or _CASE_STYLE.fullmatch(text):
        return False
    if text[0] in ".-":
        return "(" in text or (text[0] == "-" and text[1:].isupper())
    return _COMPOUND_NAME.search(text) is not None


class _Masker:
    def __init__(self) -> None:
        self.snippets: list[Snippet] = []

    def mark(self, text: str, quoting: Quoting, quote: str = "") -> str:
        if len(self.snippets) >= _MAX_MARKS:
            return "…"
        sed = _INLINE.fullmatch(text.strip()) if text.lstrip().startswith("s") else None
        if sed and sed["sed"]:
            text, quoting = text.strip(), Quoting.SED
        self.snippets.append(Snippet(text, quoting, quote))
        return chr(_FIRST_MARK + len(self.snippets) - 1)

    def blocks(self, comment: str) -> Iterator[str]:
        """The comment's lines, with each block of code as one mark, and no `>` citations."""
        lines, index = comment.split("\n"), 0
        while index < len(lines):
            line, start = lines[index], index
            index += 1
            if re.match(r"\s{0,8}>(?![=>])", line):
                continue
            if opening := _FENCE.fullmatch(line[:_MAX_SENTENCE_CHARACTERS]):
                fence = opening["fence"]
                while index < len(lines) and not lines[index].rstrip().endswith(fence):
                    index += 1
                last = [each.rstrip().rstrip(fence[0]) for each in lines[index : index + 1]]
                body = "\n".join(lines[start + 1 : index] + [x for x in last if x.strip()])
                index += 1
                yield opening["lead"] + self.mark(body, Quoting.BLOCK, opening["info"].lower())
            elif _is_code_line(line):
                while index < len(lines) and _continues_code(lines[index : index + 2]):
                    index += 1
                yield self.mark(textwrap.dedent("\n".join(lines[start:index])), Quoting.BLOCK)
            else:
                yield line

    def inline(self, text: str) -> str:
        pieces, position, searched = [], 0, 0
        while found := _INLINE.search(text, searched):
            searched = found.end()
            if found["bare"]:
                end = _chain_end(text, found.start(), searched)
                bare = text[found.start() : end]
                if re.search(MARK, bare) or not _is_bare_code(bare):
                    continue
                searched, mark = end, self.mark(bare, Quoting.BARE)
            elif re.search(MARK, found[0]):
                continue
            elif found["sed"]:
                mark = self.mark(found["sed"], Quoting.SED)
            elif found["address"] or found["sigil"]:
                mark = self.mark(found[0], Quoting.BARE)
            elif code := found["code"] or found["html"]:
                mark = self.mark(code.strip() or code, Quoting.TICKS)
            elif found["single"]:
                mark = self.mark(found["single"], Quoting.QUOTES, "'")
            else:
                mark = self.mark(found["double"], Quoting.QUOTES, '"')
            pieces += [text[position : found.start()], mark]
            position = searched
        return "".join(pieces) + text[position:]


def _continues_code(lines: list[str]) -> bool:
    """Whether the first of these does. A blank line does if more code follows it."""
    line = lines[0] if lines[0].strip() else lines[-1]
    indented = line.startswith((" ", "\t")) and bool(line.strip())
    return indented or _is_code_line(line) or line.strip() in ("...", "else", "else:")


def _sentences(prose: str) -> Iterator[str]:
    """Sentences, each with the code that follows it on a line of its own."""
    held = ""
    for piece in _SENTENCE_END.split(prose):
        piece = " ".join(piece.split())
        introduced = re.fullmatch(f"{MARK}[.?]?", piece) and not re.search(f"[.?!]$|^{MARK}$", held)
        joins = re.fullmatch(r"(?i)(?:-+>|=>|to|with|instead of|should be):?", piece)
        awaits = re.search(r"(?i)(?::|-+>|=>|\b(?:to|with|instead of|should be|use|like))$", held)
        if held and (introduced or joins or awaits):
            held = f"{held} {piece}".strip()
        elif piece:
            yield held
            held = piece
    yield held


def read_markup(comment: str) -> Markup:
    text = re.sub(MARK, "\ufffd", comment[:MAX_COMMENT_CHARACTERS].replace("\r\n", "\n"))
    text, masker = _ADDRESSEE.sub("", text), _Masker()
    prose = _NOISE.sub("", masker.inline("\n".join(masker.blocks(text))).replace("’", "'"))
    prose = re.sub(rf"[*_]{{1,2}}({MARK})[*_]{{1,2}}", r"\1", prose)
    paragraphs = (each.strip() for each in re.split(r"\n[ \t]*+\n", prose))
    return Markup(tuple(filter(None, paragraphs))[:_MAX_SENTENCES], tuple(masker.snippets))
