"""CSV, with any of the usual separators."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from models.tables import limits
from models.tables.grid import Row, find_header, no_header_error, records_under
from models.tables.records import Field, Record, TableError, is_blank

_SEPARATORS = ",\t;|"
# In a table of one column, a comma is part of the text.
_NO_SEPARATOR = "\x1f"


def delimited_records(lines: Iterator[str], name: str, fields: Sequence[Field]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    head = list(islice(lines, limits.ROWS_ABOVE_HEADER + 1))
    separator, header = _separator_and_header(head, name, fields)
    line, names = header
    rows = _rows(chain(head[line:], lines), name, separator, line, head[line - 1])
    return records_under(header, _aligned(rows, name, len(names)), f"{name}, line", fields)


def _separator_and_header(head: list[str], name: str, fields: Sequence[Field]) -> tuple[str, Row]:
    """The separator is the one that yields a header, which is surer than counting characters."""
    readings = {
        separator: [
            (number, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            for number, line in enumerate(head, 1)
        ]
        for separator in _SEPARATORS
    }
    headers = [
        (separator, header)
        for separator, rows in readings.items()
        if (header := find_header(rows, fields))
    ]
    if not headers:
        every_row = sorted(chain(*readings.values()), key=lambda row: (row[0], -len(row[1])))
        raise no_header_error(every_row, name, fields)
    separator, header = min(headers, key=lambda found: (found[1][0], -len(found[1][1])))
    return separator if len(header[1]) > 1 else _NO_SEPARATOR, header


def _rows(
    lines: Iterable[str], name: str, separator: str, header_line: int, header_text: str
) -> Iterator[Row]:
    # Spaces after separators are padding if the header has them. Otherwise they may be code.
    padded = f"{separator} " in header_text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    start = header_line + 1
    try:
        for cells in reader:
            yield start, cells
            start = header_line + reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f"{name}, line {start}: {error}. A cell that starts with a quotation mark must end "
            "with one, and have those inside it doubled."
        ) from error


def _aligned(rows: Iterable[Row], name: str, width: int) -> Iterator[Row]:
    """A row of another width has its cells under the wrong names, or has lost some."""
    for line, cells in rows:
        if not all(map(is_blank, cells[width:])):
            raise TableError(
                f"{name}, line {line}: {len(cells)} cells, but the header has {width}. "
                "Put quotation marks around text that holds the separator."
            )
        if len(cells) < width and not all(map(is_blank, cells)):
            raise TableError(
                f"{name}, line {line}: {len(cells)} of the header's {width} cells. Complete or "
                "remove the row, or put quotation marks around text that spans lines."
            )
        yield line, cells
