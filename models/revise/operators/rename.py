"""Rename something: every use in its scope, and never onto a name that is taken."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from models.revise.code.names import declarations_on, is_coined
from models.revise.code.source import Code
from models.revise.code.units import pointed_heads
from models.revise.comment.intents import Action, Intent
from models.revise.languages.schema import Kind
from models.revise.operators.edit import Edit
from models.revise.operators.rename_plan import Plan, plan_rename
from models.revise.operators.rename_reach import elsewhere

_KINDS: dict[str, Kind] = {
    "parameter": "parameter",
    "argument": "parameter",
    "function": "function",
    "method": "function",
    "test": "function",
    "keyword": "function",
    "class": "type",
    "type": "type",
    "struct": "type",
    "variable": "variable",
    "field": "variable",
    "constant": "variable",
}
_DECORATED = re.compile(r"(?:[\w$]+(?:\.|->|::))*+(?:[$@&#]\{?|--)?(.+?)\}?(?:\(.*\))?;?")
_PLACEHOLDER = re.compile(r"(?i:xxx|xyz|blah|something)|Foo(?![a-z])|(?:\b|_)foo(?:\b|_)|\.\.\.")
_SURE = 0.55
"""The score that a name needs, if the lines only use it."""
_CLEARLY_MORE = 0.1
_MAX_NAMES = 60
PUBLIC = "The old name is public, so files outside this pull request may still use it."


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    new = _bare(intent.offered)
    if intent.action is not Action.RENAME or not code.commented or not _is_name(code, new):
        return
    if _PLACEHOLDER.search(new):
        return
    lines, declared = _declared(code)
    if intent.named:
        old = _bare(intent.named)
    else:
        called = intent.offered.endswith(")")
        old = _meant(code, lines, declared, "function" if called else _KINDS.get(intent.thing), new)
    if not old or old == new or not _is_name(code, old):
        return
    plan = plan_rename(code, lines, old, new)
    files = elsewhere(code, plan) if plan else None
    if plan is None or files is None:
        return
    evidence = {
        "named": float(bool(intent.named)),
        "declared_here": float(old in declared),
        "distance": float(lines != code.commented),
        "declared_names": len(declared),
        "likeness": _likeness(old, new),
        "same_style": float(_style(old) == _style(new)),
        "coined": float(is_coined(new)),
        "other_files": len(files),
        **_plan_evidence(plan),
    }
    caveat = PUBLIC if plan.reach == "public" else ""
    plain = all(re.fullmatch(r"\w{1,40}", name) for name in (old, new))
    summary = f"renames `{old}` to `{new}`" if plain else f"renames the {plan.noun}"
    yield Edit(plan.splices, "rename", summary, evidence, files, caveat)


def _declared(code: Code) -> tuple[range, dict[str, Kind]]:
    """The lines that the comment is about, and the names that they declare."""
    for lines in pointed_heads(code):
        found = declarations_on(code, lines)
        declared: dict[str, Kind] = {name: kind for name, kind in found.items() if kind != "import"}
        if declared:
            return lines, declared
        if re.search(r"\w[.(]|->", code.skeleton[slice(*code.commented_offsets)]):
            break
    return code.commented, {}


def _plan_evidence(plan: Plan) -> dict[str, float]:
    return {
        "sites": len(plan.splices),
        "unclaimed": plan.unclaimed,
        "undeclared": float(not plan.declared),
        "public": float(plan.reach == "public"),
        f"renames.{plan.noun}": 1.0,
    }


def _bare(text: str) -> str:
    """`self.size`, `${size}` and `size()` all give `size`."""
    found = _DECORATED.fullmatch(text.strip()[:200])
    return found[1] if found else ""


def _is_name(code: Code, name: str) -> bool:
    language = code.language
    return bool(re.fullmatch(language.variables.name, name)) and name not in language.keywords


def _style(name: str) -> tuple[bool, bool]:
    return name.lstrip("_")[:1].isupper(), name.isupper() and len(name) > 1


def _likeness(old: str, new: str) -> float:
    words = (re.sub(r"(?<=[a-z\d])(?=[A-Z])|_", " ", name).lower() for name in (old, new))
    return fuzz.token_sort_ratio(*words) / 100


def _meant(code: Code, lines: range, declared: dict[str, Kind], kind: Kind | None, new: str) -> str:
    """The name that an offer with no old name is for. Empty where that is unclear."""
    names = [name for name in declared if declared[name] == kind] or [*declared]
    start, end = code.offsets[lines.start], code.offsets[lines.stop]
    words = re.compile(code.language.variables.name).findall(code.skeleton, start, end)
    used = [word for word in dict.fromkeys(words) if word not in declared][:_MAX_NAMES]
    if new in names:
        return ""
    scores = {name: _fit(code, lines, name, declared[name], new) for name in names}
    for name in used:
        alike = _likeness(name, new)
        if alike >= _SURE and name != new and _style(name) == _style(new):
            called = re.search(rf"{re.escape(name)}\(", code.skeleton[start:end])
            # A variable is often named after the call or the type beside it.
            scores[name] = alike - (0.5 if names and called else 0.15 if names else 0)
    best, second, *_ = [*sorted(scores.values(), reverse=True), -1.0, -1.0]
    return max(scores, key=scores.__getitem__) if best - second >= _CLEARLY_MORE else ""


def _fit(code: Code, lines: range, name: str, kind: Kind, new: str) -> float:
    """How well the new name suits this declared one."""
    text = code.skeleton[code.offsets[lines.start] : code.offsets[lines.stop]]
    alike = _likeness(name, new) - (_style(name) != _style(new)) / 4
    first = re.match(r"_*[A-Za-z][a-z]*", new)
    starts_calls = first and re.search(rf"\b{first[0]}(?:[A-Z_]\w*)?\(", code.skeleton)
    if kind == "function":
        return alike + 0.1 + 0.25 * bool(starts_calls) - 0.3 * (is_coined(name) > is_coined(new))
    typed = re.search(
        rf"(\w+)[>*& ]+{re.escape(name)}\b|\b{re.escape(name)}:? [*\w]*\.?(\w+)", text
    )
    by_type = typed and new.lower().rstrip("s") in (typed[1] or typed[2]).lower()
    return max(alike, 0.6 * bool(by_type)) + 0.1 * (len(name) < 3)
