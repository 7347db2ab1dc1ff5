"""A request carried over to other lines: "same here", and "here and below"."""

from dataclasses import replace

import pytest

from models.revise.comment.ditto import is_ditto
from models.revise.lines import Span
from models.revise.request import Precedent
from models.revise.reviser import Reviser
from tests.models.revise.marked import request_for


def after(earlier, marked, comment="same here"):
    precedents = tuple(Precedent("a.py", 10 * n, *each) for n, each in enumerate(earlier, 1))
    request = replace(request_for("a.py", marked, comment), precedents=precedents)
    return Reviser().propose(request).revised


@pytest.mark.parametrize(
    "comment",
    ["ditto", "Same here.", "nit: as above", "And here too", "^", "see prev. comment", "This too"],
)
def test_a_ditto_takes_the_request_before_it(comment):
    earlier = [("s/colour/color/", "# the colour\n")]
    assert after(earlier, "x = 1\n»# a colour map\n", comment) == "x = 1\n# a color map\n"


@pytest.mark.parametrize(
    "comment",
    ["Same name as the field", "see above for why this is safe", "Similar", "And", "x ^ 2"],
)
def test_a_comment_of_its_own_is_no_ditto(comment):
    assert not is_ditto(comment)


def test_offered_wording_is_adapted_to_these_lines():
    earlier = [("the largest size", "# Returns the biggest size.\n")]
    assert after(earlier, "x = 1\n»# The biggest key wins.\n") == "x = 1\n# The largest key wins.\n"


def test_an_offer_takes_the_names_of_these_lines():
    earlier = [("Use `str(out.read(), 'utf-8')`", "text = decode(out.read())\n")]
    marked = "def f(out, err):\n»    text = decode(err.read())\n"
    assert after(earlier, marked) == "def f(out, err):\n    text = str(err.read(), 'utf-8')\n"


def test_a_new_name_is_not_given_to_another_variable():
    earlier = [("rename to `width`", "w = 1\n")]
    assert after(earlier, "def f():\n»    w = 2\n") == "def f():\n    width = 2\n"
    assert after(earlier, "def f():\n»    h = 2\n") is None


@pytest.mark.parametrize(
    ("comment", "revised"),
    [
        ("same as line 10", "# teh color\n"),
        ("See L20", "# the colour\n"),
        ("same as #30", "# the colour\n"),
        ("ditto re colour", "# teh color\n"),
        ("see line 15", None),
        ("ditto re locking", None),
    ],
)
def test_a_ditto_may_say_which_comment_it_means(comment, revised):
    earlier = [("s/colour/color/", "# colour\n"), ("s/teh/the/", "# teh\n"), ("ditto", "# teh\n")]
    assert after(earlier, "»# teh colour\n", comment) == revised


def test_it_means_the_comment_on_the_same_code_and_no_removal_before_it():
    earlier = [("Remove this.", "print(rows)\n"), ("Why is this safe?", "lock.release()\n")]
    assert after(earlier, "x = 1\n»lock.release()\n") != "x = 1\n"
    assert after(earlier, "x = 1\n»print(rows)\n") == "x = 1\n"


def test_it_passes_over_a_request_that_does_not_fit():
    earlier = [("s/colour/color/", "# colour\n"), ("s/teh/the/", "# teh\n"), ("ditto", "# teh\n")]
    assert after(earlier, "x = 1\n»# a colour\n") == "x = 1\n# a color\n"


def test_with_nothing_to_point_back_to_there_is_no_edit():
    assert after([], "x = 1\n»y = 2\n") is None


def test_throughout_covers_the_changed_lines_and_no_others():
    marked = "# old colour\nx = 1\n»# a colour\ny = 2  # colour too\n"
    request = request_for("a.py", marked, "s/colour/color/ throughout")
    proposal = Reviser().propose(replace(request, changed=(Span(3, 4),)))
    assert proposal.revised == "# old colour\nx = 1\n# a color\ny = 2  # color too\n"
