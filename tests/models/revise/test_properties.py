"""Whatever the file and the comment, a revision damages nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.revise.checks.parsing import parses_no_worse
from models.revise.request import Request
from models.revise.reviser import MAX_SOURCE_CHARACTERS, Reviser

_PATHS = st.sampled_from(["a.py", "A.java", "a.c", "a.go", "a.rb", "a.php", "a.md", "Makefile"])
_BYSTANDERS = st.lists(
    st.tuples(
        st.sampled_from(
            ["", "\tx = 1", "  ```", "naïve 日本 🎉", "a\u2028b", "\x0c", "trailing  "]
        ),
        st.sampled_from(["\n", "\r\n"]),
    ).map("".join),
    max_size=4,
).map("".join)
_CODE = [
    "int",
    "n",
    "f",
    "(",
    ")",
    "{",
    "}",
    ";",
    "=",
    ",",
    ".",
    '"',
    "//",
    "#",
    "if",
    "\n",
    " ",
    "é",
]
_WORDS = ["rename", "remove", "use", "this", "line", "to", "->", "`n`", "`f()`", "final", "typo"]
_WORDS += ["`", "```\n", "s/n/m/", "add", "a", "space", "after", "`,`", "instead of", "?", "\ue000"]


@given(_BYSTANDERS, _BYSTANDERS, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_nothing_outside_the_edit_changes(before, after, ending, mark):
    source = f"{mark}{before}\tthe colour red{ending}{after}"
    line = before.count("\n") + 1
    proposal = Reviser().propose(Request("notes.txt", source, line, line, "s/colour/color/"))
    assert proposal.revised == source.replace("colour", "color")


@given(_PATHS, st.data())
def test_any_request_gets_a_safe_revision_or_a_reason(path, data):
    for _ in range(10):
        source = "".join(data.draw(st.lists(st.sampled_from(_CODE), min_size=1, max_size=25)))
        comment = " ".join(data.draw(st.lists(st.sampled_from(_WORDS), max_size=7)))
        line = data.draw(st.integers(1, source.rstrip("\n").count("\n") + 1))
        proposal = Reviser().propose(Request(path, source, line, line, comment))
        assert proposal.reason
        assert 0 <= proposal.confidence <= 1
        if proposal.revised is not None:
            assert proposal.revised != source
            assert parses_no_worse(path, f"{source}\n", f"{proposal.revised}\n")


@pytest.mark.parametrize(
    ("source", "comment"),
    [("x\n" * MAX_SOURCE_CHARACTERS, "remove this"), ("x\n", "a " * 6000), ("x" * 200_000, "typo")],
    ids=["file", "comment", "line"],
)
def test_past_a_limit_the_reason_names_it(source, comment):
    proposal = Reviser().propose(Request("a.py", source, 1, 1, comment))
    assert (proposal.revised, "over" in proposal.reason) == (None, True)
