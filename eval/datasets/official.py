"""The papers' full datasets, for users who have them. No reader here has met a real file."""

import re
from collections.abc import Iterator
from pathlib import Path

from eval.datasets.files import MissingDataError, locate, text_lines
from eval.datasets.revision import Row, marked_row, whole_row, without_markers
from eval.datasets.sentiment import Unit, in_folds
from models.errors import NitmendError
from models.tables import Field, read_records

_CODEREVIEWER_FIELDS = [Field(name) for name in ("old", "new", "comment", "lang")]
_TUFANO_LINE = re.compile(r"<code>(.*)</code><technical_language>(.*)</technical_language>\t(.*)")
_UDDIN_LABELS = {"p": "positive", "n": "negative", "o": "neutral"}


def codereviewer_file(part: str) -> str:
    return f"official/codereviewer/ref-{part}.jsonl"


def tufano_file(part: str) -> str:
    return f"official/tufano2022/{part}.tsv"


def load_codereviewer(data_dir: Path, part: str) -> Iterator[Row]:
    """Li et al.'s code refinement split."""
    for record in read_records(locate(data_dir, codereviewer_file(part)), _CODEREVIEWER_FIELDS):
        old, new = (without_markers(record.text(name)) for name in ("old", "new"))
        language, comment = record.text("lang"), record.text("comment")
        yield whole_row(f"codereviewer-{part}", record.line, language, old, comment, new)


def load_tufano(data_dir: Path, part: str) -> Iterator[Row]:
    """Tufano et al.'s `code&comment-to-code` split."""
    file = tufano_file(part)
    for number, line in enumerate(text_lines(data_dir, file), 1):
        if found := _TUFANO_LINE.fullmatch(line.rstrip("\r")):
            yield marked_row(f"tufano2022-{part}", number, *found.groups())
        elif line.strip():
            raise NitmendError(
                f"{file}, line {number}: expected <code>, <technical_language>, a tab and the "
                "revised method. Use the files of the code&comment-to-code task."
            )


def load_uddin(data_dir: Path) -> list[Unit]:
    """Uddin and Khomh's API reviews, in folds of our own."""
    files = (data_dir / "official" / f"uddin.{suffix}" for suffix in ("xlsx", "csv"))
    file = next((each for each in files if each.is_file()), None)
    if file is None:
        raise MissingDataError(
            "Uddin's set may not be copied. Ask its owner, and save it as official/uddin.xlsx or "
            f"official/uddin.csv in {data_dir}."
        )
    units = []
    for record in read_records(file, [Field("sent"), Field("ManualLabel")]):
        label = _UDDIN_LABELS.get(record.text("ManualLabel").strip().lower())
        if label is None:
            raise record.error("`ManualLabel` must be p, n or o.")
        units.append(Unit(f"so-uddin:{record.line}", "so-uddin", record.text("sent"), label))
    return in_folds(units)
