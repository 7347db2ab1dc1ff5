"""Writing a table that a spreadsheet opens with every text still a text."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from models.tables.records import TableError

SUFFIXES = (".csv", ".xlsx")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CELL_CHARACTERS = 32_767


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
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def inert(value: object) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value[:_CELL_CHARACTERS]))
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([inert(value) for value in row])
    workbook.save(path)
