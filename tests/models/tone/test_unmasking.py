"""Disguised words are spelt out, and all else stays as it is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.tone.unmasking import unmasked

WORDS = {"idiot", "jerk", "loser", "fool", "asshole", "sha"}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("such an 1d10t.", "such an idiot."),
        ("you 1oser!", "you loser!"),
        ("a$$hole", "asshole"),
        ("ID!OT", "idiot"),
        ("іdіоt", "idiot"),
        ("ｉｄｉｏｔ", "idiot"),
        ("idiooooot", "idiot"),
        ("fooool", "fool"),
        ("what a j e r k", "what a jerk"),
        ("j.e.r.k", "jerk"),
    ],
)
def test_a_disguised_word_is_spelt_out(written, meant):
    assert unmasked(written, WORDS.__contains__) == meant


@pytest.mark.parametrize("text", ["sha256", "x y z", "1 2 3", "v1.2.3", "Jerk", "a@b.org", "$500"])
def test_what_spells_no_word_stays(text):
    assert unmasked(text, WORDS.__contains__) == text


@given(st.text() | st.text("ab1$ .!*"))
def test_without_words_nothing_changes(text):
    assert unmasked(text, lambda _: False) == text
