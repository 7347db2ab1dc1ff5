"""The revision paper's six datasets: the official files where a user has them, else stand-ins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from eval.datasets import official, revision
from eval.datasets.revision import Row

_STAND_INS = {
    "codereviewer": (
        "codereviewer-test",
        ("codereviewer-train", "codereview-new"),
        "2,425 of the 13,104 test rows, and other training rows",
    ),
    "tufano": (
        "tufano2022",
        ("tufano2021-val",),
        "500 of the test rows, with Tufano 2021's validation rows for training",
    ),
}
_OFFICIAL = {
    "codereviewer": (official.codereviewer_file, official.load_codereviewer),
    "tufano": (official.tufano_file, official.load_tufano),
}


@dataclass(frozen=True)
class Benchmark:
    train: Sequence[Row]
    test: Sequence[Row]
    difference: str = ""
    """How these rows differ from the paper's."""


@lru_cache(maxsize=2)
def load_benchmark(data_dir: Path, name: str) -> Benchmark:
    if name in revision.DACT_PROJECTS:
        return _dact(data_dir, name)
    if name == "tufano-no-comment":
        whole = load_benchmark(data_dir, "tufano")
        return replace(whole, train=_uncommented(whole.train), test=_uncommented(whole.test))
    file, read = _OFFICIAL[name]
    if (data_dir / file("test")).is_file():
        return Benchmark(list(read(data_dir, "train")), list(read(data_dir, "test")))
    test, training, difference = _STAND_INS[name]
    train = [row for each in training for row in revision.load(data_dir, each)]
    return Benchmark(train, revision.load(data_dir, test), difference)


def _dact(data_dir: Path, project: str) -> Benchmark:
    whole = (data_dir / "revision" / "dact" / project / "train").is_dir()
    train, test = (
        revision.load(data_dir, f"dact-{project}-{part}")
        for part in ("train" if whole else "eval", "test")
    )
    return Benchmark(train, test, "" if whole else "the validation rows stand in for training")


def _uncommented(rows: Sequence[Row]) -> list[Row]:
    return [replace(row, request=replace(row.request, comment="")) for row in rows]
