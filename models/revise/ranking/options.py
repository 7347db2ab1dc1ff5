"""The distinct revisions on offer, whoever proposed them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from models.revise.lines import changed_span, split_lines
from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, apply, overlap

MAX_OPTIONS = 150
_LOWER_IS_BETTER = ("rank", "order", "sites", "block", "sequel")
_VARIANT = ("shape", "reach")


@dataclass
class Option:
    edit: Edit
    """As its first proposer wrote it."""
    evidence: dict[str, float] = field(default_factory=dict)
    """From every proposer."""

    @property
    def from_model(self) -> bool:
        return "model.votes" in self.evidence

    def absorb(self, edit: Edit) -> None:
        side = edit.origin.partition(".")[0]
        facts = {f"{side}.{name}": value for name, value in edit.evidence.items()}
        if side == "literal":
            facts.setdefault("literal.sequel", -1)
        # What a shape or a reach means depends on who reports it.
        variants = [facts.pop(f"{side}.{name}", None) for name in _VARIANT]
        facts[edit.origin] = next((value for value in variants if value is not None), 0)
        for name, value in facts.items():
            known = self.evidence.get(name, value)
            lower = name.endswith(_LOWER_IS_BETTER) or name == edit.origin
            self.evidence[name] = float(min(known, value) if lower else max(known, value))
        self.evidence[f"{side}.votes"] = self.evidence.get(f"{side}.votes", 0) + 1


def splices_between(code: Code, revised: str) -> tuple[Splice, ...]:
    """The runs of lines in which a normalised revision differs from the code."""
    old, new = split_lines(code.text), split_lines(revised)
    span = changed_span(old, new)
    head, tail = span.first - 1, len(old) - span.last
    middle = new[head : len(new) - tail]
    return tuple(
        Splice(code.offsets[head + i], code.offsets[head + j], "".join(middle[k:m]))
        for tag, i, j, k, m in SequenceMatcher(None, span.of(old), middle).get_opcodes()
        if tag != "equal"
    )


def gather(code: Code, edits: Iterable[Edit]) -> list[Option]:
    """Edits that differ only in white space are one option, unless that is all they change."""
    usable = [edit for edit in edits if edit.splices and not overlap(edit.splices)]
    start = min((edit.splices[0].start for edit in usable), default=0)
    end = max((edit.splices[-1].end for edit in usable), default=0)
    original = code.text[start:end]
    squeezed = "".join(original.split())
    options: dict[str, Option] = {}
    for edit in usable:
        revised = apply(code.text, edit.splices, start, end)
        key = "".join(revised.split())
        key = f" {revised}" if key == squeezed else key
        room = len(options) < MAX_OPTIONS or edit.origin.startswith("model.")
        if revised != original and (room or key in options):
            options.setdefault(key, Option(edit)).absorb(edit)
    return list(options.values())
