"""A comment is read into intents with no sight of the code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.revise.comment.intents import Action, Firmness
from models.revise.comment.reader import plainly_no_request, read_comment


def instructions(comment):
    found = read_comment(comment).intents
    return [(i.action, i.named, i.offered) for i in found if i.clear and i.is_instruction]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("use `b` instead of `a`", (Action.REPLACE, "a", "b")),
        ("Instead of `a`, use `b`.", (Action.REPLACE, "a", "b")),
        ("`<` should be `<=`", (Action.REPLACE, "<", "<=")),
        (r"s/\bfoo\b/bar/", (Action.REPLACE, "foo", "bar")),
        ("Then we wait --> Then, we wait", (Action.REPLACE, "Then we wait", "Then, we wait")),
        ("Could you call it `total`?", (Action.RENAME, "", "total")),
        ("This line can be removed.", (Action.REMOVE, "", "")),
        ("make `b` final", (Action.ADD_MODIFIER, "b", "final")),
        ("needn't be static", (Action.DROP_MODIFIER, "", "static")),
        ("nit: trailing whitespace", (Action.RESPACE, "", "trailing")),
        ("Please use snake_case", (Action.RESTYLE, "", "snake case")),
        ("`id` is missing", (Action.INSERT, "", "id")),
    ],
)
def test_it_finds_what_is_old_and_what_is_new(comment, expected):
    assert instructions(comment)[0] == expected


@pytest.mark.parametrize(
    ("comment", "firmness"),
    [
        ("Remove this.", Firmness.FIRM),
        ("Maybe remove this", Firmness.HEDGED),
        ("Remove this?", Firmness.QUESTION),
        ("If nothing reads it, remove this.", Firmness.MUSING),
    ],
)
def test_it_hears_how_firmly_a_comment_asks(comment, firmness):
    assert read_comment(comment).intents[0].firmness is firmness


def test_each_instruction_is_a_part_of_its_own():
    intents = read_comment("Rename `a` to `b` and `c` to `d`. Remove `e`.").intents
    assert len({each.part for each in intents if each.clear and each.is_instruction}) == 3


def test_a_citation_is_not_the_writers_request():
    assert instructions("> remove this line\n\nWhy?") == []


def test_only_plain_approval_is_kept_from_a_model():
    assert plainly_no_request("Nice, thanks!")
    assert not plainly_no_request("What happens when the list is empty?")


_PIECES = ["`a`", '"', "'", "```", "\n", " ", "s/", "/", "->", "use", "not", "(", ")", "\ue000"]


@given(st.lists(st.sampled_from([*_PIECES, "rename", "to", "typo", "remove"]), max_size=25))
def test_any_text_is_read_and_no_mark_leaks_out(pieces):
    for intent in read_comment(" ".join(pieces)).intents:
        assert not any("\ue000" <= each <= "\uf8ff" for each in intent.named + intent.offered)
