"""Combining suggestions, with no forge."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.apply.plan import plan
from bot.apply.suggestions import OpenSuggestion, Splice, bare_lines, text_of
from models.revise.lines import Span

SOURCE = """\
import os


def describe(items, unit):
    n = len(items)
    label = unit.lower() + "s"
    print("n is", n)
    if n == 1:
        label = unit
        log(label)
    return f"{n} {label}"


def other(row):
    n = row.n
    return n
"""
LINES = bare_lines(SOURCE)


def block(first, *lines, last=None, path="a.py", more=(), url=None):
    splices = (Splice(path, Span(first, first if last is None else last), lines), *more)
    url = url or f"{path}#{first}{lines}"
    return OpenSuggestion(url, path, first, "kim", "", datetime(2026, 1, 1, tzinfo=UTC), splices)


def edit(number, old, new):
    assert old in LINES[number - 1]
    return block(number, LINES[number - 1].replace(old, new))


def after(number, *lines):
    return block(number, LINES[number - 1], *lines)


def rename(new):
    body = "\n".join(LINES[4:11]).replace("n = ", f"{new} = ").replace(", n)", f", {new})")
    return block(
        5, *body.replace("if n ", f"if {new} ").replace("{n}", f"{{{new}}}").split("\n"), last=11
    )


def outcome(*suggestions, local=SOURCE):
    result = plan(suggestions, {"a.py": SOURCE}, {"a.py": local})
    return result.files.get("a.py", local), [each.suggestion for each in result.left_out]


def test_neighbouring_lines_and_different_words_of_one_line_combine():
    edits = edit(6, "lower", "casefold"), edit(6, '"s"', '"es"'), block(7), edit(5, "len", "size")
    expected = SOURCE.replace('lower() + "s"', 'casefold() + "es"').replace("len(", "size(")
    assert outcome(*edits) == (expected.replace('    print("n is", n)\n', ""), [])


def test_a_rename_reaches_other_edits_but_no_namesake():
    text, left_out = outcome(
        rename("count"),
        after(9, '        check(n, row.n, "n", f"{n}", n=n)'),
        edit(8, "n == 1", "0 < n < 2"),
        block(7),
        edit(16, "n", "n"),
        after(15, "    log(n)"),
    )
    assert not left_out
    assert '        check(count, row.n, "n", f"{count}", n=count)\n' in text
    assert "    if 0 < count < 2:\n" in text
    assert "print" not in text
    assert text.endswith("    n = row.n\n    log(n)\n    return n\n")


def test_a_rename_reaches_local_lines_and_edits_that_are_taken_later():
    local = SOURCE.replace("    return f", "    assert n\n    return f")
    once, _ = outcome(rename("count"), local=local)
    assert "    assert count\n" in once
    twice, _ = outcome(rename("count"), after(9, "        check(n)"), local=once)
    assert twice == once.replace("        log(", "        check(count)\n        log(")


def test_another_word_in_one_place_is_no_rename():
    text, _ = outcome(edit(7, "print", "log"), after(9, "        print(unit)"))
    assert "        print(unit)\n" in text


@pytest.mark.parametrize(
    "pair",
    [
        (edit(8, "1", "2"), edit(8, "1", "3")),
        (block(7), edit(7, "is", "equals")),
        (rename("count"), rename("size")),
        (after(9, "        first()"), after(9, "        second()")),
        (block(6, last=7), after(6, "    between()")),
        (block(9), block(10)),
        (edit(8, "1", "ONE"), edit(8, "1", "1 + 0")),
        (
            block(6, '    label = unit.upper() + "s"', url="one comment"),
            block(6, '    label = unit.lower() + "z"', url="one comment"),
        ),
    ],
)
def test_both_sides_of_a_clash_are_left_out_and_the_rest_is_applied(pair):
    text, left_out = outcome(*pair, edit(1, "os", "re"))
    assert text == SOURCE.replace("import os", "import re")
    assert set(left_out) == set(pair)


def test_imports_for_two_edits_share_their_place():
    def importing(name, number, new):
        more = [Splice("a.py", Span(2, 1), (f"import {name}",))]
        return block(number, new, more=more)

    text, left_out = outcome(
        importing("sys", 7, "    sys.exit()"),
        importing("re", 10, "        re.purge()"),
        importing("sys", 16, "    return sys.argv"),
    )
    assert not left_out
    assert text.startswith("import os\nimport re\nimport sys\n\n\ndef")


def test_an_edit_in_two_files_is_all_or_none():
    both = block(1, "import re", more=[Splice("b.py", Span(1, 1), ("x = 2",))])
    head = {"a.py": SOURCE, "b.py": "x = 1\n"}
    assert plan([both], head, head).files.keys() == {"a.py", "b.py"}
    result = plan([both], head, head | {"b.py": "x = 3\n"})
    assert not result.files
    assert "b.py differs" in result.left_out[0].why


@pytest.mark.parametrize(
    ("old", "new", "fits"),
    [
        ("import os\n", "# Notes.\n\nimport os\nimport re\n", True),
        ("len(items)", "len(list(items))", True),
        ("unit.lower()", "unit.title()", True),
        ('"s"', '"z"', False),
        ('print("n is", n)', 'print("n was", n)', False),
    ],
)
def test_local_changes_are_kept(old, new, fits):
    local = SOURCE.replace(old, new)
    both = block(6, '    label = unit.lower() + "es"', last=7)
    text, left_out = outcome(both, local=local)
    applied = local.replace('"s"', '"es"').replace('    print("n is", n)\n', "")
    assert (text, left_out) == ((applied, []) if fits else (local, [both]))


def test_a_line_that_was_applied_and_then_adjusted_is_not_added_again():
    added = after(9, "        check(unit, strict)")
    local = outcome(added)[0].replace("strict", "lax")
    assert outcome(added, local=local) == (local, [added])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.removesuffix("\n"),
        lambda text: text.replace("\n\n\n", "\r\n\r\n\r\n"),
    ],
)
def test_the_checkouts_way_of_saving_is_kept(saved):
    edits = edit(1, "os", "re"), after(5, "    more()"), edit(16, "return", "yield")
    assert outcome(*edits, local=saved(SOURCE)) == (saved(outcome(*edits)[0]), [])


_WORDS = st.sampled_from(["n", "count", "label", "x", "1", "unit"])
_NUMBERS = st.sampled_from([5, 6, 7, 8, 9, 10, 11, 15, 16])


@st.composite
def suggestions(draw, path="a.txt"):
    number, word = draw(_NUMBERS), draw(_WORDS)
    line = LINES[number - 1]
    words = line.split(" ")
    words[draw(st.integers(4, len(words) - 1))] = word
    first, last, lines = draw(
        st.sampled_from(
            [
                (number, number, ()),
                (number, min(number + 1, 16), ()),
                (number, number, (" ".join(words),)),
                (number, number, (line, f"    use({word})")),
                (number, number, (f"    guard({word})", line)),
                (number, number, (line, "")),
                (number, min(number + 1, 16), (f"    whole = {word}",)),
                (5, 11, rename(draw(st.sampled_from(["count", "size"]))).splices[0].lines),
            ]
        )
    )
    elsewhere = [Splice("b.txt", Span(1, 1), (word,))] * (draw(st.integers(0, 5)) == 0)
    return block(first, *lines, last=last, path=path, more=elsewhere)


HEAD = {"a.txt": SOURCE, "b.txt": "old\n"}


@settings(max_examples=200)
@given(st.lists(suggestions(), max_size=6, unique_by=lambda s: s.url), st.randoms())
def test_any_offers_in_any_order_give_the_same_files_or_name_the_clash(offers, random):
    result = plan(offers, HEAD, HEAD)
    assert plan(random.sample(offers, len(offers)), HEAD, HEAD) == result
    named = [each.suggestion for each in result.left_out]
    assert sorted(s.url for s in (*result.applied, *result.present, *named)) == sorted(
        s.url for s in offers
    )
    assert all("clashes with another suggestion, at " in each.why for each in result.left_out)
    # What is left out leaves no trace, and a second run changes nothing.
    assert plan(result.applied, HEAD, HEAD).files == result.files
    again = plan(offers, HEAD, HEAD | result.files)
    assert not again.files
    assert set(again.present) >= set(result.applied)


@given(suggestions())
def test_one_offer_alone_gives_what_a_click_gives(offer):
    files = HEAD | plan([offer], HEAD, HEAD).files
    assert files == {p: text_of(offer.spliced(p, bare_lines(text))) for p, text in HEAD.items()}


@settings(max_examples=200)
@given(st.lists(suggestions(), min_size=2, max_size=3, unique_by=lambda s: s.url))
def test_offers_taken_one_by_one_end_as_if_taken_at_once(offers):
    at_once, files = plan(offers, HEAD, HEAD), dict(HEAD)
    if at_once.left_out:
        return
    for count in range(1, len(offers) + 1):
        step = plan(offers[:count], HEAD, files)
        if step.left_out:
            return
        files |= step.files
    expected = HEAD | at_once.files
    # Lines that two offers add at one place stand in the order in which they were taken.
    assert {p: sorted(bare_lines(t)) for p, t in files.items()} == {
        p: sorted(bare_lines(t)) for p, t in expected.items()
    }
