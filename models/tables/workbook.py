"""Excel workbooks."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from models.tables import limits
from models.tables.grid import Row, find_header, no_header_error, records_under
from models.tables.records import Field, Record, TableError, is_blank, quoted

# openpyxl passes on whatever the archive and XML readers raise.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    ArithmeticError,
    AttributeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def workbook_records(stream: BinaryIO, name: str, fields: Sequence[Field]) -> Iterator[Record]:
    try:
        yield from _records(stream, name, fields)
    except _DAMAGE as error:
        raise TableError(
            f"{name} is damaged, locked, or not an xlsx workbook. Save it again, or as CSV."
        ) from error


def _records(stream: BinaryIO, name: str, fields: Sequence[Field]) -> Iterator[Record]:
    limit = limits.UNPACKED_WORKBOOK_BYTES
    if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > limit:
        raise TableError(f"{name} unpacks to over the limit of {limit:,} bytes. Save it as CSV.")
    with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
        shown = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        typed = openpyxl.load_workbook(stream, read_only=True)
    heads = {
        sheet.title: list(islice(_rows(sheet, typed[sheet.title]), limits.ROWS_ABOVE_HEADER + 1))
        for sheet in shown.worksheets
        if sheet.sheet_state == "visible"
    }
    headers = {title: row for title, head in heads.items() if (row := find_header(head, fields))}
    if not headers:
        raise no_header_error([row for head in heads.values() for row in head], name, fields)
    if len(headers) > 1:
        titles = " and ".join(map(quoted, headers))
        raise TableError(f"{name}: sheets {titles} each hold such a table. Hide all but one.")
    [(title, header)] = headers.items()
    yield from records_under(header, _rows(shown[title], typed[title]), f"{name}, row", fields)


def _rows(shown: Any, typed: Any) -> Iterator[Row]:
    # Many programs record a wrong size for the sheet, and openpyxl would stop there.
    shown.reset_dimensions()
    typed.reset_dimensions()
    for number, (cells, entries) in enumerate(zip(shown.rows, typed.values, strict=True), 1):
        values = [_value(cell, entry) for cell, entry in zip(cells, entries, strict=True)]
        if not all(map(is_blank, values)):
            yield number, values


def _value(cell: Any, entry: object) -> object:
    """A comment such as `== is wrong` is taken for a formula, and has no result but its text."""
    has_no_result = cell.data_type == "e" or (cell.value is None and cell.data_type == "n")
    value = entry if has_no_result else cell.value
    return unescape(value) if isinstance(value, str) else value
