"""From an author's edit to a move, and from a move to the file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.revise.llm.editor.changes import GONE, WRITTEN, Outcome, change_of
from models.revise.llm.editor.moves import Move, revised_by
from models.revise.llm.editor.view import View, pieces_of
from models.revise.request import Request
from tests.models.revise.marked import request_for

HEAD, TAIL = "def total(cart):\n", "    return tax + net\n\n\nprint(total(cart=[]))\n"


def view_of(line, comment):
    return View.of(request_for("shop.py", f"{HEAD}»{line}{TAIL}", comment))


@pytest.mark.parametrize(
    ("old", "comment", "new"),
    [
        ("    tax = net * 0.2\n", "Use RATE here", "    tax = net * RATE\n"),
        ("    tax = rate(net, 1)\n", "Drop the second one", "    tax = rate(net)\n"),
        ("    tax = rate(net)\n", "`rate(net, exact=True)`", "    tax = rate(net, exact=True)\n"),
        ("    tax = 0  # the the rate\n", "Doubled word", "    tax = 0  # the rate\n"),
        ("    tax = 0  # is rate\n", "is the rate", "    tax = 0  # is the rate\n"),
        ("    print(cart)\n", "Left over?", ""),
        ("    await flush()\n", "No await", "    flush()\n"),
        ("    flush()\n", "await", "    await flush()\n"),
        ("    tax = a + b\n", "a - b", "    tax = a - b\n"),
        ("    save(cart, name: 1)\n", "label", "    save(cart, label: 1)\n"),
        ("    tax = 1\n", "```\nif net:\n    tax = 2\n```", "    if net:\n        tax = 2\n"),
    ],
)
def test_the_move_of_an_edit_makes_that_edit_again(old, comment, new):
    view = view_of(old, comment)
    change = change_of(view, HEAD + new + TAIL)
    assert change.outcome is Outcome.MOVED
    assert HEAD + new + TAIL in {revised_by(view, move) for move in change.moves}


@pytest.mark.parametrize(
    ("later", "outcome"),
    [
        (f"{HEAD}    tax = 1\n{TAIL}", Outcome.UNTOUCHED),
        (f"{HEAD}    tax = 1\n{TAIL}exit()\n", Outcome.UNTOUCHED),
        (f"{HEAD}    tax=1\n{TAIL}", Outcome.RESPACED),
        (f"{HEAD}    tax = lookup(region)\n{TAIL}", Outcome.REWRITTEN),
        ("", Outcome.CUT),
    ],
)
def test_what_no_move_makes_has_an_outcome_of_its_own(later, outcome):
    assert change_of(view_of("    tax = 1\n", "Hmm"), later).outcome is outcome


def test_a_rewrite_still_marks_what_went_and_what_the_comment_gave():
    view = view_of("    tax = guess\n", "Try lookup")
    change = change_of(view, f"{HEAD}    tax = lookup(region)\n{TAIL}")
    marked = {(view.texts[place], mark) for place, mark in change.marks}
    assert {("guess", GONE), ("lookup", WRITTEN)} <= marked
    assert ("tax", GONE) not in marked


@pytest.mark.parametrize(("line", "comment"), [("x\n", " "), ("x, " * 300 + "\n", "Shorter")])
def test_there_is_no_view_without_a_comment_or_of_a_huge_line(line, comment):
    assert view_of(line, comment) is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.text("ab (),\t", max_size=8), min_size=1, max_size=6),
    st.text("ab `(\n", min_size=1, max_size=10).filter(str.strip),
    st.data(),
)
def test_a_move_changes_only_its_own_pieces(lines, comment, data):
    line = data.draw(st.integers(1, len(lines)))
    view = View.of(Request("a.txt", "\n".join(lines) + "\n", line, line, comment))
    start = data.draw(st.integers(view.code.start, view.code.stop))
    stop = data.draw(st.integers(start, view.code.stop))
    first = data.draw(st.integers(0, view.code.start - 1))
    end = first and data.draw(st.integers(first + 1, view.code.start))
    texts = view.texts
    pieces = [*texts[view.code.start : start], *texts[first:end], *texts[stop : view.code.stop]]
    head, tail = lines[: view.shown.first - 1], lines[view.shown.last :]
    revised = revised_by(view, Move(start, stop, first, end))
    assert "".join(revised.split()) == "".join("".join([*head, *pieces, *tail]).split())
    assert revised.startswith("".join(each + "\n" for each in head))
    assert revised.endswith("".join(each + "\n" for each in tail))
    words = [piece.text for piece in pieces_of(revised) if piece.text.isalpha()]
    expected = [piece.text for piece in pieces_of(" ".join([*head, *pieces, *tail]))]
    assert words == [text for text in expected if text.isalpha()]
