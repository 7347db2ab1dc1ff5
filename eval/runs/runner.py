"""Running an experiment's trials, and scoring them."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from eval.datasets.files import MissingDataError
from eval.metrics import estimate
from eval.metrics.significance import bonferroni, paired_p_value
from eval.runs.context import Context
from eval.runs.errors import NotRun
from eval.runs.experiment import Experiment, Outcome, Trial
from eval.runs.provenance import provenance
from eval.runs.store import Cell, Run, Store
from models.errors import NitmendError


def run(
    name: str,
    experiment: Experiment,
    context: Context,
    out: Path,
    *,
    only: Sequence[str] = (),
    everything: bool = False,
) -> Run:
    """Trials that `out` already holds are kept, unless they are asked for and out of date."""
    command = _command(name, context)
    context = replace(context, options=with_defaults(experiment, context.options))
    trials = list(experiment.trials(context.options))
    wanted = select(trials, only) if only else [t for t in trials if everything or not t.costly]
    store, made_by = Store(out), provenance(context)
    task = context.progress.add_task(name, total=len(wanted))
    cells: list[Cell] = []
    for trial in trials:
        kept, kept_by = store.finished(trial.name)
        is_wanted = trial in wanted
        if is_wanted and kept_by != made_by:
            context.progress.update(task, description=trial.name)
            cells += _measure(trial, context, command, store, made_by)
        else:
            cells += kept or _not_run(trial, command, trial.costly or "not selected")
        context.progress.advance(task, is_wanted)
    names = {trial.name for trial in wanted}
    obstacles = [cell.not_run for cell in cells if cell.not_run and cell.trial in names]
    finished = Run(name, _with_p_values(cells, store), made_by, out, obstacles)
    store.save_run(finished)
    return finished


def with_defaults(experiment: Experiment, chosen: Mapping[str, str]) -> dict[str, str]:
    if unknown := sorted(chosen.keys() - experiment.options.keys()):
        known = ", ".join(experiment.options) or "none"
        raise NitmendError(f"This experiment has no option {unknown[0]!r}. Its options: {known}.")
    return {key: chosen.get(key, option.default) for key, option in experiment.options.items()}


def select(trials: Sequence[Trial], patterns: Iterable[str]) -> list[Trial]:
    """A pattern is a trial's whole name, or else any part of one, with `*` for any text."""
    names: set[str] = set()
    for pattern in patterns:
        glob = f"*{pattern.lower()}*".replace("[", "[[]")
        found = {trial.name for trial in trials if fnmatchcase(trial.name.lower(), glob)}
        if not found:
            raise NitmendError(f"No trial matches {pattern!r}. `bot-eval list NAME` shows them.")
        names |= {pattern} if pattern in found else found
    return [trial for trial in trials if trial.name in names]


def _measure(
    trial: Trial, context: Context, command: str, store: Store, made_by: object
) -> list[Cell]:
    try:
        outcome = trial.measure(context)
    except (NotRun, MissingDataError) as reason:
        return _not_run(trial, command, str(reason))
    limited = f"--limit {context.limit}" if context.limit else ""
    note = "; ".join(filter(None, (trial.note, outcome.note, limited)))
    cells = [
        replace(_scored(cell, outcome, context.seed), note=note)
        for cell in _cells(trial, f"{command} --only {shlex.quote(trial.name)}")
    ]
    store.save_trial(cells, outcome.cases, made_by)
    return cells


def _scored(cell: Cell, outcome: Outcome, seed: int) -> Cell:
    cell = replace(cell, examples=len(outcome.cases) or None)
    if cell.metric in outcome.values:
        return replace(cell, measured=outcome.values[cell.metric])
    found = estimate(cell.metric, outcome.cases, seed) if outcome.cases else None
    if found is None:
        return replace(cell, not_run="undefined on these examples")
    return replace(cell, measured=found.value, low=found.low, high=found.high)


def _not_run(trial: Trial, command: str, why: str) -> list[Cell]:
    flags = "" if trial.flags.split(" ")[0] in command.split() else trial.flags
    command = " ".join(filter(None, (command, flags, "--only", shlex.quote(trial.name))))
    return [replace(cell, note=trial.note, not_run=why) for cell in _cells(trial, command)]


def _cells(trial: Trial, command: str) -> list[Cell]:
    place = trial.paper, trial.table, trial.dataset, trial.system
    return [
        Cell(*place, metric, published, baseline=trial.baseline, command=command)
        for metric, published in trial.published.items()
    ]


def _command(name: str, context: Context) -> str:
    words = ["bot-eval", "reproduce", name]
    for flag, value in ("--model", context.model), ("--limit", context.limit):
        words += [flag, str(value)] if value else []
    words += ["--seed", str(context.seed)] if context.seed else []
    for key, setting in context.options.items():
        words += ["--set", f"{key}={setting}"]
    return shlex.join(words)


def _with_p_values(cells: Sequence[Cell], store: Store) -> list[Cell]:
    """Each table's comparisons are one family, for Bonferroni's correction."""
    measured = {cell.trial: cell for cell in cells if cell.measured is not None}
    raw = {}
    for trial, cell in measured.items():
        rivals = [
            c for c in measured.values() if (c.dataset, c.system) == (cell.dataset, cell.baseline)
        ]
        rival = min(rivals, key=lambda other: other.table != cell.table, default=None)
        p_value = paired_p_value(store.cases(trial), store.cases(rival.trial)) if rival else None
        if p_value is not None:
            raw[trial] = p_value
    family = Counter(measured[trial].table for trial in raw)
    return [
        replace(cell, p_value=bonferroni(raw[cell.trial], family[cell.table]))
        if cell.trial in raw
        else cell
        for cell in cells
    ]
