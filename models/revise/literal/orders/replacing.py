"""Orders to put one thing in place of another, named or not."""

import re
from collections.abc import Iterator
from dataclasses import replace

from models.revise.literal import spacing
from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.idioms.inferred import log_levels
from models.revise.literal.idioms.patterns import EXCEPTION
from models.revise.literal.layout import reindented
from models.revise.literal.names import SCALARS, targets
from models.revise.literal.orders.naming import refuse_if_done
from models.revise.literal.orders.order import AlreadyDoneError, Order, first_sure, sure
from models.revise.literal.quoted import loses_subject, placements
from models.revise.literal.remark import Quoting, Snippet
from models.revise.literal.rename import is_declared
from models.revise.literal.shapes import ACCESSORS, body_of, split
from models.revise.literal.substitution import name_substitutions, substitutions
from models.revise.literal.words import CONSTANTS, is_name

_LOG_LEVEL = re.compile("(?i)trace|debug|info|warn(?:ing)?|error")
_LITERAL = re.compile(r"-?\d[\w.]*|([\"']).*\1")
_TERSE_WORDS = 14


def swapped(order: Order) -> Iterator[Edit]:
    code, old, new = order.code, order.directive.old, order.directive.new
    if new is None or old is None:
        yield from used(order)
    elif {old.text.rstrip("s"), new.text.rstrip("s")} == {"tab", "space"}:
        yield sure(edit("spacing", spacing.retabbed(code, to_tabs=new.text.startswith("tab"))))
    elif kind := _type_of(order, new):
        yield sure(edit("substitute", kind), order.directive.firm)
    elif value := _value_of(order, new):
        asks_if = order.remark.says(r"\b(?:can|could) \S+ (?:ever )?be\b")
        yield sure(edit("substitute", value), order.directive.firm and not asks_if)
    elif order.directive.where != "value" or not is_name(old.tokens[-1] if old.tokens else ""):
        yield from _substituted(order, old, new)


def _type_of(order: Order, new: Snippet) -> Splice | None:
    """In "`timeout` should be a long", the name stays and its type changes."""
    code = order.code
    names = [span.start for span in order.named_spans() if is_declared(code, span.start)]
    if len(names) != 1 or new.text not in SCALARS:
        return None
    after = names[0] + 1 + (code.token(names[0] + 1) == ":")
    kind = after if code.language == "go" or after > names[0] + 1 else names[0] - 1
    return code.replace(kind, new.text) if code.token(kind) in SCALARS - {new.text} else None


def _value_of(order: Order, new: Snippet) -> Splice | None:
    """In "`timeout` should be 30", the name stays and its value changes."""
    code = order.code
    names = [
        span for span in order.named_spans() if code.token(span.stop) in ("=", ":", ":=", "=>")
    ]
    literal = new.text in CONSTANTS or _LITERAL.fullmatch(new.text)
    if not literal or len(names) != 1 or not is_name(code.tokens[names[0][-1]]):
        return None
    line = code.line_of(names[0].start)
    rest = range(names[0].stop + 1, body_of(code, range(line, line + 1)).stop)
    value = next(iter(split(code, rest, frozenset(",;)}"))), None)
    return code.replace(value, new.text) if value else None


def _substituted(order: Order, old: Snippet, new: Snippet) -> Iterator[Edit]:
    code = order.code
    if any(code.find([*old.tokens, "->", *new.tokens], code.commented)):
        # The arrow is the code's own, so the comment only quotes it.
        if order.remark.prose.count(" ") < 2:
            raise AlreadyDoneError
        return
    renaming = False if order.directive.where == "in place" else None
    for lines in dict.fromkeys((code.commented, code.nearby)):
        if edits := list(substitutions(code, old, new, lines, renaming=renaming)):
            if not _speaks_of_value(order, old, new):
                clear = lines == code.commented and not _is_doubtful(order, old, new, edits[0])
                yield from first_sure(edits, clear)
            return
    refuse_if_done(code, old, new)


def _speaks_of_value(order: Order, old: Snippet, new: Snippet) -> bool:
    """As in "can `x` be null?"."""
    if old.text in CONSTANTS:
        return False
    if new.text in CONSTANTS and order.remark.says(r"\bbe (?:null|nil|none|true|false)"):
        return True
    plain = new.text in CONSTANTS or not new.quoting
    said = order.remark.says(rf"\bbe {re.escape(new.text.lower())}")
    return is_name(old.text) and plain and said and not _reads_as_code(order, old, new)


def _is_doubtful(order: Order, old: Snippet, new: Snippet, best: Edit) -> bool:
    # Unquoted English, as in "the test should be faster", is no substitution.
    english = order.directive.where == "in place" and not old.quoting and not new.quoting
    short = len(old.text) < 3 and old.text.lower() != new.text.lower()
    if best.evidence.get("partial") and (english or short):
        return True
    in_code = not order.code.region_at(best.splices[0].start)[2]
    wordy = new.quoting <= Quoting.BARE and re.search(r"[a-z] [a-z]+ [a-z]", new.text)
    code_in_prose = order.directive.where and "(" in new.text
    if wordy if in_code else code_in_prose:
        return True
    described = order.remark.says(rf"\bbe (?:an? |the )?{re.escape(new.text.lower())}\b")
    if described and not new.quoting and not _reads_as_code(order, old, new):
        return True
    scattered = len(best.splices) > 1 and best.origin != "literal.rename"
    return scattered and not order.code.pointed and not (is_name(old.text) and is_name(new.text))


def _reads_as_code(order: Order, old: Snippet, new: Snippet) -> bool:
    """Whether a bare word after "should be" is code, and not an adjective."""
    code = order.code
    if not new.text.replace("-", "").isalpha() or new.text in code.positions:
        return True
    return any(
        code.tokens[sites[0]] == old.text and (facts["kin"] or facts["similarity"] > 0.5)
        for _, sites, facts in targets(code, order.remark, new.text, 3)
    )


def used(order: Order) -> Iterator[Edit]:
    """The comment gives the new code, and leaves us to find what it replaces."""
    code, new = order.code, order.directive.new
    if new is None or not new.tokens:
        return
    if _replaces_the_lines(order, new):
        lines = reindented(code, new.text, code.commented.start)
        yield sure(edit("lines", code.replace_lines(code.commented, lines)))
    elif respaced := _respaced(code, new):
        yield sure(edit("spacing", respaced), code.pointed)
    elif any(code.find(new.tokens, code.commented)) and len(new.tokens) < 4:
        return
    elif _LOG_LEVEL.fullmatch(new.text) and (calls := log_levels(code, new.text.lower())):
        yield sure(edit("idiom", calls, shape=1), len(calls) == 1)
    elif re.fullmatch(EXCEPTION, new.text) and (thrown := list(raised(order))):
        yield from thrown
    elif new.tokens[1:] == ("(", ")") and _has_arguments(order, new.tokens[0]):
        # `name()` is how people write a function's name. Its arguments stay.
        named = replace(order.directive, new=Snippet(new.tokens[0], new.quoting))
        yield from used(replace(order, directive=named))
    elif len(new.tokens) == 1 and (best := targets(code, order.remark, new.text, 1)):
        _, sites, facts = best[0]
        if facts["margin"] > 0.25 and (facts["kin"] or facts["similarity"] > 0.55):
            # In `os.path.join`, "use pathlib" asks for more than another word.
            receiver = code.token(sites[0] + 1) in ACCESSORS and not new.quoting
            clear = code.pointed and not receiver and (len(sites) == 1 or not facts["kin"])
            yield from first_sure(name_substitutions(code, sites, new.text, renaming=None), clear)
    elif new.quoting and (bare := _bare_form(code, new)):
        yield sure(edit("quoted", code.replace(bare, new.text), similarity=1), code.pointed)
    elif new.quoting:
        yield from _fitted(order, new)


def raised(order: Order) -> Iterator[Edit]:
    code, new = order.code, order.directive.new
    starts = [i for i in code.code_on(code.commented) if code.tokens[i] in ("raise", "throw")]
    if new and new.quoting and all(map(is_name, new.text.split("."))) and len(starts) == 1:
        kind = starts[0] + 1 + (code.token(starts[0] + 1) == "new")
        if is_name(code.token(kind)) and code.token(kind + 1) == "(":
            yield sure(edit("substitute", code.replace(kind, new.text)), code.pointed)


def _respaced(code: Code, new: Snippet) -> Splice | None:
    """Where the code has the snippet with other spaces: `char* p` for `char *p`."""
    spans = list(code.find(new.tokens, code.commented)) if new.quoting >= Quoting.TICKS else []
    if len(spans) != 1:
        return None
    old = code.text_of(spans[0])
    if old == new.text or "\n" in old + new.text:
        return None
    return code.replace(spans[0], new.text)


def _bare_form(code: Code, new: Snippet) -> range | None:
    """Where the code has the snippet without the quotation marks around it."""
    first, *inner, last = new.tokens if len(new.tokens) > 2 else ("", "")
    spans = list(code.find(inner, code.commented)) if first == last in ('"', "'") else []
    return spans[0] if len(spans) == 1 and not code.zones[spans[0].start] else None


def _has_arguments(order: Order, name: str) -> bool:
    """Whether the word that `name` would replace is a function with arguments."""
    code, best = order.code, targets(order.code, order.remark, name, 1)
    return any(code.token(i + 1) == "(" and code.token(i + 2) != ")" for _, (i, *_), _ in best)


def _replaces_the_lines(order: Order, new: Snippet) -> bool:
    code = order.code
    old = [code.tokens[index] for index in code.code_on(code.commented)]
    same_depth = old.count("{") - old.count("}") == new.tokens.count("{") - new.tokens.count("}")
    told = order.remark.says(r"^\W*(?:nit\W+)?(?:please )?replace (?:this |it )?(?:with|by)")
    meant = order.directive.thing == "line" or (
        told and same_depth and new.quoting == Quoting.BLOCK
    )
    # A quoted statement often lacks its `;` or `{`, and is then fitted in like an expression.
    ending = code.lines[code.commented[-1]].rstrip()[-1:]
    whole = ending not in (";", "{", ":", ",") or new.text.rstrip().endswith((ending, "}"))
    return meant and whole and code.pointed and new.quoting >= Quoting.TICKS


def _fitted(order: Order, new: Snippet) -> Iterator[Edit]:
    code, remark = order.code, order.remark
    found = [
        each
        for each in placements(order.aligner, new)
        if each.origin in ("literal.quoted", "literal.lines") and not each.evidence.get("rank")
    ]
    if not found:
        return
    best = max(found, key=_fit)
    (start, end), (first, stop) = best.splices[0][:2], code.replace_lines(code.commented)[:2]
    whole = code.pointed and (start, end) == (first, stop)
    complete = whole or best.evidence.get("same_first") or best.evidence.get("shape") == 2
    # A long comment may quote code for many reasons. The ranker judges those.
    terse = len(remark.snippets) == 1 and remark.prose.count(" ") < _TERSE_WORDS
    clear = code.pointed and terse and not remark.says(r"\b(?:missing|add|also)\b")
    fits = start < stop and first < end and complete and _fit(best) >= (0.3 if whole else 0.7)
    replaced = code.tokens_between(start, end)
    same_role = bool(replaced) and not loses_subject(code, replaced, new.tokens)
    same_role = same_role and "return" not in {code.tokens[replaced[0]]} ^ {new.tokens[0]}
    yield sure(best, clear and fits and same_role and not re.search(r"\.\.\.|…", new.text))


def _fit(placement: Edit) -> float:
    facts = placement.evidence
    ends = facts.get("same_first", 0) * 0.15 + facts.get("same_last", 0) * 0.05
    return facts.get("similarity", 1) + ends + min(0.2, facts.get("margin", 0))
