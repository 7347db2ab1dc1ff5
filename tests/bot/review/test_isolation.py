"""One thread, or one row, cannot harm another."""

import json
import threading
import time

import pytest

from bot.cli.main import main
from bot.forges.protocol import Unavailable
from bot.review.files import Files
from bot.review.guard import guarded
from bot.review.in_order import in_order
from bot.review.reasons import Reason
from bot.review.triage import Triage
from eval.cli.main import main as bot_eval
from models.revise.request import Proposal
from models.revise.reviser import Choice, Reviser
from tests.bot.driver import REMOVE, RENAME, SOURCE, codes, run
from tests.eval.backtest.rows import MATCH, NO_CHANGE
from tests.support import invoke, json_lines, write_json_lines


@pytest.fixture
def broken_removals(monkeypatch, faults):
    choose = Reviser.choose

    def failing(self, request, **options):
        if request.comment == REMOVE:
            raise IndexError("odd\n::error::text")
        return choose(self, request, **options)

    monkeypatch.setattr(Reviser, "choose", failing)
    yield
    [line] = [record.getMessage() for record in faults]
    assert "shop.py" in line
    assert "IndexError: odd\\n" in line
    faults.clear()


def test_on_a_pull_request(github, broken_removals):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    pull.comment_on("shop.py", 3, RENAME, start=2)
    assert codes(run(pull)) == ["fault", "suggest"]


class Panic(BaseException):
    """As a Rust library raises."""


@pytest.mark.parametrize("error", [RecursionError, Panic])
def test_while_a_thread_is_read(github, monkeypatch, faults, error):
    read = Triage.in_thread

    def failing(triage, thread):
        if thread.comments[0].body == REMOVE:
            raise error
        return read(triage, thread)

    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    pull.comment_on("shop.py", 2, RENAME)
    with monkeypatch.context() as patch:
        patch.setattr(Triage, "in_thread", failing)
        assert codes(run(pull)) == ["fault", "suggest"]
    assert error.__name__ in faults.pop().getMessage()
    assert codes(run(pull))[:2] == ["suggest", "answered"]


@pytest.mark.parametrize(("status", "code"), [(403, "too_large"), (400, "invalid")])
def test_a_file_that_the_forge_will_not_send(github, status, code):
    pull = github.open_pull({"odd.py": SOURCE, "shop.py": SOURCE})
    for path in pull.files:
        pull.comment_on(path, 7, REMOVE)
    github.fail("GET", "odd.py", status, {"errors": [{"code": code}]})
    assert codes(run(pull)) == ["unreadable", "suggest"]


def test_a_name_with_thousands_of_uses(github):
    uses = "".join(f"    total += n * {line}\n" for line in range(2_500))
    source = f"def weigh(items):\n    n = total = len(items)\n{uses}"
    pull = github.open_pull({"big.py": source, "shop.py": SOURCE})
    pull.comment_on("big.py", 2, RENAME)
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull))[1] == "suggest"
    assert [answer["path"] for answer in pull.answers] == ["shop.py"]


def test_in_a_batch(tmp_path, broken_removals):
    rows = write_json_lines(tmp_path / "rows.jsonl", [NO_CHANGE, MATCH])
    failed, answered = json_lines(invoke(main, "suggest", "--batch", rows))
    assert (failed["reason"], failed["revised"], answered["post"]) == (
        Reason.FAULT.value,
        None,
        True,
    )


def test_in_a_backtest(tmp_path, broken_removals):
    rows = write_json_lines(tmp_path / "rows.jsonl", [NO_CHANGE, MATCH])
    result = invoke(bot_eval, "backtest", rows, "--out", tmp_path / "page.html", "--json")
    figures = json.loads(result.stdout)
    assert (figures["silent"], figures["adopted"]) == ({"fault": 1}, 1)


def test_a_row_that_passes_its_time_limit_holds_up_no_other(tmp_path, monkeypatch, clock):
    def endless(self, request, **options):
        if request.comment == REMOVE:
            clock.now += 6
        while request.comment == REMOVE:
            time.sleep(0.01)
        return Choice(Proposal(MATCH["revised"], 1.0, "", ""))

    monkeypatch.setattr(Reviser, "choose", endless)
    rows = write_json_lines(tmp_path / "rows.jsonl", [MATCH, NO_CHANGE, MATCH])
    monkeypatch.setenv("NITMEND_TIME_LIMIT", "5")
    _, late, answered = json_lines(invoke(main, "suggest", "--batch", rows))
    assert (late["reason"], answered["post"]) == (Reason.TIMED_OUT.value, True)
    result = invoke(bot_eval, "backtest", rows, "--out", tmp_path / "page.html", "--json")
    assert json.loads(result.stdout)["silent"] == {"timed_out": 1}


def test_work_that_passes_its_time_limit_is_stopped(caplog, clock):
    stopped = threading.Event()

    def spin():
        try:
            clock.now += 1
            while True:
                pass
        finally:
            stopped.set()

    assert guarded(spin, "shop.py:1", 0.2) is Reason.TIMED_OUT
    assert stopped.wait(30)
    assert "Gave up on 'shop.py:1'" in caplog.text


@pytest.fixture
def cpu_clocks(clock):
    if not hasattr(time, "pthread_getcpuclockid"):
        pytest.skip("this system does not tell another thread's CPU time")
    clock.pthread_getcpuclockid = time.pthread_getcpuclockid
    clock.clock_gettime = time.clock_gettime


@pytest.mark.parametrize(("owner", "step"), [(Triage, "in_thread"), (Reviser, "choose")])
def test_waiting_for_the_processor_is_no_reason_to_give_up(
    github, monkeypatch, clock, cpu_clocks, owner, step
):
    work = getattr(owner, step)

    def starved(*arguments, **options):
        clock.now += 60
        time.sleep(1.2)  # So that the guard looks at the clock meanwhile.
        return work(*arguments, **options)

    monkeypatch.setattr(owner, step, starved)
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull)) == ["suggest"]


@pytest.mark.parametrize("computes", [True, False])
def test_a_limit_on_cpu_time_stops_a_loop_and_an_endless_wait(clock, cpu_clocks, computes):
    def endless():
        clock.now += 0 if computes else 3600
        while True:
            if not computes:
                time.sleep(0.01)

    assert guarded(endless, "shop.py:1", 0.01 if computes else 1, of_cpu=True) is Reason.TIMED_OUT


def test_waiting_for_the_forge_does_not_count_against_the_time_limit(clock):
    class SlowForge:
        def file(self, path, commit):
            clock.now += 60
            time.sleep(0.1)  # So that the guard looks at the clock meanwhile.
            return b"text"

    assert guarded(lambda: Files(SlowForge()).text("shop.py", "head"), "shop.py:1", 0.01) == "text"


def test_a_failing_forge_still_fails_the_run():
    def fetch():
        raise Unavailable("The forge is down.")

    with pytest.raises(Unavailable):
        guarded(fetch, "shop.py:1", 30)


def test_rows_run_together_and_come_back_in_order_up_to_a_bad_one():
    together = threading.Barrier(3, timeout=30)

    def rows():
        yield from "abc"
        raise ValueError("unreadable")

    def work(row):
        together.wait()
        return row.upper()

    results = in_order(work, rows(), 3)
    assert [next(results) for _ in range(3)] == ["A", "B", "C"]
    with pytest.raises(ValueError, match="unreadable"):
        next(results)
