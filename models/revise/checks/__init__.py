"""Whether an edit is safe to click, whoever made it."""

from models.revise.checks.completion import complete
from models.revise.checks.verdicts import Verdict, first_fault, run_checks, until_fault
from models.revise.code.endings import normalised, restored

__all__ = [
    "Verdict",
    "complete",
    "first_fault",
    "normalised",
    "restored",
    "run_checks",
    "until_fault",
]
