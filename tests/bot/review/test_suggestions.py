"""What a reviewer's comment gets, and where."""

import pytest

from tests.bot.driver import (
    NEEDS_MODEL,
    REMOVE,
    REMOVED,
    RENAME,
    RENAMED,
    ROUNDED,
    SOURCE,
    codes,
    run,
)
from tests.fakes.git import suggestion_blocks
from tests.fakes.openai import fenced


@pytest.fixture
def pull(github):
    return github.open_pull({"shop.py": SOURCE})


def test_a_change_inside_the_commented_lines_is_a_reply(pull):
    root = pull.comment_on("shop.py", 3, RENAME, start=2)
    run(pull)
    [answer] = pull.answers
    assert answer["in_reply_to_id"] == root["id"]
    assert pull.applied(answer) == RENAMED.encode()


def test_a_wider_change_goes_on_the_covering_lines_and_links_back(pull):
    root = pull.comment_on("shop.py", 2, RENAME)
    run(pull)
    [answer] = pull.answers
    assert "in_reply_to_id" not in answer
    assert (answer["start_line"], answer["line"]) == (2, 3)
    assert root["html_url"] in answer["body"]
    assert pull.applied(answer) == RENAMED.encode()


@pytest.mark.parametrize(
    "patch",
    [None, "@@ -2 +2 @@\n-x\n+y", "@@ -1,2 +1,2 @@\n a\n+b\n@@ -3,2 +3,2 @@\n c\n+d"],
    ids=["no patch", "line outside the diff", "across hunks"],
)
def test_a_change_that_the_diff_does_not_allow_is_a_collapsed_diff(github, pull, patch):
    pull.patches["shop.py"] = patch
    root = pull.comment_on("shop.py", 2, RENAME)
    run(pull)
    [answer] = pull.answers
    assert answer["in_reply_to_id"] == root["id"]
    assert not suggestion_blocks(answer["body"])
    assert '+    return f"{count} items"' in answer["body"]
    assert not github.sent("POST", r"/pulls/1/comments$")


def test_a_rejected_new_thread_falls_back_to_the_reply_and_is_not_retried(github, pull):
    github.fail("POST", r"/pulls/1/comments$", 422, times=9)
    root = pull.comment_on("shop.py", 2, RENAME)
    report = run(pull)
    run(pull)
    assert [answer["in_reply_to_id"] for answer in pull.answers] == [root["id"]]
    assert len(github.sent("POST", r"/pulls/1/comments$")) == 1
    assert not report.failures


def test_a_request_in_a_reply_is_answered_under_the_root(pull):
    root = pull.comment_on("shop.py", 7, "Hm, interesting.")
    pull.reply(root, REMOVE)
    run(pull)
    [answer] = pull.answers
    assert answer["in_reply_to_id"] == root["id"]
    assert pull.applied(answer) == REMOVED.encode()


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("final", [True, False])
def test_line_endings_survive(github, ending, final):
    def saved(text):
        return (text if final else text.rstrip("\n")).replace("\n", ending).encode()

    pull = github.open_pull({"a.py": saved(SOURCE)})
    pull.comment_on("a.py", 8, "rename `retries` to `attempts`")
    run(pull)
    assert pull.applied(pull.answers[0]) == saved(SOURCE.replace("retries", "attempts"))


def test_a_one_line_file_whose_hunk_header_has_no_counts(github):
    pull = github.open_pull({"VERSION": "one point oh"}, base={"VERSION": "zero"})
    assert pull.patch("VERSION").startswith("@@ -1 +1 @@")
    pull.comment_on("VERSION", 1, "s/oh/zero/")
    run(pull)
    assert pull.applied(pull.answers[0]) == b"one point zero"


@pytest.mark.parametrize("ticks", ["```", "````"])
def test_backticks_in_the_replacement_survive_markdown(github, ticks):
    text = f"{ticks}sh\nmake al\n{ticks}\n"
    pull = github.open_pull({"README.md": text})
    pull.comment_on("README.md", 3, "s/make al/make all/", start=1)
    run(pull)
    assert pull.applied(pull.answers[0]) == text.replace("make al", "make all").encode()


def test_unreadable_files_do_not_stop_the_other_threads(github):
    files = {
        "a.zip": b"PK\x03\x04\0\0\n",
        "latin.py": "n = 'é'\n".encode("latin-1"),
        "big.py": "n = 1\n" * 400_000,
    }
    pull = github.open_pull(files | {"shop.py": SOURCE})
    for path in files:
        pull.comment_on(path, 1, RENAME)
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull)) == ["unreadable"] * 3 + ["suggest"]
    assert [answer["path"] for answer in pull.answers] == ["shop.py"]


def test_both_sides_of_a_renamed_file_with_an_awkward_path(github):
    path = "café dir/a #1?.py"
    pull = github.open_pull({path: SOURCE}, base={"old.py": SOURCE})
    pull.comment_on(path, 7, REMOVE)
    pull.comment_on(path, 7, REMOVE, side="LEFT")
    assert codes(run(pull)) == ["suggest", "removed_lines"]
    assert pull.applied(pull.answers[0]) == REMOVED.encode()


def test_a_file_beyond_the_listing_of_a_huge_pull_request(github):
    github.schema = None  # 3,000 entries take seconds to validate.
    pull = github.open_pull({f"a{i}.txt": "x\n" for i in range(3_100)} | {"shop.py": SOURCE})
    root = pull.comment_on("shop.py", 2, RENAME)
    run(pull)
    assert [answer["in_reply_to_id"] for answer in pull.answers] == [root["id"]]


def test_a_fork_is_read_by_commit_not_by_branch(github):
    github.default_branch["shop.py"] = "print('the base repository')\n" * 9
    pull = github.open_pull({"shop.py": SOURCE}, head_repository="fork/shop")
    pull.comment_on("shop.py", 7, REMOVE)
    run(pull)
    assert [r.query for r in github.sent("GET", "shop.py")] == [{"ref": pull.head}]
    assert pull.applied(pull.answers[0]) == REMOVED.encode()


def test_a_comment_that_github_has_not_yet_moved_to_the_head(pull):
    comment = pull.comment_on("shop.py", 7, REMOVE)
    before = dict(comment)
    pull.push({"shop.py": "import os\n" + SOURCE})
    moved = dict(comment)
    comment.update(before)
    assert codes(run(pull)) == ["outdated"]
    comment.update(moved)
    run(pull)
    assert pull.applied(pull.answers[0]) == b"import os\n" + REMOVED.encode()


def test_a_model_that_repeats_the_function_leaves_one_signature(pull, model):
    model.default = fenced(ROUNDED[ROUNDED.index("def total") :])
    pull.comment_on("shop.py", 9, NEEDS_MODEL)
    run(pull, model=model)
    assert pull.applied(pull.answers[0]) == ROUNDED.encode()


def test_a_change_too_long_for_a_comment_is_dropped_whole(github):
    pull = github.open_pull({"data.txt": "teh " + "x" * 70_000 + "\n"})
    pull.comment_on("data.txt", 1, "s/teh/the/")
    assert codes(run(pull)) in (["unpostable"], ["no_candidate"])
    assert not pull.answers


def test_a_reworded_request_updates_the_one_reply(pull):
    root = pull.comment_on("shop.py", 3, RENAME, start=2)
    run(pull)
    root["body"] = "rename `n` to `size`"
    run(pull)
    [answer] = pull.answers
    assert pull.applied(answer) == RENAMED.replace("count", "size").encode()
    root["body"] = "rename `absent` to `size`"
    run(pull)
    assert not pull.answers
