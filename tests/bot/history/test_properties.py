from hypothesis import given
from hypothesis import strategies as st

from bot.history.attribution import Claim, attribute
from bot.history.excerpt import excerpt
from models.revise.history import Example
from models.revise.line_edits import applied, edits_between, followed
from models.revise.lines import Span
from models.revise.request import Request

files = st.lists(st.sampled_from(["a\n", "b\n", "f(a)\n", "f(b)\n", "\n", "}\r\n"]), max_size=30)


@st.composite
def commented(draw):
    lines = draw(files.filter(bool))
    first = draw(st.integers(1, len(lines)))
    return lines, Span(first, draw(st.integers(first, len(lines))))


@given(files, files, st.sampled_from([1, 20]))
def test_the_edits_give_the_new_version(old, new, repeats):
    old, new = old * repeats, new * repeats
    edits = edits_between(old, new)
    assert applied(old, edits) == new
    assert applied(old, [piece for edit in edits for piece in edit.by_line()]) == new


@given(commented(), files)
def test_followed_lines_are_the_same_lines(place, new):
    old, span = place
    moved = followed(span, edits_between(old, new))
    assert moved is None or moved.of(new) == span.of(old)


@given(commented(), files)
def test_changed_lines_are_never_called_unchanged_and_no_edit_is_made_twice(place, new):
    old, span = place
    edits = edits_between(old, new)
    own = attribute(Claim(span, "Use `b`.", tuple(span.of(old))), [], edits, lambda edit: False)
    if own == []:
        assert followed(span, edits) is not None
    elif isinstance(own, list):
        lines = [n for edit in own for n in range(edit.span.first, edit.span.last + 1)]
        assert len(lines) == len(set(lines))


@given(commented(), files, st.integers(0, 3))
def test_an_excerpt_keeps_the_commented_lines_and_the_change(place, new, context):
    old, span = place
    row = Example("1", Request("a", "".join(old), span.first, span.last, ""), "".join(new))
    cut = excerpt(row, context)
    skipped = span.first - cut.request.start_line
    lines = cut.request.source.splitlines(keepends=True)
    assert Span(cut.request.start_line, cut.request.end_line).of(lines) == span.of(old)
    assert "".join([*old[:skipped], cut.revised, *old[skipped + len(lines) :]]) == row.revised
