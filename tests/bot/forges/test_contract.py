"""What the review may count on, whichever the forge."""

import pytest

from bot.forges.diff import hunk_spans
from bot.forges.facts import Position
from bot.forges.protocol import MAX_FILE_BYTES, Forbidden, ForgeError, Gone, Unavailable
from models.revise.lines import Span
from tests.bot.driver import REMOVE, REMOVED, RENAME, RENAMED, SOURCE, codes
from tests.bot.forges.driver import applied, opened, run

PATH = "src/my shop/#café.py"


@pytest.fixture
def pull(forge):
    return forge.open_pull({PATH: SOURCE})


class TestReading:
    def test_threads_and_the_conversation(self, pull):
        root = pull.comment_on(PATH, 3, "first", start=2)
        pull.reply(root, "second", by="contributor")
        pull.resolved.add(pull.comment_on(PATH, 7, "third")["id"])
        pull.say("fourth")
        found = opened(pull).pull_request()
        assert (found.url, found.author, found.head) == (pull.url, "contributor", pull.head)
        assert found.is_open
        assert found.reviewed
        assert [[(c.author, c.body) for c in t.comments] for t in found.threads] == [
            [("maintainer", "first"), ("contributor", "second")],
            [("maintainer", "third")],
        ]
        assert [(t.anchor.path, t.anchor.span, t.resolved) for t in found.threads] == [
            (PATH, Span(2, 3), False),
            (PATH, Span(7, 7), True),
        ]
        assert [c.body for c in found.conversation] == ["fourth"]
        assert len({c.id for c in found.comments}) == len({c.url for c in found.comments}) == 4

    def test_talk_is_no_review_and_an_approval_is_one(self, pull):
        pull.say("Ready when you are.")
        assert not opened(pull).pull_request().reviewed
        pull.review("", state="APPROVED")
        assert opened(pull).pull_request().reviewed

    def test_a_thread_follows_its_lines_until_they_change(self, pull):
        pull.comment_on(PATH, 3, "moves", start=2)
        pull.comment_on(PATH, 7, "goes")
        pull.push({PATH: "import os\n" + REMOVED})
        moved, gone = (thread.anchor for thread in opened(pull).pull_request().threads)
        assert (moved.position, moved.span) == (Position.CURRENT, Span(3, 4))
        assert gone.position is Position.OUTDATED

    def test_bots_are_known_by_their_account_and_not_by_their_name(self, forge, pull):
        forge.account = "reviewer"
        for name in ("talbot-jones", "robot", "reviewer", "linter[bot]", None):
            pull.say("Hello.", by=name)
        found = opened(pull).conversation()
        assert [c.automated for c in found] == [False, False, True, True, False]

    def test_write_access(self, forge, pull):
        forge.permissions |= {"reader": "read", "owner": "admin"}
        names = ("maintainer", "owner", "reader", "stranger")
        for name in names:
            pull.say("Hello.", by=name)
        adapter = opened(pull)
        adapter.pull_request()
        assert list(map(adapter.can_write, names)) == [True, True, False, False]

    def test_every_page_is_read(self, pull):
        for number in range(101):
            pull.say(f"comment {number}")
        assert [c.body for c in opened(pull).conversation()] == [f"comment {n}" for n in range(101)]

    def test_files_come_byte_for_byte_from_the_commit_asked_for(self, pull):
        first, latin = pull.head, b"caf\xe9\r\n"
        pull.push({PATH: latin, "big.py": b"x" * (MAX_FILE_BYTES + 1)})
        adapter = opened(pull)
        assert adapter.file(PATH, first) == SOURCE.encode()
        assert adapter.file(PATH, adapter.head()) == latin
        assert adapter.file("big.py", pull.head) is None
        assert adapter.file("missing.py", pull.head) is None

    def test_settings_come_from_the_default_branch(self, forge, pull):
        pull.push({".nitmend.toml": "budget = 2"})
        assert opened(pull).settings_file() is None
        forge.default_branch[".nitmend.toml"] = "budget = 1"
        assert opened(pull).settings_file() == "budget = 1"

    def test_hunks(self, forge):
        pull = forge.open_pull({PATH: SOURCE, "one": "b\n"}, base={PATH: REMOVED, "one": "a\n"})
        adapter = opened(pull)
        assert [hunk_spans(adapter.patch(p)) for p in (PATH, "one", "x")] == [
            [Span(4, 9)],
            [Span(1, 1)],
            [],
        ]
        assert sorted(adapter.changed_paths()) == ["one", PATH]


class TestWriting:
    def test_what_is_written_is_listed_as_ours_and_can_be_changed(self, pull):
        pull.comment_on(PATH, 2, "asked")
        adapter = opened(pull)
        [thread] = adapter.pull_request().threads
        reply, remark = adapter.reply(thread, "answered"), adapter.comment("said")
        assert reply.automated
        assert adapter.thread_comments() == [*thread.comments, reply]
        assert adapter.conversation() == [remark]
        adapter.edit(reply, "reworded")
        adapter.delete(remark)
        adapter.add_label("heated")
        found = opened(pull).pull_request()
        assert [c.body for c in found.comments] == ["asked", "reworded"]
        assert found.labels == {"heated"}
        with pytest.raises(Gone):
            adapter.edit(remark, "too late")

    @pytest.mark.parametrize("span", [Span(7, 7), Span(6, 8)])
    def test_a_new_threads_suggestion_replaces_its_whole_span(self, forge, span):
        pull = forge.open_pull({PATH: SOURCE}, base={PATH: REMOVED})
        adapter = opened(pull)
        adapter.pull_request()
        adapter.start_thread(PATH, span, pull.head, "For this:\n\n```suggestion\npass\n```")
        lines = SOURCE.splitlines(keepends=True)
        lines[span.first - 1 : span.last] = ["pass\n"]
        assert pull.applied(pull.review_comments[0]).decode() == "".join(lines)


class TestFailing:
    @pytest.mark.parametrize(
        ("status", "error"), [(401, ForgeError), (403, Forbidden), (404, Gone), (502, Unavailable)]
    )
    def test_a_failed_write_is_sent_once_and_keeps_secrets(self, forge, pull, status, error):
        forge.fail("POST", "", status, {"message": f"private words {forge.token}"}, times=9)
        with pytest.raises(ForgeError) as caught:
            opened(pull).comment("private words")
        assert caught.type is error
        assert len(forge.writes) == 1
        assert forge.token not in str(caught.value)
        assert "private words" not in str(caught.value)

    def test_a_read_waits_as_long_as_it_is_told_to(self, forge, pull):
        waits = []
        forge.fail("GET", "", 429, headers={"Retry-After": 7})
        forge.fail("GET", "", None)
        assert opened(pull, waits.append).head() == pull.head
        assert waits == [7, 1]

    def test_a_long_rate_limit_is_left_to_the_caller(self, forge, pull):
        forge.fail("GET", "", 429, headers={"Retry-After": 900})
        with pytest.raises(Unavailable) as caught:
            opened(pull).head()
        assert caught.value.retry_after == 900
        assert len(forge.requests) == 1


class TestReviewing:
    def test_a_request_is_answered_once_and_a_second_run_writes_nothing(self, forge, pull):
        pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        assert applied(pull) == [REMOVED]
        assert "1 offered, 0 applied" in pull.summary
        writes = len(forge.writes)
        assert codes(run(pull)) == ["answered"]
        assert len(forge.writes) == writes

    @pytest.mark.parametrize("ending", ["\n", "\r\n"])
    def test_a_change_beyond_the_commented_line_takes_one_click(self, forge, ending):
        pull = forge.open_pull({PATH: SOURCE.replace("\n", ending)})
        pull.comment_on(PATH, 2, RENAME)
        run(pull)
        assert applied(pull) == [RENAMED.replace("\n", ending)]

    def test_an_applied_suggestion_is_counted(self, pull):
        pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        pull.push({PATH: pull.applied(pull.answers[0])})
        run(pull)
        assert "1 offered, 1 applied" in pull.summary

    @pytest.mark.parametrize("status", [502, None])
    def test_a_write_that_was_stored_before_it_failed_is_not_repeated(self, forge, pull, status):
        pull.comment_on(PATH, 7, REMOVE)
        forge.fail("POST", "/(replies|comments|notes)$", status, stored=True, times=2)
        run(pull)
        assert applied(pull) == [REMOVED]
        assert len(pull.bot_conversation) == 1

    def test_of_two_racing_runs_one_reply_stays(self, forge, pull):
        pull.comment_on(PATH, 7, REMOVE)
        forge.before("POST", "/(replies|notes)$", lambda: run(pull))
        run(pull)
        assert applied(pull) == [REMOVED]
        assert len(pull.bot_conversation) == 1

    def test_a_person_who_copies_our_marker_is_not_us(self, pull):
        root = pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        marker = pull.answers[0]["body"].partition("\n")[0]
        for comment in (*pull.answers, *pull.bot_conversation):
            pull.delete(comment)
        pull.reply(root, marker, by="stranger")
        run(pull)
        assert applied(pull) == [REMOVED]

    def test_commands(self, pull):
        root = pull.comment_on(PATH, 7, "Hmm.")
        pull.reply(root, "/nitmend remove this line", by="contributor")
        pull.say("/nitmend", by="stranger")
        run(pull, mode="on-request")
        assert applied(pull) == [REMOVED]
        assert sum("write access" in c["body"] for c in pull.bot_conversation) == 1

    def test_a_thread_deleted_before_the_reply_ends_quietly(self, forge, pull):
        root = pull.comment_on(PATH, 7, REMOVE)
        forge.before("POST", "/(replies|notes)$", lambda: pull.delete(root))
        report = run(pull)
        assert (codes(report), report.failures) == (["deleted"], [])

    def test_unreadable_files_do_not_stop_the_other_threads(self, pull):
        odd = {"a.zip": b"PK\0\1\n", "b.py": b"caf\xe9 = 1\n", "c.py": b"x = 1\n" * 400_000}
        pull.push(odd)
        for path in odd:
            pull.comment_on(path, 1, REMOVE)
        pull.comment_on(PATH, 7, REMOVE)
        assert codes(run(pull)) == ["unreadable"] * 3 + ["suggest"]

    def test_a_closed_one_gets_nothing(self, forge, pull):
        pull.comment_on(PATH, 7, REMOVE)
        pull.state = "closed"
        assert codes(run(pull)) == ["closed"]
        assert not forge.writes
