"""Reading a model's JSON answer, and fitting its edits to the file."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.revise.checks import first_fault
from models.revise.lines import Span
from models.revise.llm.answer import candidates_from_answer
from models.revise.llm.prompts.tuned import TunedPrompt
from models.revise.llm.reading.replacements import Misfit, revised_files
from models.revise.llm.reading.verdict import Replacement, read_verdict
from models.revise.request import Request
from tests.fakes.openai import edit, refusal

ANSWER = edit("a\n", "b\n")


def revised(source, *replacements):
    fitted = [Replacement(line=line, old=old, new=new) for line, old, new in replacements]
    return revised_files(Request("a.py", source, 1, 1, ""), fitted)["a.py"]


@pytest.mark.parametrize(
    "answer",
    [
        f"```json\n{ANSWER}\n```",
        f'The map {{"a": 1}} is wrong, so:\n{ANSWER}\nDone {{',
        f"{refusal()}\nOn second thoughts:\n{ANSWER}",
        f"[{ANSWER}]",
        ANSWER.replace("\\n", "\n"),
        ANSWER.replace('"edit"', '"Edit"').replace("0.85", '"85%"'),
        ANSWER.replace("{", '{"note": [1], '),
    ],
)
def test_every_form_of_one_object_reads_the_same(answer):
    assert read_verdict(answer) == read_verdict(ANSWER) is not None


@pytest.mark.parametrize(
    "answer",
    ["", ANSWER[:-3], '{"verdict": "maybe"}', '{"verdict": "edit", "edits": [1]}', '{"a":' * 9999],
    ids=range(5),
)
def test_anything_else_is_no_verdict(answer):
    assert read_verdict(answer) is None


def test_a_refusal_that_holds_edits_is_a_refusal():
    assert read_verdict(ANSWER.replace('"edit"', '"needs_author"')).edits == []


@pytest.mark.parametrize("claim", [float("nan"), -1, 7, 1e9, "high", True, [0.9]])
def test_a_confidence_that_is_no_chance_is_none(claim):
    assert read_verdict(edit("a", "b", confidence=claim)).confidence is None


@pytest.mark.parametrize(
    "summary",
    [
        "hi @all",
        "see https://a.example",
        "<img src=x>",
        "fixes #12",
        "/merge",
        "word " * 40,
        "a\x1b[2J",
    ],
)
def test_a_summary_that_is_more_than_a_few_plain_words_is_dropped(summary):
    assert read_verdict(edit("a", "b", summary=summary)).summary == ""


@pytest.mark.parametrize(
    ("source", "replacements", "expected"),
    [
        ("a\nb\na\n", [(3, "a\n", "c\n")], "a\nb\nc\n"),
        ("a\nb\nb\nb\nb\na\n", [(5, "a\n", "c\n")], "a\nb\nb\nb\nb\nc\n"),
        ("a\nb\n", [(40, "b\n", "c\n")], "a\nc\n"),
        ("a\nb\n", [(2, "b", "")], "a\n"),
        ("a\nb\n", [(1, "a\n", "c")], "c\nb\n"),
        ("a\nb\n", [(2, "", "c\n")], "a\nc\nb\n"),
        ("a\n", [(2, "", "c\n")], "a\nc\n"),
        ("a\n", [(2, "\n", "\nc\n\n")], "a\n\nc\n"),
        ("a\nb", [(2, "b\n", "c\n")], "a\nc"),
        ("\ufeffa\r\nb\r\n", [(1, "a\n", "c\nd\n")], "\ufeffc\r\nd\r\nb\r\n"),
        ("a\r\nb\r\n", [(1, "a\r\n", "c\r\n")], "c\r\nb\r\n"),
        ("a\nb\nc\n", [(3, "c\n", "z\n"), (1, "a\n", "x\ny\n")], "x\ny\nb\nz\n"),
        ("a\n", [(1, "a\n", "b\n")] * 2, "b\n"),
        ("f(n, len)\n", [(1, "n", "count")], "f(count, len)\n"),
        ("if a:\n\tb()\n", [(2, "b()\n", "c()\nd()\n")], "if a:\n\tc()\n\td()\n"),
        ("x = 1\nif a:\n    x = 1\n", [(3, "x = 1\n", "x = 2\n")], "x = 1\nif a:\n    x = 2\n"),
    ],
)
def test_replacements_go_where_they_are_meant(source, replacements, expected):
    assert revised(source, *replacements) == expected


@pytest.mark.parametrize(
    "replacements",
    [
        [],
        [(2, "a\n", "c\n")],
        [(None, "a\n", "c\n")],
        [(30, "a\n", "c\n")],
        [(1, "z\n", "c\n")],
        [(1, "a\nb\n", "c\n"), (2, "b\n", "d\n")],
        [(99, "", "c\n")],
    ],
)
def test_replacements_in_doubt_are_refused(replacements):
    with pytest.raises(Misfit):
        revised("a\nb\na\n", *replacements)


_LINES = ["a()", "  b = 1", "\tc", "", "}", "```", "...", "- A A", "+ x", "\r", "é\ud800", '{"']
_TEXTS = st.lists(st.sampled_from(_LINES) | st.text(max_size=6), max_size=6).map("\n".join)
_VALUES = st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | _TEXTS
_EDITS = st.fixed_dictionaries(
    {"old": _TEXTS, "new": _TEXTS}, optional={"line": st.integers(-2, 9), "path": _VALUES}
)
_OBJECTS = st.fixed_dictionaries(
    {"verdict": st.just("edit") | _VALUES, "edits": st.lists(_EDITS, max_size=3) | _VALUES},
    optional={"summary": _VALUES, "confidence": _VALUES},
)


@given(_TEXTS, _OBJECTS.map(json.dumps) | _TEXTS)
def test_any_answer_gives_a_revision_or_a_reason(source, answer):
    request = Request("a.py", f"top\n{source}", 1, 1, "Change it.")
    found = candidates_from_answer(request, Span(1, 7), answer)
    found += TunedPrompt().ask(request).read(answer)
    texts = [each.revised for each in found]
    assert request.source not in texts
    if verdict := read_verdict(answer):
        assert verdict.confidence is None or 0 <= verdict.confidence <= 1
        with suppress(Misfit):
            texts += revised_files(request, verdict.edits).values()
    for text in texts:
        assert first_fault(request, text) or text != request.source


_PLAIN = st.lists(st.sampled_from(["a", "  a", "b", ""]), min_size=1, max_size=6)


@given(_PLAIN, _PLAIN, st.data())
def test_a_faithful_replacement_changes_exactly_its_lines(lines, new, data):
    start = data.draw(st.integers(0, len(lines) - 1))
    stop = data.draw(st.integers(start + 1, len(lines)))

    def text(part):
        return "".join(f"{line}\n" for line in part)

    result = revised(text(lines), (start + 1, text(lines[start:stop]), text(new)))
    assert result == text([*lines[:start], *new, *lines[stop:]])
