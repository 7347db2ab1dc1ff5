"""A run's folder: its cells, its provenance, and a line per example."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from eval.metrics.case import Case
from eval.runs.files import digest, write_whole
from models.errors import NitmendError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Cell:
    """An entry of results.json. docs/evaluation.md describes the fields."""

    paper: str
    table: str
    dataset: str
    system: str
    metric: str
    published: float | None
    measured: float | None = None
    low: float | None = None
    high: float | None = None
    examples: int | None = None
    baseline: str = ""
    p_value: float | None = None
    note: str = ""
    not_run: str = ""
    command: str = ""

    @property
    def trial(self) -> str:
        return f"{self.table}/{self.dataset}/{self.system}"


@dataclass(frozen=True)
class Run:
    experiment: str
    cells: Sequence[Cell]
    provenance: Mapping[str, Any]
    folder: Path
    obstacles: Sequence[str] = ()
    """Why trials that were asked for did not run."""


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save_trial(self, cells: Sequence[Cell], cases: Sequence[Case], made_by: object) -> None:
        lines = "".join(json.dumps(vars(case)) + "\n" for case in cases)
        write_whole(self._path("examples", cells[0].trial, ".jsonl"), lines)
        # Written last: it is what marks the trial as finished.
        self._write(self._path("trials", cells[0].trial, ".json"), cells=cells, provenance=made_by)

    def finished(self, trial: str) -> tuple[list[Cell], object]:
        """The cells that a trial left, if any, and the provenance of the run that made them."""
        path = self._path("trials", trial, ".json")
        if not path.is_file():
            return [], None
        saved = _read(path)
        return [Cell(**cell) for cell in saved["cells"]], saved["provenance"]

    def cases(self, trial: str) -> list[Case]:
        path = self._path("examples", trial, ".jsonl")
        lines = path.read_bytes().splitlines() if path.is_file() else []
        return [Case(**json.loads(line)) for line in lines]

    def save_run(self, run: Run) -> None:
        self._write(self._folder / "run.json", experiment=run.experiment, provenance=run.provenance)
        write_whole(self._folder / "results.json", cells_as_json(run.cells) + "\n")

    def load_run(self) -> Run:
        saved = _read(self._folder / "run.json")
        cells = [Cell(**cell) for cell in _read(self._folder / "results.json")]
        return Run(saved["experiment"], cells, saved["provenance"], self._folder)

    def _path(self, room: str, trial: str, suffix: str) -> Path:
        readable = re.sub(r"[^a-z0-9]+", "-", trial.lower()).strip("-")[:100]
        return self._folder / room / f"{readable}-{digest(trial)[:6]}{suffix}"

    def _write(self, path: Path, **content: object) -> None:
        record = {"format_version": FORMAT_VERSION, **content}
        write_whole(path, json.dumps(record, indent=1, default=vars) + "\n")


def cells_as_json(cells: Sequence[Cell]) -> str:
    return json.dumps([asdict(cell) for cell in cells], indent=1)


def _read(path: Path) -> Any:
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise NitmendError(
            f"{path} is missing or damaged. Run `bot-eval reproduce` into a new folder."
        ) from error
    if isinstance(saved, dict) and saved.get("format_version", 0) > FORMAT_VERSION:
        raise NitmendError(f"{path} was written by a newer Nitmend. Upgrade, or use a new folder.")
    return saved
