"""Opening a file, and telling which format it is in."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO, cast

from models.tables import limits
from models.tables.delimited import delimited_records
from models.tables.json_records import json_records
from models.tables.records import Field, Record, TableError

_ZIP_MAGIC = b"PK\x03\x04"
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_DELIMITED_SUFFIXES = {".csv", ".tsv"}
_OTHER_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".gz", ".zip", ".pdf", ".docx"}
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_records(path: Path | str, fields: Sequence[Field]) -> Iterator[Record]:
    """Each record of a file, in order. The path `-` is the standard input."""
    piped = str(path) == "-"
    name = "standard input" if piped else str(path)
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise TableError(f"{name}: {suffix} files are not read. Save it as CSV, xlsx or JSON.")
    try:
        if not piped and Path(path).stat().st_size > limits.FILE_BYTES:
            raise TableError(f"{name} is over the limit of {limits.FILE_BYTES:,} bytes. Split it.")
        with nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as stream:
            yield from _records(stream, name, suffix, fields)
    except OSError as error:
        raise TableError(f"Cannot read {name}: {error.strerror or error}.") from error


def _records(stream: BinaryIO, name: str, suffix: str, fields: Sequence[Field]) -> Iterator[Record]:
    buffered = io.BufferedReader(cast(io.RawIOBase, stream))
    if suffix == ".xlsx" or buffered.peek(len(_ZIP_MAGIC)).startswith(_ZIP_MAGIC):
        from models.tables.workbook import workbook_records  # openpyxl is slow to import.

        yield from workbook_records(buffered, name, fields)
        return
    text = io.TextIOWrapper(buffered, encoding="utf-8-sig", errors="surrogateescape", newline="")
    lines = _lines(text, name, suffix)
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    else:
        return
    opens_json = head[-1].lstrip().startswith(("{", "["))
    if suffix in _JSON_SUFFIXES or (opens_json and suffix not in _DELIMITED_SUFFIXES):
        yield from json_records(chain(head, lines), name, fields)
    else:
        yield from delimited_records(chain(head, lines), name, fields)


def _lines(text: io.TextIOWrapper, name: str, suffix: str) -> Iterator[str]:
    # A JSON array is often all on one line.
    limit = limits.JSON_DOCUMENT_CHARACTERS if suffix == ".json" else limits.RECORD_CHARACTERS
    for number in count(1):
        line = text.readline(limit + 1)
        if not line:
            return
        if len(line) > limit:
            raise TableError(
                f"{name}, line {number}: over the limit of {limit:,} characters. Shorten it."
            )
        if not line.isascii() and _UNDECODED.search(line):
            raise TableError(f"{name}, line {number}: not UTF-8. Save the file with that encoding.")
        yield line
