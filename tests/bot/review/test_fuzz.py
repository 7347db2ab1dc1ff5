"""Our own parsers give a result or a clear error, whatever the text."""

import base64
import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import get_args

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.apply.reading import blocks_in, hunks_in, located
from bot.forges import diff
from bot.forges.facts import Comment
from bot.review import render
from bot.review.commands import command_in, may_hold_command
from bot.review.markers import (
    FORMAT_VERSION,
    Lines,
    Marker,
    Offer,
    marker_of,
    with_marker,
    without_marker,
)
from bot.review.memory import Memory
from models.errors import NitmendError
from models.revise.comment.thread import read_thread
from models.revise.request import Role, Turn
from tests.bot.driver import REMOVE, RENAME, SOURCE
from tests.bot.forges.driver import installed
from tests.fakes import git
from tests.fakes.github import FakeGitHub

MANY = settings(max_examples=300)
LINES = Lines(hash="0", length=1, count=1)
VALUES = st.sampled_from([None, True, -1, 0, 2, 2**31 - 1, 10**30, 0.5, "", "../x", "\0", [], {}])


def texts(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=14).map("".join)


MARKERS = texts(
    *("<!-- nitmend:", "1 ", "2 ", "9 ", " -->", "{", "}", '"', ":", ",", "[" * 300, "\ud800"),
    *('<!-- nitmend:2 {"kind":"answer"', '<!-- nitmend:1 {"kind":"summary"', "} -->"),
    *(',"offer":', ',"part":-1', ',"memory":"AAAA"', "\n", "\r\n", "> ", "`", "```"),
)
PATCHES = texts(
    *("@@ -1 +1 @@", "@@ -0,0 +1,3 @@", "@@ -5,2 +4,0 @@", "@@ -1,999999999 +999999999,9 @@"),
    *("@@ -", " +", ",", "9" * 5_000, "٣", "\n", "\n+", "\n-", "\n ", "\n\\ No newline", "\r"),
)
COMMANDS = texts(
    *("/nitmend", "/NITMEND:", " help", " commit", " improve", " please", " ", "    ", "\t"),
    *("\n", "\r", "\r\n", "\n\n", "\f", "\u2028", "\0", "> ", "- ", "```", "<!--", "===", "[a]: "),
)


def by_a_bot(body):
    return Comment("c1", "a[bot]", body, "url", datetime.now(UTC), automated=True)


@MANY
@given(MARKERS)
def test_a_marker_is_read_ignored_or_refused_as_newer(body):
    assert body.endswith(without_marker(body))
    with suppress(NitmendError):
        if marker := marker_of(by_a_bot(body)):
            assert marker_of(by_a_bot(with_marker(marker, ""))) == marker


@given(texts("-->", "--", "<", "@all", "`", "\n", "}", '"', "\\"))
def test_any_path_stays_inside_its_marker(path):
    offer = Offer(old=LINES, new=LINES, path=path, change="", one_click=True, in_thread=True)
    marker = Marker(kind="answer", offer=offer)
    body = with_marker(marker, "Text.")
    assert (marker_of(by_a_bot(body)), without_marker(body)) == (marker, "Text.")
    assert (body.count("-->"), body.count("@")) == (1, 0)


@MANY
@given(st.binary(max_size=20), st.lists(st.binary(min_size=7, max_size=7)), st.integers(1, 2))
def test_a_memory_is_read_or_dropped(start, entries, version):
    for header in start, start.ljust(14 + 4 * (version - 1), b"\xff"):
        packed = base64.b64encode(header + b"".join(entries)).decode()
        if memory := Memory.unpack(packed, "secret", version):
            again = Memory(memory.tokens + 1, memory.head_hash, memory.entries).pack("secret")
            assert Memory.unpack(again, "secret").entries == memory.entries


@pytest.fixture(scope="module")
def answered():
    with FakeGitHub() as github:
        yield github, installed(github)


@settings(max_examples=25)
@given(st.randoms(use_true_random=True), st.lists(VALUES, min_size=2, max_size=2))
def test_a_run_gets_past_markers_whose_fields_were_edited(answered, random, values):
    github, event = answered
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 2, RENAME)
    event(pull)
    for comment, value in zip((*pull.answers, *pull.bot_conversation), values, strict=True):
        fields = marker_of(by_a_bot(comment["body"])).model_dump(mode="json")
        holder = random.choice(list(objects_in(fields)))
        holder[random.choice(sorted(holder))] = value
        text = without_marker(comment["body"])
        comment["body"] = f"<!-- nitmend:{FORMAT_VERSION} {json.dumps(fields)} -->\n\n{text}"
    pull.push({"shop.py": SOURCE.replace("len(", "sum(")})
    request = pull.comment_on("shop.py", 7, REMOVE)
    event(pull)
    assert pull.answers[-1]["in_reply_to_id"] == request["id"]


def objects_in(fields):
    yield fields
    for value in fields.values():
        yield from objects_in(value) if isinstance(value, dict) else ()


@MANY
@given(PATCHES, st.integers(0, 9))
def test_any_text_can_be_read_as_a_diff(patch, line):
    assert len(diff.hunk_spans(patch)) <= patch.count("@@ -")
    assert sum(map(len, diff.added_spans(patch))) <= patch.count("\n+")
    assert len(diff.lines_after_removals(patch)) <= patch.count("\n-")
    assert diff.old_line_at(patch, line) is None or "\n " in patch
    assert diff.last_old_lines(patch, line + 1).count("\n") <= line + 1


@MANY
@given(PATCHES, st.sampled_from(["diff", "suggestion", "suggestion:-1+99"]))
@example(f"@@ -{'9' * 5_000} +1 @@\n-a\n+b", "diff")
def test_any_block_in_a_comment_can_be_read_for_applying(text, info):
    body = render.fenced(text.split("\n"), info)
    assert len(blocks_in(body)) == (info != "diff")
    for hunk in hunks_in(body, "shop.py"):
        splice = located(hunk, ["a", "", "b"])
        assert splice is None or splice.span.last <= 3


FILES = st.lists(
    st.sampled_from(["a", "b", "", "+", "-- x", "@@ -1 +1 @@", "\r", "\f"]), max_size=25
)


@MANY
@given(FILES, FILES)
def test_a_real_diff_gives_the_lines_that_it_adds_and_keeps(old, new):
    patch = git.patch_between(*("".join(f"{x}\n" for x in side).encode() for side in (old, new)))
    added = {n for span in diff.added_spans(patch) for n in range(span.first, span.last + 1)}
    for line in range(1, len(new) + 1):
        sign, was = git.signs_between(patch, line, line), diff.old_line_at(patch, line)
        assert (line in added, was is not None) == (sign == "+", sign == " ")
        assert was is None or old[was - 1] == new[line - 1]


@MANY
@given(COMMANDS)
def test_a_command_is_read_or_ignored_and_never_counts_in_a_quote(body):
    assert command_in(body) is None or may_hold_command(body)
    lines = body.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    assert command_in("\n".join(f"> {line}" for line in lines)) is None
    assert command_in(render.fenced(lines)) is None


@given(texts("```", "````suggestion:-1+0", "```folded", "</details>", "<sub>Nitmend: ", "\n", "\\"))
def test_a_comment_that_someone_edited_can_still_be_folded_and_restored(text):
    folded = render.folded(text, "withdrawn")
    assert not render.is_clickable(folded)
    assert render.is_clickable(render.unfolded(folded)) >= render.is_clickable(text)
    assert "\n" not in render.description_in(folded)


REPLIES = texts(
    *("rename `t` to ", "`acc`", "s/a/", "ok, ", " then", "How about ", "?", "No. ", "Done", "+1"),
    *("never mind", "~~", "Edit: ", "*", "@a-bot ", "```suggestion\n", "```", "> ", "\n", " "),
)


@MANY
@given(st.lists(st.builds(Turn, st.sampled_from(get_args(Role)), REPLIES), max_size=5))
def test_any_thread_is_read_into_requests_that_a_writer_stands_behind(turns):
    reading = read_thread(turns)
    assert bool(reading.asks) != bool(reading.silence)
    assert all(turns[turn].by == "reviewer" for ask in reading.asks for turn in ask.turns)
