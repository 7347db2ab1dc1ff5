"""A request carried over to other lines: "same here", and "here and below"."""

from dataclasses import replace

import pytest

from models.revise.comment.ditto import is_ditto
from models.revise.lines import Span
from models.revise.request import Precedent
from models.revise.reviser import Reviser
from tests.models.revise.marked import request_for


def after(earlier, marked, comment="same here"):
    precedents = tuple(Precedent("a.py", 1, said, on) for said, on in earlier)
    request = replace(request_for("a.py", marked, comment), precedents=precedents)
    return Reviser().propose(request).revised


@pytest.mark.parametrize("comment", ["ditto", "Same here.", "nit: as above", "And here too"])
def test_a_ditto_takes_the_request_before_it(comment):
    earlier = [("s/colour/color/", "# the colour\n")]
    assert after(earlier, "x = 1\n»# a colour map\n", comment) == "x = 1\n# a color map\n"


@pytest.mark.parametrize("comment", ["Same name as the field", "see above for why this is safe"])
def test_a_comment_of_its_own_is_no_ditto(comment):
    assert not is_ditto(comment)


def test_offered_wording_is_adapted_to_these_lines():
    earlier = [("the largest size", "# Returns the biggest size.\n")]
    assert after(earlier, "x = 1\n»# The biggest key wins.\n") == "x = 1\n# The largest key wins.\n"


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
