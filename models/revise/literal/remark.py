"""A comment, taken apart into sentences and the code that it quotes.

Each piece of quoted code is replaced in the prose by one private-use character, its mark, so
that a pattern can treat it as one word. Every repetition in a pattern here is bounded.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

from models.revise.literal.stance import Stance, stance_of, without_refusals
from models.revise.literal.words import TOKEN, is_distinctive

MAX_COMMENT_CHARACTERS = 10_000
MAX_SENTENCE_CHARACTERS = 600
MAX_SENTENCES = 60
MARK = "[\ue000-\uf8ff]"
_FIRST_MARK, _MAX_MARKS = 0xE000, 500


class Quoting(IntEnum):
    WORD = 0
    BARE = 1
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

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(TOKEN.findall(self.text))


@dataclass(frozen=True)
class Sentence:
    text: str
    stance: Stance


@dataclass(frozen=True)
class Remark:
    sentences: tuple[Sentence, ...]
    """Less what the reviewer asks not to do."""
    snippets: tuple[Snippet, ...]
    refuses: bool
    """Whether some part of it asks not to make a change."""
    cited: str
    """What it quotes with `>`."""

    @cached_property
    def prose(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)

    @cached_property
    def plain(self) -> str:
        """In lower case, with short snippets back in place."""

        def restore(mark: re.Match[str]) -> str:
            text = self.snippet(mark[0]).text
            return text if len(text) <= 40 else "\ue000"

        return re.sub(MARK, restore, self.prose).lower()

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset(TOKEN.findall(self.unmask(self.prose)))

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.plain) is not None

    def unmask(self, text: str) -> str:
        def restore(mark: re.Match[str]) -> str:
            snippet = self.snippets[ord(mark[0]) - _FIRST_MARK]
            quote = snippet.quote if snippet.quoting == Quoting.QUOTES else ""
            return quote + snippet.text + quote

        return re.sub(MARK, restore, text)

    def snippet(self, text: str) -> Snippet:
        """What a mark stands for. Other text stands for itself."""
        if re.fullmatch(MARK, text):
            return self.snippets[ord(text) - _FIRST_MARK]
        return Snippet(self.unmask(text), Quoting.BARE if re.search(MARK, text) else Quoting.WORD)


_FENCE = re.compile(
    r"(?P<lead>[^`]*?)(?P<fence>`{3,20}+|~{3,20}+)[ \t]*+(?P<info>[\w+#:.-]{0,30})\s*+"
)
_NOISE = re.compile(
    r"!?\[(?P<label>[^\[\]\n]{0,200})\]\([^()\n]{0,500}\)|https?://\S+|<!--(?s:.{0,2000}?)-->"
    r"|(?<!\S):[a-z_+\d-]{2,30}:(?!\S)|(?<!\S)[:;]-?[)(DP](?!\S)|#(?:Closed|Resolved|WontFix)\b"
    r"|[\u2600-\u2793\ufe0f\U0001f300-\U0001faff]|^[ \t]{0,8}(?:[-*+]|\d\d?[.)])[ \t](?:\[[ x]\] )?"
    r"|^@[a-z\d][\w-]{0,40}[,:]? |(?<!\S)\*\*(?=\w)|(?<=[\w:])\*\*(?![\w(])",
    re.M,
)
_INLINE = re.compile(
    r"(?<![\w/.])(?P<sed>s(?P<bar>[/|#])(?:\\.|(?!(?P=bar))[^\\\n]){1,200}+(?P=bar)"
    r"(?:(?:\\.|(?!(?P=bar))[^\\\n]){0,200}+(?P=bar)[gi]{0,2}(?!\w)|[^\s/]{1,80}+(?!\S)))"
    r"|(?<!`)(?P<ticks>`{1,5}+)(?P<code>(?s:.){1,1500}?)(?<!`)(?P=ticks)(?!`)"
    r"|<code>(?P<html>.{1,300}?)</code>"
    r'|(?<![\w(])["“](?P<double>[^"“”\n]{0,300}+)["”](?!\w)'
    r"|(?<![\w(])['‘](?P<single>(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}+)['’](?!\w)"
    r"|(?<![\w$])(?P<bare>(?:new (?=[A-Z]\w{0,80}[(<]))?[!@.]?\$?[^\W\d]\w*+)"
)
_LINK = re.compile(r"(?:\??\.|::|#|(?<=\$this)->)[^\W\d]\w*+|->\w++(?=\()")
_CODE_LINE = re.compile(r"(?:\t| {2,}).*[(=;{}]|.*(?:\);|[{}])\s*$|\s*[\w.<>\[\] ]{1,80} = .*;\s*$")
_PROSE = re.compile(r"\b[A-Za-z']{1,20},? [a-z']{1,20} [a-z]{1,20} [a-z]{1,20}\b|^[\w ]{1,30}: ")
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[ei]\.[ge]\.)(?<!\.\.\.)(?<!\b[Uu]se \?)(?<!\bthe \?) +|\n"
)
_CASE_STYLE = re.compile(r"(?i)(?:upper|screaming|snake|camel|pascal)_?(?:snake_?)?case")
_SCISSORS = re.compile("(?:(?:\u2702\ufe0f?|:scissors:) ?){1,3}")
_BRACKETS = {"(": ")", "[": "]", "<": ">"}


def _chain_end(text: str, end: int) -> int:
    """Where unquoted code such as `a.b(c, d)` stops, given the end of its first name."""
    limit = min(len(text), end + 300)
    while end < limit:
        if link := _LINK.match(text, end):
            end = link.end()
            continue
        if text[end] not in _BRACKETS:
            break
        opener, closer, depth = text[end], _BRACKETS[text[end]], 0
        if text.find(closer, end, limit) < 0:
            break
        for index in range(end, limit):
            depth += (text[index] == opener) - (text[index] == closer)
            if not depth:
                break
        if depth:
            break
        end = index + 1
    return end


class _Masker:
    def __init__(self) -> None:
        self.snippets: list[Snippet] = []
        self.cited: list[str] = []

    def mark(self, text: str, quoting: Quoting, quote: str = "") -> str:
        if len(self.snippets) >= _MAX_MARKS:
            return "…"
        sed = _INLINE.fullmatch(text.strip()) if text.lstrip().startswith("s") else None
        if sed and sed["sed"]:
            text, quoting = text.strip(), Quoting.SED
        self.snippets.append(Snippet(text, quoting, quote))
        return chr(_FIRST_MARK + len(self.snippets) - 1)

    def blocks(self, comment: str) -> Iterator[str]:
        """The comment's lines, with each block of code as one mark."""
        lines, index = comment.split("\n"), 0
        while index < len(lines):
            line, start = lines[index], index
            index += 1
            if line.lstrip().startswith(">") and not line.lstrip().startswith(">="):
                self.cited.append(line.lstrip("> "))
            elif "```" in line or "~~~" in line:
                opening = _FENCE.fullmatch(line[:MAX_SENTENCE_CHARACTERS])
                if not opening:
                    yield line
                    continue
                fence = opening["fence"]
                while index < len(lines) and not lines[index].rstrip().endswith(fence):
                    index += 1
                last = [each.rstrip().rstrip(fence[0]) for each in lines[index : index + 1]]
                body = "\n".join(lines[start + 1 : index] + [x for x in last if x.strip()])
                index += 1
                yield opening["lead"] + self.mark(body, Quoting.BLOCK, opening["info"].lower())
            elif _is_code_line(line):
                while index < len(lines) and (
                    _is_code_line(lines[index]) or lines[index].startswith(("  ", "\t"))
                ):
                    index += 1
                yield self.mark(textwrap.dedent("\n".join(lines[start:index])), Quoting.BLOCK)
            else:
                yield line

    def inline(self, text: str) -> str:
        pieces, position, searched = [], 0, 0
        while found := _INLINE.search(text, searched):
            searched = found.end()
            if found["bare"]:
                searched = _chain_end(text, found.end())
                bare = text[found.start() : searched]
                in_link = (
                    "://" in text[max(0, found.start() - 200) : searched + 3].rsplit(" ", 1)[-1]
                )
                if in_link or not _is_bare_code(bare):
                    searched = found.end()
                    continue
                mark = self.mark(bare, Quoting.BARE)
            elif found["sed"]:
                mark = self.mark(found["sed"], Quoting.SED)
            elif code := found["code"] or found["html"]:
                mark = self.mark(code.strip() or code, Quoting.TICKS)
            elif found["single"]:
                mark = self.mark(found["single"], Quoting.QUOTES, "'")
            else:
                mark = self.mark(found["double"], Quoting.QUOTES, '"')
            pieces += [text[position : found.start()], mark]
            position = searched
        return "".join(pieces) + text[position:]


def _is_code_line(line: str) -> bool:
    line = line[:MAX_SENTENCE_CHARACTERS]
    if "`" in line or line.lstrip().startswith(("- ", "* ", "s/")) or not _CODE_LINE.match(line):
        return False
    return not _PROSE.search(line.split('"')[0].split("//")[0])


def _is_bare_code(text: str) -> bool:
    if (
        text.lower() in ("e.g", "i.e")
        or text.endswith("(s)")
        or (text[0] == "." and "(" not in text)
    ):
        return False
    if _CASE_STYLE.fullmatch(text):
        return False
    if text.startswith("@"):
        return text[1].isupper()
    return is_distinctive(text) or not text.isalnum()


def _sentences(prose: str) -> Iterator[str]:
    """Sentences, each with the code that follows it on a line of its own."""
    held = ""
    for piece in _SENTENCE_END.split(prose):
        piece = " ".join(piece.split())
        introduced = re.fullmatch(f"{MARK}[.?]?", piece) and not held.endswith((".", "?", "!"))
        joins = re.fullmatch(r"(?:->|=>|to|with|instead of):?", piece, re.I)
        if held and (introduced or joins or held.endswith(":")):
            held = f"{held} {piece}".strip()
        elif piece:
            yield held
            held = piece
    yield held


@lru_cache(maxsize=16)
def read_remark(comment: str) -> Remark:
    text = re.sub(MARK, "\ufffd", comment[:MAX_COMMENT_CHARACTERS].replace("\r\n", "\n"))
    text = "Remove this." if _SCISSORS.fullmatch(text.strip()) else text
    masker = _Masker()
    prose = masker.inline("\n".join(masker.blocks(text)))
    prose = _NOISE.sub(lambda noise: noise["label"] or "", prose.replace("’", "'"))
    prose = re.sub(rf"[*_]{{1,2}}({MARK})[*_]{{1,2}}", r"\1", prose)
    sentences, refuses = [], False
    for whole in [each for each in _sentences(prose) if each][:MAX_SENTENCES]:
        kept, refused = without_refusals(whole[:MAX_SENTENCE_CHARACTERS])
        refuses |= refused
        if kept:
            sentences.append(Sentence(kept, stance_of(kept)))
    return Remark(tuple(sentences), tuple(masker.snippets), refuses, "\n".join(masker.cited))
