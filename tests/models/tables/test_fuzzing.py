"""Any bytes give records or a clear error. Any text survives being written."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from models.tables import TEXT, TableError, read_records, writer
from models.tables.labels import read_sentiments, read_toxicity
from models.tables.writer import write_table
from tests.models.tables.test_reader import ROWS, SAVED

_SPLINTERS = [
    *(bytes([byte]) for byte in b"\"',;\t|\r\n\0\x1f{}[]:\\<>/=&-.09"),
    *(text.encode() for text in ("text", "label", "\ufeff", "\u2028", "\x85", "\U0001f600")),
    *(b"\xff", b"PK\x03\x04", b"\\ud800", b"null", b"NaN", b"1e999", b"9" * 5_000, b"[" * 2_000),
]
_SUFFIXES = st.sampled_from([".csv", ".tsv", ".txt", ".json", ".jsonl", ".xlsx", ""])
_CHANGES = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 6), st.sampled_from([b"", *_SPLINTERS])),
    min_size=1,
    max_size=4,
)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "label", "Body", "items", ""]), inner)
    ),
    max_leaves=8,
)
thorough = settings(max_examples=300)


def changed(content, changes):
    for place, cut, splinter in changes:
        place %= len(content) + 1
        content = content[:place] + splinter + content[place + cut :]
    return content


def read_every_way(path, content):
    path.write_bytes(content)
    for read in read_sentiments, read_toxicity, texts_in:
        with suppress(TableError):
            read(path)


def texts_in(path):
    return [record.text("text") for record in read_records(path, [TEXT])]


@cache
def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [("text", "label"), *ROWS, ("=A1", 1), (True, 0.5)]:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing")


@thorough
@given(st.sampled_from(sorted(SAVED)), _CHANGES, _SUFFIXES)
def test_a_damaged_table(folder, name, changes, suffix):
    read_every_way(folder / f"table{suffix}", changed(SAVED[name].encode(), changes))


@thorough
@given(st.lists(st.sampled_from(_SPLINTERS), max_size=12), _SUFFIXES)
def test_splinters_of_every_format(folder, splinters, suffix):
    read_every_way(folder / f"table{suffix}", b"".join(splinters))


@thorough
@given(st.lists(_JSON, max_size=3))
def test_json_of_any_shape(folder, values):
    read_every_way(folder / "table.jsonl", "\n".join(map(json.dumps, values)).encode())


@given(st.integers(0, 10_000), st.integers(0, 255))
def test_a_damaged_archive(folder, place, byte):
    content = bytearray(workbook())
    content[-1 - place % 700] = byte  # Its table of contents.
    read_every_way(folder / "table.xlsx", content)


@given(st.integers(0, 20), _CHANGES)
def test_a_workbook_with_a_damaged_part(folder, part, changes):
    whole, damaged = zipfile.ZipFile(io.BytesIO(workbook())), io.BytesIO()
    parts = [name for name in whole.namelist() if "theme" not in name]
    with zipfile.ZipFile(damaged, "w") as archive:
        for name in parts:
            chosen = changes if name == parts[part % len(parts)] else []
            archive.writestr(name, changed(whole.read(name), chosen))
    read_every_way(folder / "table.xlsx", damaged.getvalue())


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufffe\uffff")))
@example("_x0041_ and _x005F_")
def test_a_workbook_holds_the_text_that_was_written(folder, text):
    write_table(folder / "out.xlsx", [["text"], [f"<{text}>"]])
    assert texts_in(folder / "out.xlsx") == [f"<{text}>"]


@pytest.mark.parametrize("character", ["\uffff", "\ufffe", "\ud800", "\0", "\x1b"], ids=ascii)
def test_what_xml_cannot_hold_is_replaced(folder, character):
    write_table(folder / "out.xlsx", [["text"], [f"a{character}b"]])
    assert texts_in(folder / "out.xlsx") == ["a\ufffdb"]


def test_a_cell_is_cut_to_what_excel_opens(folder):
    write_table(folder / "out.xlsx", [["text"], ["\U0001f600" * 20_000]])
    assert texts_in(folder / "out.xlsx") == ["\U0001f600" * 16_383]


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_SHEET_ROWS", 2)
    with pytest.raises(TableError, match=r"Write a \.csv"):
        write_table(tmp_path / "out.xlsx", [["text"], ["a"], ["b"]])
    assert not list(tmp_path.iterdir())
