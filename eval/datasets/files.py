"""Opening the datasets' files, whose formats are fixed by their hashes."""

import csv
import json
from pathlib import Path
from typing import Any

from models.errors import NitmendError


class MissingDataError(NitmendError):
    """A dataset's file is not in the data directory."""


def locate(data_dir: Path, file: str) -> Path:
    path = data_dir / file
    if not path.is_file():
        raise MissingDataError(
            f"{file} is not in {data_dir}. Run `bot-eval datasets fetch`, or check --data-dir."
        )
    return path


def csv_rows(data_dir: Path, file: str) -> list[dict[str, str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2**24))
    with locate(data_dir, file).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def json_rows(data_dir: Path, file: str) -> list[dict[str, Any]]:
    with locate(data_dir, file).open("rb") as stream:
        return [json.loads(line) for line in stream]


def text_lines(data_dir: Path, file: str) -> list[str]:
    # Not splitlines: string literals in these methods hold Unicode line separators.
    return locate(data_dir, file).read_bytes().decode().removesuffix("\n").split("\n")


def sheet_rows(data_dir: Path, file: str) -> list[dict[str, Any]]:
    import openpyxl

    workbook = openpyxl.load_workbook(locate(data_dir, file), read_only=True)
    header, *rows = workbook.worksheets[0].values
    workbook.close()
    return [dict(zip(map(str, header), row, strict=False)) for row in rows]


def parquet_rows(data_dir: Path, file: str) -> list[dict[str, Any]]:
    try:
        from pyarrow import parquet
    except ImportError as error:
        raise MissingDataError(f"Reading {file} needs pyarrow. Install nitmend[eval].") from error
    return list(parquet.read_table(locate(data_dir, file)).to_pylist())
