"""Properties of the pure core."""

import base64
from datetime import UTC, datetime

from hypothesis import assume, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.forges.facts import Comment
from bot.review import render
from bot.review.change import Change
from bot.review.markers import Marker, marker_of, with_marker
from bot.review.memory import LASTING, MAX_COMMENTS, Memory, Seen
from bot.review.placement import Ground, places_for
from bot.review.reasons import Reason
from bot.review.tracking import state_in, state_of, trace_of
from models.revise.lines import Span
from models.tone.verdict import SENTIMENTS
from tests.fakes.git import lines_of, replace_lines, suggestion_blocks

PIECES = ["a", "b", " ", "\t", "```", "````", "~~~", "é", "\u2028", "\f", "-->", "/close", "\r"]
LINES = st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map("".join), max_size=5)


def comment(key, body="", automated=False):
    return Comment(key, "someone", body, "url", datetime.now(UTC), automated)


@st.composite
def edits(draw):
    before, old, new, after = (draw(LINES) for _ in range(4))
    ending, final = draw(st.sampled_from(["\n", "\r\n"])), draw(st.booleans())
    source, revised = (
        ending.join([*before, *middle, *after]) + ending * final for middle in (old, new)
    )
    assume(source and source != revised)
    count = len(lines_of(source.encode()))
    first = draw(st.integers(1, count))
    return Change("f", source, revised), Span(first, draw(st.integers(first, count)))


@given(edits(), st.sampled_from([0, 2, 100]))
def test_a_posted_block_gives_exactly_the_revision(edit, reach):
    change, commented = edit
    ground = Ground(reach, lambda: "@@ -0,0 +1,99 @@", commented)
    places = places_for([(change, ground)])
    assume(len(places) == 1)
    block = places[0].block
    text = render.signed(render.suggestion(block, commented, 0), "an edit", 0.9)
    assume(render.survives_markdown(text))
    [(_, lines)] = suggestion_blocks(text)
    applied = replace_lines(change.source.encode(), block.span.first, block.span.last, lines)
    assert applied == change.revised.encode()


@given(edits())
def test_an_offer_stands_until_it_is_applied(edit):
    change, _ = edit
    assume(
        change.source.replace("\r", "").splitlines()
        != change.revised.replace("\r", "").splitlines()
    )
    trace = trace_of(change)
    assert state_of(trace, change.source) == "offered"
    assert state_of(trace, change.revised) == "applied"


@given(st.text(st.sampled_from(list("ab @#<>[]()*_`!&;|\\/\n\r:~-")), min_size=1))
def test_plain_text_stays_one_line_of_text(text):
    assume(text.strip())
    escaped = render.plain(text)
    _, inline, _ = MarkdownIt().parse(escaped)
    assert {token.type for token in inline.children} == {"text"}
    assert "".join(t.content for t in inline.children).replace("\u200b", "") == " ".join(
        text.split()
    )
    assert "@a" not in escaped
    assert not escaped.startswith("/")


SEEN = st.builds(
    Seen,
    st.sampled_from([*SENTIMENTS, None]),
    st.none() | st.sampled_from(sorted(LASTING, key=str)),
    st.booleans(),
)


@given(st.lists(st.tuples(st.text(), SEEN)), st.integers(0, 10**12), st.text(max_size=9))
def test_the_memory_comes_back_whole(entries, tokens, secret):
    seen = [(comment(str(i), body), entry) for i, (body, entry) in enumerate(entries)]
    memory = Memory.of(tokens, "head", seen)
    assert Memory.unpack(memory.pack(secret), secret) == memory


def test_a_full_memory_fits_a_comment_and_hides_who_was_alerted_on():
    comments = [comment(str(i)) for i in range(MAX_COMMENTS)]
    packed = Memory.of(1, "head", [(c, Seen("neutral")) for c in comments]).pack("secret")
    assert len(with_marker(Marker(kind="summary", memory=packed), "")) < render.MAX_BODY - 5_000
    flags = base64.b64decode(packed)[-7 * MAX_COMMENTS :][6::7]
    assert 0.45 < sum(flag & 1 for flag in flags) / MAX_COMMENTS < 0.55


def test_format_1_is_still_read():
    body = '<!-- nitmend:1 {"kind":"summary","memory":"AAAAAAAAAHifLm0zo3HyjVsNXYow"} -->\n\nText'
    memory = Memory.unpack(marker_of(comment("i1", body, automated=True)).memory, "secret", 1)
    assert (memory.tokens, memory.knows_head("head")) == (120, True)
    assert memory.recall(comment("c7", "Why?")) == Seen("negative", Reason.LOW_CONFIDENCE, True)
    answer = (
        '<!-- nitmend:1 {"kind":"answer","to":"c7","asked":"0","offer":'
        '{"old":{"hash":"3e23e8160039","length":1,"count":1},'
        '"new":{"hash":"2e7d2c03a950","length":1,"count":1},'
        '"change":"b790eca0be60","one_click":true,"in_thread":true}} -->'
    )
    offer = marker_of(comment("c8", answer, automated=True)).offer
    assert state_in("a\nc\n", offer, thread_outdated=False) == "applied"
    assert state_in("a\nb\n", offer, thread_outdated=False) == "offered"
