"""Whether an edit is safe to click, whoever made it."""

from models.revise.checks.completion import complete
from models.revise.checks.verdicts import Verdict, first_fault, run_checks
from models.revise.code.endings import normalised, restored
from models.revise.request import Request

__all__ = ["Verdict", "complete", "first_fault", "normalised", "restored", "run_checks"]


def fault_in(path: str, source: str, revised: str, *, ordered: bool = False) -> str | None:
    return first_fault(Request(path, source, 1, 1, ""), revised, ordered=ordered)
