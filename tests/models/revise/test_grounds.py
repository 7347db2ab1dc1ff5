"""A guess needs grounds in the comment, however common that edit is in the training rows."""

import pytest

from models.revise.ranking.choices import Choices
from models.revise.ranking.ranker import is_wild_guess
from tests.models.revise.marked import request_for

CERTAIN = 5.0


def is_withheld(line, comment, revised):
    choices = Choices(request_for("A.java", f"\n»{line}\n\n", comment))
    options = choices.options([])
    texts = [choices.revised(option.edit).strip() for option in options]
    return is_wild_guess(choices.slate(options), texts.index(revised), CERTAIN)


@pytest.mark.parametrize(
    ("line", "revised", "grounds", "no_grounds"),
    [
        ("public void f() {}", "void f() {}", "why public?", "public methods need javadoc"),
        ('log.info("x");', 'log.debug("x");', "too noisy", "this log message is confusing"),
        ('System.out.println("x");', "", "oops", "please explain this in the changelog"),
    ],
)
def test_the_same_guess_stands_or_falls_by_the_comment(line, revised, grounds, no_grounds):
    assert not is_withheld(line, grounds, revised)
    assert is_withheld(line, no_grounds, revised)
