"""What authors do next: repeat an edit where the same code recurs, and clear up after it."""

from collections.abc import Iterable, Iterator

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, overlap
from models.revise.literal.removal import without_lines
from models.revise.literal.shapes import declares, starts_statement, statement_from
from models.revise.literal.words import KEYWORDS, TOKEN, is_name

_FOLLOWED = ("quoted", "lines", "call", "substitute", "trim", "idiom", "modifier")
_MAX_FOLLOWED = 12


def _repeated(code: Code, splice: Splice) -> Iterator[list[Splice]]:
    span = code.tokens_between(splice.start, splice.end)
    if not span or "\n" in code.text[splice.start : splice.end]:
        return
    lead, trail = code.starts[span.start] - splice.start, splice.end - code.ends[span[-1]]
    old = code.text[splice.start : splice.end]
    twins = [
        Splice(code.starts[other.start] - lead, code.ends[other[-1]] + trail, splice.text)
        for other in code.find(code.tokens[span.start : span.stop], code.context)
        if other != span and code.zones[other.start] == code.zones[span.start]
    ]
    twins = [twin for twin in twins if code.text[twin.start : twin.end] == old]
    if 0 < len(twins) <= 8 and len(old.strip()) > 2:
        yield twins


def _cleared(code: Code, splice: Splice) -> Iterator[list[Splice]]:
    """A variable's last use has gone, or its declaration, or the statement after it is moot."""
    span, kept = code.tokens_between(splice.start, splice.end), set(TOKEN.findall(splice.text))
    names = {code.tokens[i] for i in span if is_name(code.tokens[i]) and not code.zones[i]}
    for name in sorted(names - kept - KEYWORDS)[:6]:
        rest = [i for i in code.positions[name] if i not in span and not code.zones[i]]
        unused = (
            len(rest) == 1
            and declares(code, rest[0])
            and code.token(rest[0] + 1) in ("=", ":=", ";")
        )
        stranded = 0 < len(rest) <= 2 and any(
            code.tokens[i] == name and (declares(code, i) or code.token(i + 1) == "=") for i in span
        )
        if unused or stranded:
            lines = {code.line_of(i) for i in rest if unused or i >= span.stop}
            yield [without_lines(code, statement_from(code, line)) for line in lines]
    following = code.line_at(max(splice.start, splice.end - 1)) + 1
    following += code.is_blank(following)
    if len(kept) > 3 and following in code.context and starts_statement(code, following):
        next_tokens = {code.tokens[i] for i in code.tokens_on(following)}
        if len({t for t in next_tokens & (kept - names) if is_name(t)}) > 0:
            yield [code.replace_lines(statement_from(code, following))]


def sequels(code: Code, edits: Iterable[Edit]) -> Iterator[Edit]:
    likely = [
        each
        for each in edits
        if len(each.splices) == 1
        and each.origin.removeprefix("literal.") in _FOLLOWED
        and each.evidence.get("rank", 0) < 2
        and (
            each.evidence.get("cue") or each.evidence.get("quoting") or "directed" in each.evidence
        )
    ]
    for each in list({each.splices: each for each in likely}.values())[:_MAX_FOLLOWED]:
        for kind, follow in enumerate((_repeated, _cleared)):
            if follow is _repeated and not code.pointed and each.origin != "literal.quoted":
                continue
            for more in follow(code, each.splices[0]):
                splices = tuple(sorted({*each.splices, *more}))
                if more and not overlap(splices):
                    yield Edit(splices, each.origin, each.evidence | {"sequel": kind, "sure": 0})
