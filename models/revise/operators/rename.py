"""Rename something: every use in its scope, and never onto a name that is taken."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from models.revise.code.names import declarations_on, is_coined
from models.revise.code.source import Code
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
_ALIKE = 0.6
"""How like the new name a name must be, if the lines only use it."""
_CLEARLY_MORE = 0.15
_MAX_NAMES = 60
PUBLIC = "The old name is public, so files outside this pull request may still use it."


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    new = _bare(intent.offered)
    if intent.action is not Action.RENAME or not code.commented or not _is_name(code, new):
        return
    declared = {
        name: kind
        for name, kind in declarations_on(code, code.commented).items()
        if kind != "import"
    }
    old = _bare(intent.named) if intent.named else _meant(code, declared, intent.thing, new)
    if not old or old == new or not _is_name(code, old):
        return
    plan = plan_rename(code, old, new)
    files = elsewhere(code, plan) if plan else None
    if plan is None or files is None:
        return
    evidence = {
        "named": float(bool(intent.named)),
        "declared_here": float(old in declared),
        "declared_names": len(declared),
        "likeness": _likeness(old, new),
        "same_style": float(_style(old) == _style(new)),
        "coined": float(is_coined(new)),
        "other_files": len(files),
        **_plan_evidence(plan),
    }
    caveat = PUBLIC if plan.reach == "public" else ""
    yield Edit(plan.splices, "rename", f"renames the {plan.noun}", evidence, files, caveat)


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


def _meant(code: Code, declared: dict[str, Kind], thing: str, new: str) -> str:
    """The name that an offer with no old name is for. Empty where that is unclear."""
    names = [name for name, kind in declared.items() if kind == _KINDS.get(thing)] or [*declared]
    if new in names:
        return ""
    if len(names) == 1:
        return names[0]
    on_lines = re.compile(code.language.variables.name).findall(
        code.skeleton, *code.commented_offsets
    )
    choices = names or [*dict.fromkeys(on_lines)][:_MAX_NAMES]
    scores = {name: _likeness(name, new) - (_style(name) != _style(new)) / 4 for name in choices}
    best, second, *_ = [*sorted(scores.values(), reverse=True), 0.0, 0.0]
    if best - second >= _CLEARLY_MORE and best >= (_ALIKE / 1.5 if names else _ALIKE):
        return max(scores, key=scores.__getitem__)
    # A signature is mostly remarked on for the function's own name.
    functions = [name for name in names if declared[name] == "function"]
    return functions[0] if len(functions) == 1 and scores[functions[0]] == best else ""
