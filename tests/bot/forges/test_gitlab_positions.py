"""Suggestions land on the right lines, by GitLab's rules."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.forges.diff import old_line_at
from bot.forges.facts import Position
from bot.forges.gitlab.positions import Anchors
from models.revise.lines import Span
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, ROUNDED, SOURCE, codes
from tests.bot.forges.driver import applied, opened, run
from tests.fakes import git
from tests.fakes.openai import edit, fenced

PATH = "shop.py"
NUMBERED = "".join(f"step({n})\n" for n in range(1, 301))
DELETE = "Please delete these lines."


def without(text, first, last):
    lines = text.splitlines(keepends=True)
    return "".join(lines[: first - 1] + lines[last:])


@pytest.mark.parametrize("prefix", ["", "import os\n" * 4])
def test_a_range_gets_offsets_also_after_a_push_has_moved_it(gitlab, prefix):
    pull = gitlab.open_pull({PATH: NUMBERED})
    pull.comment_on(PATH, 5, DELETE, start=3)
    pull.push({PATH: prefix + NUMBERED})
    run(pull)
    assert "```suggestion:-2+0\n" in pull.answers[0]["body"]
    assert applied(pull) == [prefix + without(NUMBERED, 3, 5)]


@pytest.mark.parametrize("shift", [2, -2, 7, -7])
@pytest.mark.parametrize(("before", "after"), [("", ""), ("# one\n", ""), ("", "import os\n")])
def test_a_range_that_the_target_branch_has_shifted_is_read_whole(gitlab, shift, before, after):
    pull = gitlab.open_pull({PATH: NUMBERED + before})
    pull.push({PATH: NUMBERED})
    pull.comment_on(PATH, 14, DELETE, start=10, shift=shift)
    if after:
        pull.push({PATH: after + NUMBERED})
    span = opened(pull).pull_request().threads[0].anchor.span
    assert span == (Span(11, 15) if after else Span(10, 14))


def test_a_range_that_a_push_has_grown_is_outdated(gitlab):
    pull = gitlab.open_pull({PATH: NUMBERED})
    pull.comment_on(PATH, 5, DELETE, start=3)
    pull.push({PATH: NUMBERED.replace("step(4)\n", "step(4)\nkeep()\n")})
    assert codes(run(pull)) == ["outdated"]


def test_a_moved_range_is_trusted_where_versions_are_not_listed(gitlab):
    pull = gitlab.open_pull({PATH: NUMBERED})
    pull.comment_on(PATH, 5, DELETE, start=3)
    pull.push({PATH: without(NUMBERED, 1, 1)})
    gitlab.fail("GET", "/versions", 404)
    assert opened(pull).pull_request().threads[0].anchor.span == Span(2, 4)


def test_a_range_that_a_script_tied_to_its_first_line_covers_nothing_above(gitlab):
    pull = gitlab.open_pull({PATH: NUMBERED})
    pull.comment_on(PATH, 5, DELETE, start=3, new_line=3)
    assert opened(pull).pull_request().threads[0].anchor.span == Span(3, 3)


@pytest.mark.parametrize(("length", "one_click"), [(101, True), (102, False), (150, False)])
def test_no_offset_is_so_large_that_gitlab_would_clamp_it(gitlab, model, length, one_click):
    """By a model, since no built-in edit removes so many lines."""
    pull = gitlab.open_pull({PATH: NUMBERED})
    pull.comment_on(PATH, 10 + length, DELETE, start=11)
    model.default = edit("".join(f"step({n})\n" for n in range(11, 11 + length)), "", line=11)
    assert codes(run(pull, model=model)) == ["suggest"]
    [answer] = pull.answers
    assert bool(git.suggestion_blocks(answer["body"])) == one_click
    assert not one_click or applied(pull) == [without(NUMBERED, 11, 10 + length)]


@pytest.mark.parametrize(
    ("line_range", "span"),
    [
        (None, Span(5, 5)),
        ({}, Span(5, 5)),
        ({"start": None, "end": None}, Span(5, 5)),
        ({"start": {"line_code": "ab_0_3"}, "end": {"line_code": "ab_0_5"}}, Span(3, 5)),
        ({"start": {"line_code": "odd"}, "end": {"line_code": None}}, Span(5, 5)),
        ({"start": {"new_line": 5}, "end": {"new_line": 3}}, Span(3, 5)),
    ],
)
def test_every_shape_of_range_is_read(gitlab, line_range, span):
    pull = gitlab.open_pull({PATH: NUMBERED})
    pull.comment_on(PATH, 5, "Hmm.", line_range=line_range)
    assert opened(pull).pull_request().threads[0].anchor.span == span


@pytest.mark.parametrize(
    ("name", "position", "span"),
    [
        ("webhooks/note.diff_single_line", Position.CURRENT, Span(1, 1)),
        ("derived/note.diff_multi_line", Position.CURRENT, Span(3, 5)),
        ("derived/note.diff_multi_line_after_push", Position.CURRENT, Span(7, 9)),
        ("derived/note.diff_range_from_removed_line", Position.REMOVED_LINES, None),
        ("derived/note.diff_removed_line", Position.REMOVED_LINES, None),
        ("derived/note.diff_file_level", Position.WHOLE_FILE, None),
    ],
)
def test_the_recorded_positions(shared, name, position, span):
    note = json.loads((shared / f"forge/gitlab/{name}.json").read_text())["object_attributes"]
    anchors = Anchors(note["position"]["head_sha"], lambda *_: NUMBERED.encode(), lambda _: [])
    anchor = anchors.of(note)
    assert (anchor.position, anchor.span) == (position, span)
    assert anchor.removed_text == ("step(3)\n" if position is Position.REMOVED_LINES else "")


def test_the_recorded_discussions(shared, gitlab):
    pull = gitlab.open_pull({PATH: SOURCE})
    pull.head = "4803c71e6b1833ca72b8b26ef2ecd5adc8a38031"
    pull.discussions = lambda: json.loads(
        (shared / "forge/gitlab/rest/discussions.json").read_text()
    )
    found = opened(pull).pull_request()
    assert [(t.anchor.path, t.anchor.span.last) for t in found.threads] == [("package.json", 27)]
    assert "reply to the discussion" in [c.body for c in found.conversation]


@pytest.mark.parametrize("kind", ["file", "image"])
def test_a_note_on_a_whole_file_gets_no_suggestion(gitlab, kind):
    pull = gitlab.open_pull({PATH: SOURCE})
    pull.comment_on(PATH, 7, REMOVE, position_type=kind, new_line=None, line_range=None)
    assert codes(run(pull)) == ["whole_file"]


def test_a_notebook_gets_no_suggestion(gitlab):
    pull = gitlab.open_pull({"shop.ipynb": SOURCE})
    pull.comment_on("shop.ipynb", 7, REMOVE)
    assert codes(run(pull)) == ["unreadable"]


def test_a_note_on_an_unchanged_line_is_answered_with_no_new_position(gitlab):
    pull = gitlab.open_pull({PATH: SOURCE}, base={PATH: SOURCE.replace("= 3", "= 2")})
    root = pull.comment_on(PATH, 7, REMOVE)
    assert root["position"]["old_line"] == 7
    run(pull)
    assert applied(pull) == [REMOVED]
    assert not any("position" in write.json for write in gitlab.writes)


def test_removed_lines_of_a_renamed_file_reach_the_prompt_and_get_no_block(gitlab, model):
    old, new = "old näme #1.py", "new näme #2.py"
    pull = gitlab.open_pull({new: REMOVED}, base={old: SOURCE})
    pull.old_paths[new] = old
    pull.reply(pull.comment_on(new, 7, "Was this needed?", side="LEFT"), "/nitmend improve")
    model.default = fenced('    print("summing")')
    run(pull, model=model)
    assert 'print("adding up")' in model.prompts[0]
    assert not git.suggestion_blocks(pull.answers[0]["body"])


def test_a_push_while_the_model_answers_withholds_the_suggestion(gitlab, model):
    pull = gitlab.open_pull({PATH: SOURCE})
    pull.comment_on(PATH, 9, NEEDS_MODEL)

    def answer(_):
        pull.push({PATH: SOURCE.replace("sum(", "max(")})
        return fenced(ROUNDED[ROUNDED.index("def total") :])

    model.default = answer
    assert codes(run(pull, model=model)) == ["outdated"]
    assert not pull.answers


@given(st.lists(st.sampled_from("+- "), min_size=1, max_size=30))
def test_an_unchanged_lines_old_number_is_found_in_the_patch(kinds):
    old = [f"line {n}\n" for n, kind in enumerate(kinds) if kind != "+"]
    new = [f"line {n}\n" for n, kind in enumerate(kinds) if kind != "-"]
    patch = git.patch_between("".join(old).encode(), "".join(new).encode())
    for number in (n for hunk in git.new_side_ranges(patch) for n in hunk):
        line = new[number - 1]
        assert old_line_at(patch, number) == (old.index(line) + 1 if line in old else None)
