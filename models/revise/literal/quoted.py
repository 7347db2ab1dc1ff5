"""Using the code that a comment quotes: finding what it is meant to replace."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import nlargest
from itertools import accumulate

from rapidfuzz.distance import Indel

from models.revise.literal.code import CLOSERS, OPENERS, Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.layout import continued, reindented
from models.revise.literal.mentions import Mention
from models.revise.literal.remark import Quoting, Snippet
from models.revise.literal.rename import NameTakenError
from models.revise.literal.shapes import chains, expressions, statement_from
from models.revise.literal.substitution import substitutions
from models.revise.literal.words import TOKEN, case_style, is_name, subwords, vocabulary

_ELISION = re.compile(
    r"(?:^|\n)[ \t]{0,40}(?:// ?|# ?)?(?:\.\.\.|…)[ \t]{0,9}(?=\n|$)|(?<=[ {;])\.\.\.$"
)
_MAX_SNIPPET_TOKENS = 400
_MAX_ANCHORS = 12
_STATEMENTS = vocabulary("return throw raise if for while try switch val var let")
_ASSIGNING = vocabulary("= := += <-")


def _depth(token: str) -> int:
    return (token in OPENERS) - (token in CLOSERS)


def _kind(tokens: Sequence[str]) -> str:
    """A rough type: like replaces like."""
    if tokens[0] in "\"'":
        return "string"
    if any(token in ("==", "!=", "&&", "||", "<=", ">=", "===", "!", "not") for token in tokens):
        return "condition"
    return "call" if tokens[-1] == ")" else case_style(tokens[-1])


class Aligner:
    """Compares snippets with the code, word by word."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._letters: dict[str, str] = {}
        pieces = [self._spell(token) for token in code.tokens]
        self._spelling = "".join(pieces)
        self._offsets = [0, *accumulate(map(len, pieces))]
        self._depths = [0, *accumulate(map(_depth, code.tokens))]
        self._commented = code.tokens_on(code.commented)

    @cached_property
    def expressions(self) -> dict[range, int]:
        return expressions(self.code, self.code.nearby)

    def _spell(self, token: str) -> str:
        """One character for each word in the token, as strings compare fastest."""
        letters = self._letters
        return "".join(
            letters.setdefault(w, chr(len(letters))) for w in subwords(token) or (token,)
        )

    def _similarity(self, spelling: str, span: range) -> float:
        found = self._spelling[self._offsets[span.start] : self._offsets[span.stop]]
        return Indel.normalized_similarity(spelling, found)

    def _touches(self, span: range) -> bool:
        return span.start < self._commented.stop and self._commented.start < span.stop

    def _opens_statement(self, span: range) -> bool:
        code = self.code
        first = span.start == code.tokens_on(code.line_of(span.start)).start
        return (
            first
            or code.tokens[span.start] in _STATEMENTS
            or code.token(span.start - 1) in (";", "{", ")", "else")
        )

    def _anchored(self, tokens: Sequence[str]) -> Iterator[range]:
        """Spans that begin or end as the snippet does."""
        code, reach = self.code, min(2 * len(tokens) + 6, 60)
        within = code.tokens_on(code.nearby)
        for edge, sign in ((tokens[0], 1), (tokens[-1], -1)):
            forms = (
                {edge, edge.lower(), edge.capitalize()}
                if is_name(edge)
                else {edge} - {*CLOSERS, ".", ","}
            )
            places = sorted(
                i for form in forms for i in code.positions.get(form, ()) if i in within
            )
            for anchor in places[:_MAX_ANCHORS]:
                line = code.tokens_on(code.line_of(anchor))
                for other in range(anchor, anchor + sign * reach, sign):
                    if other not in within or (other not in line and not code.zones[other]):
                        break
                    if code.zones[other] == code.zones[anchor] or code.tokens[other] in "\"'":
                        yield range(min(anchor, other), max(anchor, other) + 1)

    def in_line(self, text: str, keep: int, *, prose_only: bool = False) -> Iterator[Edit]:
        """Replace an expression, or some words of a comment or string."""
        code, tokens = self.code, TOKEN.findall(text)
        if not tokens:
            return
        spelling, depth = "".join(map(self._spell, tokens)), sum(map(_depth, tokens))
        kind, is_statement, scored = _kind(tokens), tokens[0] in _STATEMENTS, []
        for span in {*self._anchored(tokens), *self.expressions}:
            if self._depths[span.stop] - self._depths[span.start] != depth:
                continue
            if prose_only and not (code.zones[span.start] and code.zones[span.stop - 1]):
                continue
            found = code.tokens[span.start : span.stop]
            if (found.count('"') - tokens.count('"')) % 2:
                continue
            similarity, shape = self._similarity(spelling, span), self.expressions.get(span, 0)
            first, last = found[0].lower() == tokens[0].lower(), found[-1] == tokens[-1]
            alike = _kind(found) == kind
            score = similarity + 0.12 * first + 0.08 * last + 0.08 * shape + 0.1 * alike
            score += 0.25 * self._touches(span) - 0.3 * _cuts_chain(code, span, tokens)
            if is_statement and not code.zones[span.start] and not self._opens_statement(span):
                continue
            if _assigns_twice(code, span, tokens):
                continue
            score -= 0.3 * loses_subject(code, span, tokens)
            if found != tokens and (similarity > 0.15 or (code.pointed and not prose_only)):
                scored.append(
                    (score, -span.start, span.stop, similarity, first, last, shape, alike)
                )
        best = nlargest(keep + 1, scored)
        for rank, (score, start, stop, similarity, first, last, shape, alike) in enumerate(
            best[:keep]
        ):
            if prose_only and similarity < 0.45:
                continue
            rival = best[rank == 0][0] if len(best) > 1 else 0
            new = continued(code, text, code.line_of(-start))
            yield edit(
                "quoted", code.replace(range(-start, stop), new), similarity=similarity, rank=rank,
                margin=score - rival, same_first=first, same_last=last, shape=shape, alike=alike,
            )  # fmt: skip

    def whole_lines(self, text: str, keep: int) -> Iterator[Edit]:
        code, tokens = self.code, TOKEN.findall(text)
        spelling, depth = "".join(map(self._spell, tokens)), sum(map(_depth, tokens))
        height, scored = text.count("\n") + 1, []
        lines = range(max(code.context.start, code.nearby.start - height), code.nearby.stop)
        edges = {n: span for n in code.context if (span := code.tokens_on(n))}
        for first in (n for n in lines if n in edges):
            for last in (n for n in range(first, first + 2 * height + 6) if n in edges):
                span = range(edges[first].start, edges[last].stop)
                if self._depths[span.stop] - self._depths[span.start] != depth:
                    continue
                similarity = self._similarity(spelling, span)
                exact = code.pointed and span == self._commented
                starts, ends = (
                    code.tokens[span.start] == tokens[0],
                    code.tokens[span.stop - 1] == tokens[-1],
                )
                score = (
                    similarity + 0.2 * self._touches(span) + 0.1 * exact + 0.05 * (starts + ends)
                )
                score -= 0.3 * loses_subject(code, span, tokens)
                if similarity > 0.2 or exact:
                    scored.append((score, -first, last, similarity, starts, ends))
        best = nlargest(keep + 1, scored)
        for rank, (score, first, last, similarity, starts, ends) in enumerate(best[:keep]):
            rival = best[rank == 0][0] if len(best) > 1 else 0
            yield edit(
                "lines", _replace_lines(code, range(-first, last + 1), text), similarity=similarity,
                rank=rank, margin=score - rival, same_first=starts, same_last=ends,
            )  # fmt: skip


def _replace_lines(code: Code, lines: range, text: str) -> Splice:
    """A quoted statement often lacks its semicolon."""
    lost = code.lines[lines[-1]].rstrip().endswith(";") and re.search(r"[\w)\]'\"]\s*$", text)
    ended = f"{text.rstrip()};" if lost and not re.search("//|/\\*|#", text) else text
    return code.replace_lines(lines, reindented(code, ended, lines.start))


def loses_subject(code: Code, span: range, tokens: Sequence[str]) -> bool:
    """Whether a bare expression would replace an assignment, a `return` or an `if` too."""
    if code.zones[span.start] or tokens[0] in _STATEMENTS or not _ASSIGNING.isdisjoint(tokens):
        return False
    found = code.tokens[span.start : span.stop]
    head = found[: found.index("(")] if "(" in found else found
    return found[0] in _STATEMENTS or not _ASSIGNING.isdisjoint(head)


def _assigns_twice(code: Code, span: range, tokens: Sequence[str]) -> bool:
    """Whether an assignment would land on the right side of another."""
    assigns = len(tokens) > 2 and tokens[1] in _ASSIGNING
    return assigns and not code.zones[span.start] and code.token(span.start - 1) in _ASSIGNING


def _cuts_chain(code: Code, span: range, tokens: Sequence[str]) -> bool:
    """Whether the snippet would stand where only part of an expression stood."""
    if code.zones[span.start]:
        return False
    left = code.token(span.start - 1) in (".", "new") and code.tokens[span.start] != tokens[0]
    left |= (
        code.token(span.start - 1) in ("if", "while")
        and code.tokens[span.start] == "(" != tokens[0]
    )
    right = code.token(span.stop) == "(" and tokens[-1] == ")"
    loose = code.tokens[span.start] in (".", ",", "=", ")") or code.tokens[span.stop - 1] in (
        ".",
        ",",
        "=",
        ";",
    )
    return left or right or (loose and tokens[0] != code.tokens[span.start])


def _from_diff(code: Code, text: str) -> Iterator[Edit]:
    lines = [
        line for line in text.split("\n") if not line.startswith(("@@", "+++", "---", "diff "))
    ]
    old, new = ("\n".join(x[1:] for x in lines if not x.startswith(sign)) for sign in "+-")
    for span in code.find(TOKEN.findall(old), code.context):
        found = range(code.line_of(span.start), code.line_of(span.stop - 1) + 1)
        if span == code.tokens_on(found):
            splice = _replace_lines(code, found, new) if new.strip() else code.replace_lines(found)
            yield edit("lines", splice, similarity=1, margin=1, diff=1)


def _calls(code: Code, text: str) -> Iterator[Edit]:
    """`a.b()` in a comment often names a function, whose arguments stay."""
    callee = re.fullmatch(r"\.?([\w$.:#]{1,120}?)(?:\((?:\.\.\.?|…)?\))?", text)
    if callee is None or not is_name(callee[1].rpartition(".")[2].rpartition("#")[2]):
        return
    name = callee[1].replace("#", ".")
    last, scored = name.rpartition(".")[2], []
    for parts in chains(code, code.commented):
        for part in parts:
            opener = next((i for i in part if code.tokens[i] == "("), None)
            if opener is None or (code.tokens[part.start] == last and "." not in name):
                continue
            span = range(parts[0].start, opener)
            similarity = Indel.normalized_similarity(subwords(name), subwords(code.text_of(span)))
            if "." in name and code.tokens[span.start] != "new":
                scored.append((similarity, code.replace(span, name), 1))
            own = Indel.normalized_similarity(last.lower(), code.tokens[opener - 1].lower())
            if code.tokens[opener - 1] != last and is_name(code.tokens[opener - 1]):
                scored.append((own - 0.2 * ("." in name), code.replace(opener - 1, last), 2))
                if text.endswith("()"):
                    scored.append(
                        (own - 0.25, code.replace(range(opener - 1, part.stop), f"{last}()"), 3)
                    )
        whole = range(parts[0].start, parts[-1].stop)
        if (
            code.pointed
            and (text.endswith(")") or "." in name)
            and code.token(whole.stop) in (")", ";", ",")
        ):
            wrapped = f"{name}({code.text_of(whole)})"
            scored.append((0.3, code.replace(whole, wrapped), 4))
            scored.append((0.3, code.after(whole.stop - 1, f".{last}()"), 5))
    for rank, (similarity, splice, shape) in enumerate(nlargest(4, scored)):
        if code.pointed or similarity > 0.4:
            yield edit("call", splice, similarity=similarity, rank=rank, shape=shape)


def _prefixes(code: Code, text: str) -> Iterator[Edit]:
    """`super.` goes in front of a call, or in place of its receiver."""
    for rank, parts in enumerate(list(chains(code, code.commented))[:2] if code.pointed else ()):
        yield edit("call", code.before(parts[0].start, text), rank=rank, shape=6)
        if len(parts) > 1:
            yield edit("call", code.replace(parts[0], text[:-1]), rank=rank, shape=7)


def _insertions(code: Code, snippet: Snippet) -> Iterator[Edit]:
    text, first, last = snippet.text, code.commented.start, code.commented.stop - 1
    statement = text.endswith((";", ")", "}")) or "\n" in text or " = " in text
    if not code.pointed or not (statement or text.startswith(("@", "//", "# "))):
        return
    if (
        text.endswith(")")
        and text[0] != "@"
        and any(code.lines[n].endswith(";") for n in code.nearby)
    ):
        text += ";"
    yield edit("insert", code.insert_lines(first, reindented(code, text, first)), rank=0)
    opens = code.lines[last].rstrip().endswith(("{", ":")) and last + 1 < len(code.lines)
    after = last + 1 if opens else statement_from(code, last).stop
    yield edit("insert", code.insert_lines(after, reindented(code, text, last + opens)), rank=1)


def placements(aligner: Aligner, snippet: Snippet) -> Iterator[Edit]:
    """Each place where the snippet may belong."""
    code, text = aligner.code, _ELISION.sub("", snippet.text).strip("\n").rstrip()
    if not 0 < len(snippet.tokens) <= _MAX_SNIPPET_TOKENS or not text.strip():
        return
    if snippet.quoting == Quoting.WORD:
        if len(snippet.tokens) > 1:
            yield from aligner.in_line(text, 2, prose_only=True)
        return
    if snippet.quoting == Quoting.BLOCK and re.search(r"(?m)^[-+]", text):
        yield from _from_diff(code, text)
    if snippet.quote == "suggestion" and code.pointed:
        yield edit("lines", code.replace_lines(code.commented, text.split("\n")), margin=1)
    body = text.strip().rstrip(";{").rstrip()
    if snippet.quoting == Quoting.QUOTES:
        yield from aligner.in_line(
            body, 3, prose_only=len(snippet.tokens) > 1 and not re.search(r"[(=]", text)
        )
        yield from aligner.in_line(snippet.quote + text + snippet.quote, 2)
    elif not is_name(body) and body.count("\n") < 3 and not ("\n" in body and body.endswith("}")):
        yield from aligner.in_line(body, 5)
    elif code.pointed and is_name(body):
        yield from aligner.in_line(body, 3)
    if len(snippet.tokens) > 2 or snippet.quoting == Quoting.BLOCK:
        yield from aligner.whole_lines(text, 3 if snippet.quoting == Quoting.BLOCK else 1)
        unfinished = text.endswith(")") or (snippet.tokens[0] == "return" and text[-1].isalnum())
        if unfinished and any(code.lines[line].endswith(";") for line in code.nearby):
            yield from aligner.whole_lines(f"{text};", 2)
    if len(snippet.tokens) == 2 and body.endswith("."):
        yield from _prefixes(code, body)
    yield from _calls(code, body)
    yield from _insertions(code, snippet)


def quoted_edits(aligner: Aligner, mentions: Sequence[Mention]) -> Iterator[Edit]:
    code = aligner.code
    present = [m for m in mentions if any(code.find(m.snippet.tokens, code.commented))]
    for order, mention in enumerate(m for m in mentions if not m.forbidden):
        if mention in present and (not mention.wanted or mention.is_phrase):
            continue
        shared = mention.evidence() | {"order": order, "present": mention in present}
        for each in placements(aligner, mention.snippet):
            yield Edit(each.splices, each.origin, each.evidence | shared)
        if mention.is_phrase or not (mention.snippet.quoting or mention.wanted):
            continue
        for old in [m for m in present if m != mention and (m.snippet.quoting or m.unwanted)][:3]:
            paired = shared | {"old_unwanted": old.unwanted, "old_quoting": old.snippet.quoting}
            with suppress(NameTakenError):
                for rank, each in enumerate(
                    substitutions(code, old.snippet, mention.snippet, code.commented, renaming=None)
                ):
                    yield Edit(
                        each.splices, each.origin, each.evidence | paired | {"pair_rank": rank}
                    )
