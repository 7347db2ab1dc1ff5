import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.tables import LABEL, TEXT, TableError, limits, read_records
from models.tables.labels import read_sentiments, read_toxicity
from models.tables.writer import write_table

ROWS = [("Nice, thanks; really", "positive"), ('It says "no"\nand stops', "negative")]
SIGNED = {"positive": 1, "negative": -1}


def delimited(separator, header=("text", "label"), rows=ROWS):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([header, *rows])
    return text.getvalue()


SAVED = {
    "plain.csv": delimited(","),
    "semicolons.csv": delimited(";"),
    "tabs.tsv": delimited("\t"),
    "tabs.txt": delimited("\t"),
    "marked.csv": "\ufeff" + delimited(","),
    "header.csv": delimited(",", (" Comment ", "SENTIMENT")),
    "title.csv": "Labels, March\n\n" + delimited(";"),
    "gaps.csv": delimited(",", rows=[("", ""), ROWS[0], (), ROWS[1], ("", "")]),
    "capitals.csv": delimited(",", rows=[(text, label.upper()) for text, label in ROWS]),
    "numbers.csv": delimited(";", rows=[(text, f"{SIGNED[label]},0") for text, label in ROWS]),
    "exponents.csv": delimited(",", rows=[(text, f"{SIGNED[label]:.18e}") for text, label in ROWS]),
    "wide.csv": delimited(
        ",", ("ｔｅｘｔ", "label"), [(ROWS[0][0], "ｐｏｓ"), (ROWS[1][0], "－１")]
    ),
    "lines.jsonl": "\n\n".join(json.dumps({"body": t, "label": label}) for t, label in ROWS),
    "array.json": json.dumps([{"Text": t, "label": SIGNED[label]} for t, label in ROWS], indent=1),
    "wrapped.json": json.dumps({"n": 2, "items": [{"text": t, "label": v} for t, v in ROWS]}),
}


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name):
    assert read_sentiments(saved(tmp_path, name, SAVED[name])) == ROWS


def test_a_workbook_with_a_title_and_a_second_sheet(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [
        ["Labels"],
        [],
        ["Body", "Label"],
        ROWS[0],
        [],
        ROWS[1],
        ["== is wrong", "neutral"],
    ]:
        workbook.active.append(row)
    workbook.create_sheet("Notes").append(["nothing here"])
    workbook.save(tmp_path / "labels.xlsx")
    assert read_sentiments(tmp_path / "labels.xlsx") == [*ROWS, ("== is wrong", "neutral")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "words,label\nx,positive\n", "no `text` or `body` or `comment` column"),
        ("a.csv", "text,body,label\nx,y,positive\n", "could each be the text"),
        ("a.csv", "text,label\nx,positive\ny, z,negative\n", "line 3: 3 cells"),
        ("a.csv", "text,label\nx,positive\ny\n", "line 3: 1 of"),
        ("a.csv", 'text,label\nx,positive\n"y,negative\n', "line 3"),
        ("a.csv", "text,label\nx,positive\ny,\n", "line 3: the label is blank"),
        ("a.csv", "text,label\nx,0\ny,2\n", "line 3: the label '2' has no known meaning"),
        ("a.csv", "text,label\nx,0\ny,1\n", "line 2: the label '0' .* unless the file has a -1"),
        ("a.csv", "text,label\nx,1\ny,(1)\n", r"line 3: the label '\(1\)'"),
        ("a.csv", "text,label\nx,-1\ny,1.5E+00\n", "line 3: the label '1.5E"),
        ("a.csv", "text,label\ncafé,neutral\n".encode("latin-1"), "line 2: not UTF-8"),
        ("a.csv", "text,label\nx,neutral\n".encode("utf-16"), "line 1: not UTF-8"),
        ("a.jsonl", '{"text": "x", "label": "neutral"}\n{"text": \n', "line 2: not valid JSON"),
        ("a.json", '[{"text": ["x"], "label": "neutral"}]', "must be text"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.xls", "", "Save it as CSV"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_gets_its_cause_and_its_line(tmp_path, name, content, message):
    with pytest.raises(TableError, match=message):
        read_sentiments(saved(tmp_path, name, content))


def test_labels_can_be_given_their_meanings(tmp_path):
    path = saved(tmp_path, "a.csv", "text,label\nx,0\ny,2\n")
    assert read_sentiments(path, "0=neutral, 2=Negative") == [("x", "neutral"), ("y", "negative")]


def test_toxicity_as_words_or_numbers(tmp_path):
    path = saved(tmp_path, "a.csv", "message,is_toxic\nx,1\ny,Non-toxic\n")
    assert read_toxicity(path) == [("x", True), ("y", False)]


@pytest.mark.parametrize("limit", ["FILE_BYTES", "RECORD_CHARACTERS"])
def test_past_a_limit_it_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(TableError, match="over the limit of 20"):
        read_sentiments(saved(tmp_path, "a.csv", SAVED["plain.csv"]))


_TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0")).filter(str.strip)


@given(st.lists(_TEXTS, min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    content = delimited(separator, rows=[(text, "neutral") for text in texts])
    path = saved(tmp_path_factory.getbasetemp(), "any.csv", content)
    assert [record.text("text") for record in read_records(path, [TEXT, LABEL])] == texts


def test_written_text_is_never_a_formula(tmp_path):
    rows = [["text", "n"], ["=1+1", -1], ["@SUM(A1)", 2], ["bell\a", 3]]
    write_table(tmp_path / "out.xlsx", rows)
    write_table(tmp_path / "out.csv", rows)
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows]
    assert {cell.data_type for cell in cells} == {"s"}
    assert cells[1].value == "=1+1"
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split()[1:3] == ["'=1+1,-1", "'@SUM(A1),2"]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    def rows():
        yield ["text"]
        raise TableError("a bad row")

    path = saved(tmp_path, "out.csv", "earlier")
    with pytest.raises(TableError):
        write_table(path, rows())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
