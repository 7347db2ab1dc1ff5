"""What an operator gives. An operator is a module with `carry_out(intent, code)`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from models.revise.code.splices import Splice


@dataclass(frozen=True)
class Edit:
    splices: Sequence[Splice]
    """Offsets count in `Code.text`. They must not overlap, and may come in any order."""
    operator: str
    summary: str
    """A few plain words of ours, such as `removes the line`. Of others' text, only names."""
    evidence: Mapping[str, float] = field(default_factory=dict)
    """What may tell the ranker whether it is right."""
    files: Mapping[str, Sequence[Splice]] = field(default_factory=dict)
    """Splices for the pull request's other files, which count in `Code.other(path).text`."""
    caveat: str = ""
    """What the author should know before clicking."""
    evident: bool = False
    """The code has one place that takes such an offer, as a flag fits only its command."""
