import pytest

from models.revise.ranking.best import best_edit
from tests.models.revise.marked import request_for


@pytest.mark.parametrize(
    ("line", "comment", "summary"),
    [
        ("retries = 3", "s/3/5/", "changes `3` to `5`"),
        ("# Count the itmes.", "Typo: `itmes` -> `items`", "changes `itmes` to `items`"),
        ("# It return one.", "s/return/returns/", "changes `return` to `returns`"),
        ("# a b", "s/a/x/ s/b/y/", "changes `a` to `x` and changes `b` to `y`"),
        ("print(1)", "Remove this line", "removes the line"),
        ("print(1)\n»print(2)", "Remove these lines", "removes the lines"),
        ("# Ask nobody.", "s/nobody/@everyone/", "makes the replacement"),
        ("# See here.", "`here` -> `[it](#top)`", "makes the replacement"),
    ],
)
def test_a_summary_names_plain_words_only(line, comment, summary):
    assert best_edit(request_for("a.py", f"go()\n»{line}\ngo()\n", comment)).summary == summary
