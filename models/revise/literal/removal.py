"""Removing whole lines: a statement, a block, a comment, or the frame around a block."""

import re
from collections.abc import Iterator, Sequence

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.layout import shifted
from models.revise.literal.mentions import Mention
from models.revise.literal.remark import Remark
from models.revise.literal.shapes import (
    comment_run,
    declares,
    parent_line,
    starts_statement,
    statement_from,
)
from models.revise.literal.substitution import locate

REMOVING = (
    r"\b(?:remov|delet|drop|rid of|kill|omit|redundan|unne|unused|useless|superfl|left ?over|dead"
    r"|duplicat|obsolete|pointless|revert|stray|extra\b|debug|commented|clean ?up|go away|twice"
    r"|needless|unwanted|left (?:in|behind)|mean[t]? to (?:leave|commit|keep|check in)|accident"
    r"|(?:not|n't|no|longer|really|still|this|we|you|it) (?:\w+ )?(?:need|necessary|required"
    r"|used)|already)"
)
KINDS = {
    "import": r"\s*(?:import\b|from \S+ import|#\s*include|using [\w.]+;|use [\w\\:]+|require\b"
    r"|(?:\w+ )?\"[\w./-]+\"$|(?:const|var) \w+ = require)",
    "log": r"(?i)\s*(?:[\w$.>:-]{0,40}(?:log|print|debug|trace|dump)[\w.:>-]{0,30}!?\(|puts\b"
    r"|print\b|echo\b|debugger\b|(?:std::)?c(?:out|err)\b|dbg!)",
    "todo": r"(?i)\W{1,80}(?:todo|fixme|xxx)\b",
    "annotation": r"\s*(?:@\w|#?\[[A-Za-z].{0,200}\]$)",
    "assert": r"(?i)\s*[\w.]{0,20}(?:assert|expect|require|verify)",
    "check": r"\s*(?:if|unless)\b",
}
_KIND_WORDS = {
    "import": r"\b(?:imports?|includes?|usings?|requires?)\b",
    "log": r"\b(?:logs?|logging|logger|print\w*|debug\w*|console|output)\b",
    "todo": r"\b(?:todos?|fixme)\b",
    "annotation": r"\b(?:annotations?|attributes?|decorators?)\b",
    "assert": r"\bassert",
    "check": r"\b(?:checks?|condition\w*|guard|branch|if (?:statement|block))\b",
    "comment": r"\b(?:comments?|commented|javadoc|docstring|docs?)\b",
}
_JUMP = re.compile(r"\s*(?:return|throw|raise|continue|break|goto|next|panic|exit)\b")
_DEBUGGING = re.compile(
    r"\s*(?:debugger|binding\.(?:pry|irb)|byebug|breakpoint\(|i?pdb\.set_trace|dbg!|var_dump|dd\("
    r"|console\.log|System\.(?:out|err)\.print|fmt\.Print|Console\.WriteLine|print(?:f|ln!?|_r)?\("
    r"|puts )"
)
_MAX_STATEMENTS = 14


def is_kind(code: Code, line: int, kind: str) -> bool:
    if kind == "comment":
        return code.is_comment(line)
    return re.match(KINDS[kind], code.lines[line][:300]) is not None


def is_debugging(code: Code, line: int) -> bool:
    return _DEBUGGING.match(code.lines[line]) is not None


def trailing_comment(code: Code, line: int) -> Splice | None:
    tokens = code.tokens_on(line)
    start = next((i for i in tokens if code.zones[i] == Zone.COMMENT), tokens.start)
    whole = start > tokens.start and code.zones[tokens[-1]] == Zone.COMMENT
    return code.remove(range(start, tokens.stop)) if whole else None


def without_lines(code: Code, lines: range) -> Splice:
    """Remove the lines, and a blank line that would be left doubled or against a brace."""
    first, stop = lines.start, lines.stop
    opens = first > 0 and code.lines[first - 1].rstrip().endswith("{")
    closes = stop < len(code.lines) and code.lines[stop].strip() == "}"
    if code.is_blank(stop) and (code.is_blank(first - 1) or opens):
        stop += 1
    elif code.is_blank(first - 1) and closes:
        first -= 1
    return code.replace_lines(range(first, stop))


def _unit(code: Code, line: int) -> range:
    return comment_run(code, line) if code.is_comment(line) else statement_from(code, line)


def _leaves_before(code: Code, header: int) -> bool:
    """An `else` is needless only after a branch that returns or jumps."""
    above = (code.lines[n].strip() for n in range(header - 1, code.context.start - 1, -1))
    last = next((n for n, text in enumerate(above, 1) if text not in ("", "}")), 1)
    return any(_JUMP.match(text) for text in code.lines[max(0, header - last - 2) : header])


def needless_else(code: Code, line: int) -> list[Splice]:
    text, block = code.lines[line].strip(), statement_from(code, line, branches=False)
    if not _leaves_before(code, line):
        return []
    if text == "} else {" and code.lines[block[-1]].strip() == "}":
        unwrapped = [f"{code.indent(line)}}}", *shifted(code, block[1:-1], -1)]
        return [code.replace_lines(block, unwrapped)]
    return [code.replace_lines(block, shifted(code, block[1:], -1))] if text == "else:" else []


def _unwrapped(code: Code, first: int) -> Iterator[tuple[int, list[Splice]]]:
    """Keep one branch of the block that opens here, and drop the rest."""
    whole = statement_from(code, first)
    indent = code.indent(first)
    frame = [n for n in whole if not code.is_blank(n) and code.indent(n) == indent]
    stops = [*frame[1:], whole.stop]
    bodies = [range(a + 1, b) for a, b in zip(frame, stops, strict=True) if b > a + 1]
    for number, body in enumerate(bodies[:3]):
        yield number, [code.replace_lines(whole, shifted(code, body, -1))]
    for header, stop in zip(frame[1:], stops[1:], strict=True):
        if stop < whole.stop and code.lines[header].lstrip().startswith(
            ("} else if", "} catch", "elif")
        ):
            yield 5, [code.replace_lines(range(header, stop))]
    if len(frame) > 1 and (second := re.match(r"\s*(?:\} else |el)(if\b.*)", code.lines[frame[1]])):
        yield 6, [code.replace_lines(range(first, frame[1] + 1), [indent + second[1]])]
    if len(bodies) > 1:
        last = bodies[-1]
        header = last.start - 1 - (code.lines[last.start - 1].strip() == "{")
        closer = [f"{indent}}}"] if code.lines[header].lstrip().startswith("}") else []
        tail = range(header, whole.stop)
        yield 3, [code.replace_lines(tail, closer)]
        if re.match(r"\W*else\W*$", code.lines[header]) and _leaves_before(code, header):
            yield 4, [code.replace_lines(tail, closer + shifted(code, last, -1))]


def _around_comment(code: Code) -> Iterator[Edit]:
    first, last = code.commented.start, code.commented.stop - 1
    yield edit("remove", code.replace_lines(code.commented), reach=0)
    filled = [n for n in range(first, min(last + 3, code.context.stop)) if not code.is_blank(n)]
    if not filled:
        return
    first = filled[0]
    own = _unit(code, first) if starts_statement(code, first) else range(first, first)
    own = range(own.start, max(own.stop, last + 1))
    yield edit("remove", without_lines(code, own), reach=1)
    if code.is_comment(own.start - 1):
        described = range(comment_run(code, own.start - 1).start, own.stop)
        yield edit("remove", without_lines(code, described), reach=2)
    parent = parent_line(code, first)
    if parent is not None and parent > 0:
        yield edit("remove", without_lines(code, statement_from(code, parent)), reach=3)
    for sibling in (own.stop, own.start - 1):
        if (
            sibling in code.context
            and starts_statement(code, sibling)
            and code.indent(sibling) == code.indent(first)
        ):
            other = _unit(code, sibling)
            both = range(min(own.start, other.start), max(own.stop, other.stop))
            yield edit("remove", without_lines(code, both), reach=4 + (sibling < first))
            yield edit("remove", without_lines(code, other), reach=6 + (sibling < first))
    for header in {first, parent or first}:
        if re.match(r"\s*(?:if|try|synchronized|unless|with|for|lock|using)\b", code.lines[header]):
            for part, splices in _unwrapped(code, header):
                yield edit("unwrap", splices, shape=part, reach=header != first)
    for index in [i for i in code.code_on(own) if declares(code, i)][:1]:
        users = {code.line_of(i) for i in code.positions[code.tokens[index]] if i >= index}
        units = _outermost([statement_from(code, n) for n in users])
        if 1 < len(units) <= 4:
            yield edit("remove", map(code.replace_lines, units), reach=8)
    if splice := trailing_comment(code, last):
        yield edit("remove", splice, reach=9)


def _outermost(units: list[range]) -> list[range]:
    kept: list[range] = []
    for unit in sorted(units, key=lambda lines: (lines.start, -lines.stop)):
        if not kept or unit.start >= kept[-1].stop:
            kept.append(unit)
    return kept


def _by_kind(code: Code, remark: Remark) -> Iterator[Edit]:
    for kind, words in _KIND_WORDS.items():
        if not remark.says(words):
            continue
        lines = [
            n for n in (code.nearby if code.pointed else code.commented) if is_kind(code, n, kind)
        ]
        units = _outermost([_unit(code, n) for n in lines])
        for unit in units[:6]:
            yield edit(
                "remove",
                without_lines(code, unit),
                cue=1,
                sites=len(units),
                all_sites=len(units) == 1,
            )
            for part, splices in _unwrapped(code, unit.start) if kind == "check" else ():
                yield edit("unwrap", splices, shape=part, cue=1, sites=len(units))
        if len(units) > 1:
            yield edit(
                "remove", map(code.replace_lines, units), cue=1, sites=len(units), all_sites=1
            )
        for line in code.commented if kind in ("comment", "todo") else ():
            if splice := trailing_comment(code, line):
                yield edit("remove", splice, cue=1, reach=9)
    for line in code.nearby if remark.says(r"\belse\b|\btry\b|\bcatch\b|early return") else ():
        if (
            re.match(r"\s*(?:if|try)\b", code.lines[line])
            and statement_from(code, line).stop > code.commented.start
        ):
            for part, splices in _unwrapped(code, line):
                yield edit("unwrap", splices, shape=part, cue=1 + remark.says(r"\belse\b"))


def _by_mention(code: Code, mentions: Sequence[Mention]) -> Iterator[Edit]:
    named: list[list[range]] = []
    for mention in (m for m in mentions if not m.is_phrase):
        spans = locate(code, mention.snippet, code.nearby)
        lines = [range(code.line_of(s.start), code.line_of(s.stop - 1) + 1) for s in spans]
        units = _outermost(
            [
                range(n.start, max(n.stop, statement_from(code, n.start).stop))
                for n in lines
                if n.start or len(code.lines) < 4
            ]
        )
        facts = mention.evidence() | {"sites": len(units)}
        for unit in units[:3] if len(units) <= 4 else ():
            yield edit("remove", without_lines(code, unit), **facts, all_sites=len(units) == 1)
        if 1 < len(units) <= 4:
            yield edit("remove", map(code.replace_lines, units), **facts, all_sites=1)
        named += [units] if mention.snippet.quoting and 0 < len(units) <= 2 else []
    if len(named) > 1:
        every = _outermost([unit for units in named for unit in units])
        yield edit("remove", map(code.replace_lines, every), sites=len(every), reach=13)


def removals(code: Code, remark: Remark, mentions: Sequence[Mention]) -> Iterator[Edit]:
    if code.pointed:
        yield from _around_comment(code)
    yield from _by_kind(code, remark)
    yield from _by_mention(code, mentions)
    if (not code.pointed or len(code.commented) > 2) and remark.says(REMOVING + r"|\bwhy\b|\bneed"):
        lines = [n for n in code.commented if starts_statement(code, n)]
        units = list(dict.fromkeys(_unit(code, n) for n in lines))
        for unit in units if len(units) <= _MAX_STATEMENTS else ():
            yield edit("remove", without_lines(code, unit), reach=10, sites=len(units))
            if code.is_comment(unit.start) and unit.stop in code.commented:
                described = range(unit.start, statement_from(code, unit.stop).stop)
                yield edit("remove", without_lines(code, described), reach=11, sites=len(units))
    for line in code.commented if remark.says(r"\belse\b|early return") else ():
        if splices := needless_else(code, line):
            yield edit("unwrap", splices, shape=4, cue=2)
    stripped = [code.lines[n].strip() for n in code.commented]
    for line, text in zip(code.commented, stripped, strict=True):
        if (
            len(text) > 8
            and stripped.count(text) == 2
            and remark.says(r"duplicat|twice|repeat|already")
        ):
            yield edit("remove", code.replace_lines(range(line, line + 1)), reach=12, cue=1)
