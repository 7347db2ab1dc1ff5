"""What an experiment declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from eval.metrics.case import Case
from eval.runs.context import Context

__all__ = ["Case", "Experiment", "Option", "Outcome", "Trial"]


@dataclass(frozen=True)
class Outcome:
    cases: Sequence[Case] = ()
    note: str = ""
    """How this run's model, sample or protocol differs from the paper's."""
    values: Mapping[str, float] = field(default_factory=dict)
    """Figures that no metric derives from the cases."""


@dataclass(frozen=True)
class Trial:
    """One system on one dataset. It fills a cell for each metric."""

    paper: str
    table: str
    dataset: str
    system: str
    published: Mapping[str, float | None]
    """Each metric to report, with the paper's value as a fraction if it gives one."""
    measure: Callable[[Context], Outcome]
    note: str = ""
    costly: str = ""
    """Why it runs only when asked for by `--all` or `--only`."""
    flags: str = ""
    """What the command that runs it needs besides, such as `--model NAME`."""
    baseline: str = ""
    """The system of the same dataset that it is tested against."""

    @property
    def name(self) -> str:
        return f"{self.table}/{self.dataset}/{self.system}"


@dataclass(frozen=True)
class Option:
    default: str
    help: str


@dataclass(frozen=True)
class Experiment:
    trials: Callable[[Mapping[str, str]], Iterable[Trial]]
    """Given every option's value. It declares, and computes nothing."""
    options: Mapping[str, Option] = field(default_factory=dict)
    reads_public_data: bool = True
