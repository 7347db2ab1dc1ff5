"""Writing a table that a spreadsheet opens with every text still a text."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from models.tables.records import TableError

SUFFIXES = (".csv", ".xlsx")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CELL_UNITS = 32_767
"""Excel counts in UTF-16, where an emoji is two."""
_SHEET_ROWS = 1_048_576
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_READ_AS_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """The file is replaced only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.touch()
        (_write_workbook if path.suffix.lower() == ".xlsx" else _write_csv)(draft, rows)
        draft.replace(path)
    except OSError as error:
        raise TableError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

    # Without the byte order mark, Excel reads the file in the machine's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([inert(cell) for cell in row] for row in rows)


def _write_workbook(path: Path, rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def inert(value: object) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, _cell_text(value))
        cell.data_type = "s"
        return cell

    try:
        for number, row in enumerate(rows, 1):
            if number > _SHEET_ROWS:
                raise TableError(f"A sheet holds only {_SHEET_ROWS:,} rows. Write a .csv file.")
            sheet.append([inert(value) for value in row])
    finally:
        workbook.save(path)  # It also closes and removes the sheet's own temporary file.


def _cell_text(text: str) -> str:
    legal = _READ_AS_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub("\ufffd", text))
    return legal.encode("utf-16-le")[: 2 * _CELL_UNITS].decode("utf-16-le", errors="ignore")
