"""Rows of cells, from text or from a sheet: finding the header, and reading what is under it."""

from collections.abc import Iterable, Iterator, Sequence

from models.tables.records import (
    Field,
    Record,
    TableError,
    find_columns,
    found_names,
    is_blank,
    missing_fields,
)

Row = tuple[int, Sequence[object]]
"""The line on which a row starts, and its cells."""


def find_header(head: Iterable[Row], fields: Sequence[Field]) -> Row | None:
    """The first row that names every required field. Rows above it are titles."""
    return next((row for row in head if not missing_fields(row[1], fields)), None)


def no_header_error(head: Sequence[Row], name: str, fields: Sequence[Field]) -> TableError:
    """Explain by the row that comes nearest to being a header."""

    def distance(row: Row) -> tuple[int, bool]:
        return len(missing_fields(row[1], fields)), sum(not is_blank(cell) for cell in row[1]) < 2

    _, cells = min(head, key=distance, default=(1, ()))
    missing = ", and no ".join(map(str, missing_fields(cells, fields)))
    return TableError(f"{name}: the header has no {missing} column. {found_names(cells)}")


def records_under(
    header: Row, rows: Iterable[Row], where: str, fields: Sequence[Field]
) -> Iterator[Record]:
    """`where` is the start of a place, to which the row's number is added."""
    header_line, names = header
    columns = find_columns(names, fields, f"{where} {header_line}")
    for line, cells in rows:
        # A table of one column can tell a quoted blank text from an empty row. No other can.
        is_empty = all(map(is_blank, cells)) if len(names) > 1 else not cells
        repeats_header = len(names) > 1 and cells == names
        if line > header_line and not is_empty and not repeats_header:
            values = {name: cells[index] for name, index in columns.items() if index < len(cells)}
            yield Record(f"{where} {line}", line, values)
