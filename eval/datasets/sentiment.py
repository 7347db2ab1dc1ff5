"""The sentiment datasets, with their labels as words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from eval.datasets.files import csv_rows
from eval.datasets.splits import Splits, normalise, shuffled, without_leaks, without_texts_of

FOLDS = 10
PAPER_SETS = ("code", "github", "app", "jira", "so")
SENTISEAD_SETS = ("jira-lin", "app-lin", "so-lin", "so-calefato", "jira-ortu")

_THREE_WAY = {"2": "negative", "0": "neutral", "1": "positive"}
_CODES = {
    "code": {"1": "negative", "0": "non-negative"},
    "github": _THREE_WAY,
    "app": _THREE_WAY,
    "jira": {"0": "negative", "1": "positive"},
    "so": _THREE_WAY,
}
_SIGNED = {"-1": "negative", "0": "neutral", "1": "positive"}
_FOLD_FILES = {"so-calefato": "so", "jira-ortu": "jira", "github": "github"}
_TOOL_COLUMNS = {
    "senti4sd": "senti4sd",
    "senticr": "senticr",
    "sentistrength-se": "sentistrengthse",
}

LABELS: Mapping[str, tuple[str, ...]] = {
    **{name: tuple(codes.values()) for name, codes in _CODES.items()},
    **{f"{name}-lin": tuple(_CODES[name].values()) for name in ("jira", "app", "so")},
    **{name: tuple(_SIGNED.values()) for name in _FOLD_FILES},
}


@dataclass(frozen=True)
class Unit:
    id: str
    dataset: str
    text: str
    label: str
    fold: int | None = None
    tools: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What the original tools said of it, where that was published."""


def load_split(data_dir: Path, name: str, split: str, *, drop_leaks: bool = True) -> list[Unit]:
    """One of the authors' splits: train, valid, test, sampled-test or all."""
    # The Google Play test split is so small that the paper scores all of it.
    part = "test" if (name, split) == ("app", "sampled-test") else split
    stem = name if part == "all" else f"{name}-{part}"
    units = [
        Unit(f"{stem}:{index}", name, _mended(name, row["sentence"]), _CODES[name][row["label"]])
        for index, row in enumerate(csv_rows(data_dir, f"sentiment/llm4sa4se/{stem}.csv"))
    ]
    held_out = {"train": ("valid", "test"), "valid": ("test",)}.get(split, ()) if drop_leaks else ()
    return without_texts_of(
        units, *(load_split(data_dir, name, other, drop_leaks=False) for other in held_out)
    )


def load_folds(data_dir: Path, name: str) -> list[Unit]:
    """A whole set in ten folds: the published ones, or our own for Lin's three sets."""
    if name not in _FOLD_FILES:
        units = load_split(data_dir, name.removesuffix("-lin"), "all")
        return in_folds([replace(unit, dataset=name) for unit in units])
    outputs = {row["id"]: row for row in csv_rows(data_dir, "sentiment/folds/combined_output.csv")}
    return [
        Unit(
            id=f"{name}:{row['id']}",
            dataset=name,
            text=_mended(name, row["text"]),
            label=_SIGNED[row["oracle"]],
            fold=int(row["dataset"].rpartition("_")[2]),
            tools={tool: _SIGNED[outputs[row["id"]][key]] for tool, key in _TOOL_COLUMNS.items()},
        )
        for row in csv_rows(data_dir, f"sentiment/folds/{_FOLD_FILES[name]}.csv")
    ]


def in_folds(units: Sequence[Unit]) -> list[Unit]:
    """Deal each label's texts round the folds. Copies of a text share a fold."""
    dealt: Counter[str] = Counter()
    folds: dict[str, int] = {}
    for unit in shuffled(units):
        key = normalise(unit.text)
        if key not in folds:
            folds[key] = dealt[unit.label] % FOLDS
            dealt[unit.label] += 1
    return [replace(unit, fold=folds[normalise(unit.text)]) for unit in units]


def load_pooled(data_dir: Path) -> Splits[Unit]:
    """Every set together, for the shipped model. No text is in two of the parts."""
    train, valid, test = (
        [unit for name in PAPER_SETS for unit in load_split(data_dir, name, split)]
        for split in ("train", "valid", "test")
    )
    # The folds of GitHub are the rows of its splits again, so they add nothing.
    for name in ("so-calefato", "jira-ortu"):
        for unit in load_folds(data_dir, name):
            (test if unit.fold == 0 else valid if unit.fold == 1 else train).append(unit)
    distinct = {(normalise(unit.text), unit.label): unit for unit in reversed(train)}
    return without_leaks(Splits(list(reversed(distinct.values())), valid, test))


def _mended(name: str, text: str) -> str:
    """The GitHub set was once read with the wrong quoting rules, which live comments never are."""
    return text.removesuffix('"').replace('""', '"') if name == "github" else text
