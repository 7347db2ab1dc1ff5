import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.revise.adoption import Fate, changes_near, fate
from models.revise.lines import Span

SOURCE = "def load(path):\n    log(path)\n    n = read(path)\n    check()\n    return 1\n"


def edited(*pairs):
    text = SOURCE
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


RENAME, DELETE = ("n = read", "size = read"), ("    log(path)\n", "")
INSERT = ("    check()\n", "    check()\n    close()\n")


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ([RENAME], [RENAME], Fate.EXACT),
        ([RENAME], [("n = read", "size=read")], Fate.EXACT),
        ([RENAME], [RENAME, ("return 1", "return 2")], Fate.EXACT),
        ([RENAME], [RENAME, ("read(path)", "read(path, True)")], Fate.FURTHER),
        ([RENAME], [("n = read", "total = read")], Fate.OTHER),
        ([RENAME, ("return 1", "return size")], [RENAME], Fate.OTHER),
        ([RENAME], [("return 1", "return 2")], Fate.UNTOUCHED),
        ([RENAME], [], Fate.UNTOUCHED),
        ([], [RENAME], Fate.UNTOUCHED),
        ([("n = read", "n=read")], [("n = read", "n=read")], Fate.EXACT),
        ([("n = read", "n=read")], [("n = read", "n =read")], Fate.OTHER),
        ([("n = read", "n=read")], [RENAME], Fate.OTHER),
        ([DELETE], [DELETE], Fate.EXACT),
        ([DELETE], [DELETE, ("    n = read(path)\n", "")], Fate.FURTHER),
        ([DELETE], [("log(path)", "trace.warning[0]")], Fate.OTHER),
        ([DELETE], [DELETE, ("    return 1\n", "    log(path)\n    return 1\n")], Fate.OTHER),
        ([INSERT], [INSERT], Fate.EXACT),
        ([INSERT], [("    check()\n", "    check()\n    close()\n    done()\n")], Fate.FURTHER),
    ],
)
def test_the_four_fates(ours, theirs, expected):
    assert fate(SOURCE, edited(*ours), edited(*theirs)) is expected


def test_line_endings_do_not_count():
    later = edited(RENAME).replace("\n", "\r\n")
    assert fate(SOURCE, edited(RENAME), later) is Fate.EXACT
    assert fate(SOURCE, edited(DELETE), SOURCE.replace("\n", "\r\n")) is Fate.UNTOUCHED


def test_removing_the_file_adopts_nothing():
    assert fate(SOURCE, edited(DELETE), "") is Fate.OTHER


def test_a_change_within_two_lines_is_near():
    later = edited(("return 1", "return 2"))
    assert [changes_near(Span(n, n), SOURCE, later) for n in (2, 3)] == [False, True]


texts = st.lists(st.sampled_from(["a\n", "b c\n", "}\n", "\n", " a\n"]), min_size=1).map("".join)


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_the_authors_own_version_is_exact_and_no_change_is_untouched(source, later):
    assert fate(source, later, source) is Fate.UNTOUCHED
    assert fate(source, later, later) is (Fate.UNTOUCHED if source == later else Fate.EXACT)
