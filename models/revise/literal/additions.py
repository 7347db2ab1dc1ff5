"""Adding what a comment quotes to what is there: an argument, a condition, a link of a chain."""

from collections.abc import Iterator, Sequence

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.mentions import Mention
from models.revise.literal.remark import Remark, Snippet
from models.revise.literal.shapes import COMPARISONS, arguments, chains, inside
from models.revise.literal.words import CONTROL, KEYWORDS, is_name

_MAX_TOKENS = 16
_MAX_SITES = 4
_MAX_MENTIONS = 3


def _arguments(code: Code, snippet: Snippet) -> Iterator[Splice]:
    for index in code.code_on(code.commented):
        callee = code.token(index - 1)
        if code.tokens[index] == "(" and index in code.partner and is_name(callee):
            items = arguments(code, index)
            if callee in CONTROL or snippet.text in map(code.text_of, items):
                continue
            yield (
                code.after(items[-1][-1], f", {snippet.text}")
                if items
                else code.after(index, snippet.text)
            )


def _conditions(code: Code, snippet: Snippet) -> Iterator[Splice]:
    if COMPARISONS.isdisjoint(snippet.tokens) and snippet.tokens[-1] != ")":
        return
    for index in code.code_on(code.commented):
        if code.tokens[index] == "if" and code.token(index + 1) == "(":
            condition = inside(code, index + 1)
            for operator in ("&&", "||") if condition else ():
                yield code.after(condition[-1], f" {operator} {snippet.text}")
                yield code.before(condition.start, f"{snippet.text} {operator} ")


def _links(code: Code, snippet: Snippet) -> Iterator[Splice]:
    link = snippet.text.lstrip(".")
    if not is_name(link.partition("(")[0]) or not link.endswith(")"):
        return
    for parts in chains(code, code.commented):
        if len(parts) > 1 and code.token(parts[-1].start - 1) == ".":
            yield code.before(parts[-1].start, f"{link}.")
            yield code.after(parts[-1][-1], f".{link}")


_ADDITIONS = (
    (_arguments, r"\b(?:add\w*|pass\w*|missing|includ\w+|param\w*|arg\w*|also|too|specify|set)\b"),
    (_conditions, r"\b(?:add\w*|also|too|check\w*|missing|condition|as well|only|guard)\b"),
    (_links, r"\b(?:add\w*|also|missing|append|call\w*|chain|need|forgot)\b"),
)


def additions(code: Code, remark: Remark, mentions: Sequence[Mention]) -> Iterator[Edit]:
    offered = [
        each
        for each in mentions
        if each.snippet.quoting
        and not (each.unwanted or each.forbidden or each.is_phrase)
        and len(each.snippet.tokens) <= _MAX_TOKENS
        and "\n" not in each.snippet.text
        and (each.snippet.tokens[0] not in KEYWORDS or len(each.snippet.tokens) == 1)
    ]
    for shape, (addition, cue) in enumerate(_ADDITIONS):
        for order, mention in enumerate(offered[:_MAX_MENTIONS] if remark.says(cue) else ()):
            splices = list(addition(code, mention.snippet))
            facts = mention.evidence() | {"order": order, "sites": len(splices), "shape": shape}
            for rank, splice in enumerate(splices[:_MAX_SITES]):
                yield edit("addition", splice, **facts, rank=rank)
