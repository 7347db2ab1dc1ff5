"""An edit that only the editor makes is posted only where the comment plainly asks for it."""

import pytest

from models.revise.comment.reader import read_comment
from models.revise.ranking.own_edits import doubt_about_own


def doubt(comment, old, new, rival=-1.0):
    return doubt_about_own(comment, read_comment(comment), old, new, rival)


@pytest.mark.parametrize(
    ("comment", "old", "new"),
    [
        ("returns", "It return the sum.", "It returns the sum."),
        ("const", "int size = 4;", "const int size = 4;"),
        ("cache", "Clear the Cache first.", "Clear the cache first."),
        ("Please remove.", "run()  # for now\n", "run()\n"),
    ],
)
def test_a_plain_one_has_no_doubt(comment, old, new):
    assert doubt(comment, old, new) == ""
    assert "another way" in doubt(comment, old, new, rival=1.0)


@pytest.mark.parametrize(
    ("comment", "old", "new"),
    [
        ("Should this go inside the loop instead?", "a()\nb()\n", "a()\n"),
        ("This reads oddly to me, to be honest.", "a()\nb()\n", "a()\n"),
        ("rename `job` to `job_name`", "job = 1\n", "job_name = 1\n"),
        ("deletes", "It opens the file.", "It opens the deletes."),
        ("the", "Open file now.", "Open file the now."),
        ("`wrap(size)`", "n = size\n", "n = wrap(size\n"),
        ("same here", "a()\nb()\n", "a()\n"),
    ],
)
def test_a_loose_one_has(comment, old, new):
    assert doubt(comment, old, new)
