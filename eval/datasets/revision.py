"""The code-revision datasets, as the requests that the bot would get."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from eval.datasets.files import csv_rows, json_rows, parquet_rows, text_lines
from eval.datasets.splits import normalise
from models.revise.history import Example
from models.revise.lines import changed_span, split_lines
from models.revise.request import Request

TRAINING_SETS = ("codereview-new", "codereviewer-train", "tufano2021-val")
TEST_SETS = ("codereviewer-test", "tufano2021-test", "tufano2022")
DACT_PROJECTS = ("android", "google", "ovirt")

_CODEREVIEWER_TEST = [
    "sampled_codereview_test",
    "sampled_codereview_validation",
    "sampled_trainval_500",
]
_CODEREVIEW_NEW = [
    "history-23f43610",
    "history-56c21d0a",
    "history-8878fe21",
    "sampled_codereview-new_1000",
    "sampled_codereview-new_test",
    "sampled_codereview-new_validation",
]
_EXTENSIONS = {
    "csharp": "cs",
    "javascript": "js",
    "kotlin": "kt",
    "objective-c": "m",
    "perl": "pl",
    "python": "py",
    "ruby": "rb",
}
_NO_NEWLINE = "No newline at end of file"


@dataclass(frozen=True)
class Row(Example):
    dataset: str = ""
    repository: str = ""
    has_range: bool = False
    """Whether the request's lines are the ones commented on, and not just the whole source."""
    gpt_answer: str | None = None
    """GPT-3.5's whole reply, as Guo et al. recorded it."""
    gpt_code: str | None = None
    """The code that they cut from that reply."""
    model_code: str | None = None
    """CodeReviewer's output, which has no indentation."""
    hunks: tuple[str, str] = ("", "")
    """The source and the revision as Guo et al. hold them, with diff markers."""

    @property
    def language(self) -> str:
        """The file's extension, without the dot."""
        return self.request.path.rpartition(".")[2]

    @property
    def holds_suggestion(self) -> bool:
        return "```suggestion" in self.request.comment


def load(data_dir: Path, name: str) -> list[Row]:
    """One set's distinct rows. A training set loses the rows that any test set also has."""
    rows = list(_READERS[name](data_dir, name))
    if name not in TRAINING_SETS:
        return rows
    tested = _test_keys(data_dir)
    return [row for row in rows if tested.isdisjoint(_keys(row))]


def load_training(data_dir: Path) -> list[Row]:
    return for_bot(row for name in TRAINING_SETS for row in load(data_dir, name))


def for_bot(rows: Iterable[Row]) -> list[Row]:
    """The bot skips a comment that holds the reviewer's own suggestion."""
    return [row for row in rows if not row.holds_suggestion]


def narrowed(row: Row) -> Row:
    """Let the changed lines stand in for a missing range. That leaks, so never test on it."""
    if row.has_range:
        return row
    span = changed_span(split_lines(row.request.source), split_lines(row.revised))
    # An insertion is asked for on the line above it.
    last = max(span.last, 1)
    request = replace(row.request, start_line=min(span.first, last), end_line=last)
    return replace(row, request=request)


def whole_row(dataset: str, key: object, language: str, old: str, comment: str, new: str) -> Row:
    """A row whose range is all of its source."""
    extension = _EXTENSIONS.get(language, language.removeprefix("."))
    source = _terminated(old)
    request = Request(f"example.{extension}", source, 1, len(split_lines(source)), comment)
    return Row(f"{dataset}:{key}", request, _terminated(new), dataset=dataset)


def marked_row(dataset: str, key: object, marked: str, comment: str, new: str) -> Row:
    """A row from Tufano et al.'s 2022 files, whose one line has <START> and <END> in it."""
    old = re.sub(r"<START> ?| ?<END>", "", marked)
    return whole_row(dataset, key, "java", old, comment, new)


def without_markers(hunk: str) -> str:
    """The diff markers would give away which lines change."""
    return "".join(f"{line[1:]}\n" for line in hunk.split("\n") if not line.startswith("\\"))


def _terminated(code: str) -> str:
    return code if code.endswith("\n") or not code else code + "\n"


def _keys(row: Row) -> set[tuple[str, str]]:
    """A row has leaked if its code was seen with the same comment, or with the same revision."""
    source = normalise(row.request.source)
    return {(source, normalise(row.request.comment)), (source, "".join(row.revised.split()))}


@cache
def _test_keys(data_dir: Path) -> frozenset[tuple[str, str]]:
    return frozenset(
        key for name in TEST_SETS for row in load(data_dir, name) for key in _keys(row)
    )


def _guo(data_dir: Path, name: str, *, files: list[str], headed: bool) -> Iterator[Row]:
    distinct: dict[tuple[str, str, str], dict[str, Any]] = {}
    for file in files:
        for record in json_rows(data_dir, f"revision/{name}/{file}.jsonl"):
            distinct.setdefault((record["old"], record["review"].strip(), record["new"]), record)
    for record in distinct.values():
        old, new = without_markers(record["old"]), without_markers(record["new"])
        answers = {key: record[key] for key in ("gpt_answer", "gpt_code", "model_code")}
        if headed:
            # The first line is git's hunk heading: cut short, and far from the lines below it.
            heading, _, old = old.partition("\n")
            new = new.partition("\n")[2]
            answers = {key: _without_heading(text, heading, old) for key, text in answers.items()}
        row = whole_row(name, record["_id"], record["language"], old, record["review"], new)
        yield replace(
            row, repository=record["repo"], hunks=(record["old"], record["new"]), **answers
        )


def _without_heading(answer: str, heading: str, source: str) -> str:
    """The recorded models saw the heading, and most repeat it or complete it."""
    start = "".join(heading.split())
    if not start or start in "".join(source.split()):
        return answer
    lines = split_lines(answer)
    for index, line in enumerate(lines):
        if "".join(line.split()).startswith(start):
            return "".join(lines[:index] + lines[index + 1 :])
    return answer


def _codereviewer_train(data_dir: Path, name: str) -> Iterator[Row]:
    records = parquet_rows(data_dir, f"revision/{name}/codereviewqa_train.parquet")
    for index, record in enumerate(records):
        old, new = (
            "\n".join(line for line in record[key].split("\n") if _NO_NEWLINE not in line)
            for key in ("pre_review_code", "post_review_code")
        )
        yield whole_row(name, index, record["language"], old, record["code_review"], new)


def _tufano2021(data_dir: Path, name: str) -> Iterator[Row]:
    for record in csv_rows(data_dir, f"revision/{name.replace('-', '/')}.csv"):
        row = whole_row(
            name, record[""], "java", record["before"], record["comment"], record["after"]
        )
        # START and END also occur in the code itself, so find the lines that differ instead.
        pairs = zip(record["before"].split("\n"), record["before_marked"].split("\n"), strict=True)
        marked = [number for number, (plain, line) in enumerate(pairs, 1) if plain != line]
        first, last = (min(number, row.request.end_line) for number in (marked[0], marked[-1]))
        request = replace(row.request, start_line=first, end_line=last)
        yield replace(row, request=request, has_range=True)


def _tufano2022(data_dir: Path, name: str) -> Iterator[Row]:
    for row in csv_rows(data_dir, "revision/tufano2022/sample.csv"):
        yield marked_row(name, row[""], row["code_before"], row["comment"], row["code_after"])


def _dact(data_dir: Path, name: str) -> Iterator[Row]:
    folder = f"revision/{name.replace('-', '/')}"
    old, new = (text_lines(data_dir, f"{folder}/{v}_ver.txt") for v in ("initial", "approved"))
    for index, (before, after) in enumerate(zip(old, new, strict=True)):
        yield whole_row(name, index, "java", before, "", after)


_READERS: Mapping[str, Callable[[Path, str], Iterable[Row]]] = {
    "codereviewer-test": partial(_guo, files=_CODEREVIEWER_TEST, headed=False),
    "codereview-new": partial(_guo, files=_CODEREVIEW_NEW, headed=True),
    "codereviewer-train": _codereviewer_train,
    "tufano2021-val": _tufano2021,
    "tufano2021-test": _tufano2021,
    "tufano2022": _tufano2022,
    **{
        f"dact-{project}-{part}": _dact
        for project in DACT_PROJECTS
        for part in ("train", "eval", "test")
    },
}
