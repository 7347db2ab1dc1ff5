"""The service's rules that depend on time, checked without waiting for it."""

import json
import logging
import sys
import time
from itertools import count

import pytest
import sqlalchemy as sa
from dbos import run_dbos_database_migrations

from bot.forges.github.api import github_pace
from bot.forges.protocol import Forbidden, Gone, Unavailable
from bot.review.report import Report
from bot.service import senders
from bot.service.attempts import Attempts, JobFailed
from bot.service.database import Database
from bot.service.forges import Forges
from bot.service.job import Job
from bot.service.logs import JsonFormatter
from bot.service.metrics import Metrics
from bot.service.pacing import Pacing
from bot.service.queue import JobQueue
from bot.service.replicas import SILENCE, Heartbeat
from bot.settings import Settings
from tests.fakes.github_app import INSTALLATION, FakeGitHubApp
from tests.support import ROOT


def job(number=1, forge="gitlab"):
    return Job(forge=forge, project="acme/shop", number=number)


def attempts(*results, most=13):
    """Each review gives the next result, or raises it."""
    remaining = iter(results)

    def review(job, sleep):
        if isinstance(result := next(remaining), Exception):
            raise result
        return result

    return Attempts(review, Metrics(), most)


class TestAttempts:
    def test_retries_back_off_for_about_an_hour_and_then_fail(self):
        runner, current, delays = attempts(*[Unavailable("down")] * 13), job(), []
        for _ in range(12):
            retry = runner.run(current)
            current, delays = retry.job, [*delays, retry.delay]
        assert delays == sorted(delays)
        assert delays[0] < 2
        assert 3000 < sum(delays) < 5000
        with pytest.raises(JobFailed, match="down"):
            runner.run(current)

    def test_a_rate_limit_holds_back_that_forges_other_jobs_at_no_cost(self, clock, monkeypatch):
        clock.time = time.time
        monkeypatch.setattr("bot.service.attempts.time", clock)
        runner = attempts(Unavailable("limited", retry_after=900), Report("url", False))
        assert runner.run(job()).delay == 900
        clock.sleep(100)
        deferred = runner.run(job(2))
        assert (deferred.job.attempt, int(deferred.delay)) == (1, 800)
        assert runner.run(job(forge="github")) is None

    def test_a_rate_limit_costs_no_attempt_during_the_first_day(self):
        limited = Unavailable("limited", retry_after=0)
        assert attempts(limited, most=1).run(job()).job.attempt == 1
        with pytest.raises(JobFailed, match="limited"):
            attempts(limited, most=1).run(job().model_copy(update={"received": 0}))

    def test_what_is_gone_ends_quietly_and_what_is_forbidden_is_not_repeated(self):
        assert attempts(Gone("gone")).run(job()) is None
        with pytest.raises(JobFailed):
            attempts(Forbidden("no")).run(job())

    @pytest.mark.parametrize("owed", ["private_warnings", "failures"])
    def test_an_alert_or_a_write_that_did_not_arrive_is_tried_again(self, owed):
        assert attempts(Report("url", False, **{owed: ["it is down"]})).run(job())

    def test_the_text_of_an_unexpected_error_is_not_kept(self):
        with pytest.raises(JobFailed) as caught:
            attempts(KeyError("a comment's words"), most=1).run(job())
        assert "words" not in str(caught.value)


def test_the_jobs_of_one_installation_keep_githubs_pace_together(monkeypatch):
    """The second job writes while the first one's write is still under way."""
    with FakeGitHubApp() as github:
        for name, value in github.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("bot.service.forges.github_pace", lambda: github_pace(github.wait))
        forges, times = Forges(Settings()), []

        def comment():
            pull = github.open_pull({"shop.py": "x = 1\n"})
            named = job(pull.number, "github").model_copy(update={"installation": INSTALLATION})
            forges.run(named, lambda forge: forge.comment("Hello."))
            times.append(github.now())

        github.before("POST", "/comments$", comment)
        start = github.now()
        comment()
    assert times[0] - start >= 1


@pytest.fixture
def database(database_url):
    opened = Database(database_url)
    opened.set_up()
    yield opened
    opened.engine.dispose()


def test_jobs_coalesce_and_are_pruned(database):
    run_dbos_database_migrations(database.url.render_as_string(hide_password=False))
    queue = JobQueue(database)
    table = "workflow_status" if database.is_sqlite else "dbos.workflow_status"

    def waiting_jobs_become(status):
        change = f"status = '{status}', created_at = created_at - 9000, updated_at = 1 + created_at"
        with database.transaction() as connection:
            connection.execute(sa.text(f"UPDATE {table} SET {change} WHERE status = 'ENQUEUED'"))
            connection.execute(sa.text(f"UPDATE {table} SET updated_at = created_at"))

    queue.add([job(1), job(1), job(2)])
    queue.add([job(2)])
    assert queue.counts()["waiting"] == 2
    waiting_jobs_become("ERROR")
    queue.add([job(3)])
    waiting_jobs_become("SUCCESS")
    for delay in (100, 200, 50):
        queue.add_later(job(2), delay)
    queue.prune(keep_finished=5)
    assert [failed.job.number for failed in queue.failed()] == [1]
    assert queue.counts() == {"waiting": 0, "running": 0, "retrying": 2, "failed": 1}
    with database.transaction() as connection:
        assert connection.scalar(sa.text(f"SELECT count(*) FROM {table}")) == 3


def test_the_service_names_none_of_the_queue_librarys_own_tables(tmp_path):
    """They may change with any release of it."""
    url = f"sqlite:///{tmp_path}/queue.sqlite"
    run_dbos_database_migrations(url)
    tables = sa.inspect(sa.create_engine(url, poolclass=sa.NullPool)).get_table_names()
    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "bot").rglob("*.py"))
    assert "workflow_status" in tables
    assert [name for name in tables if "_" in name and name in source] == []


def test_a_replica_is_dead_once_it_is_silent_or_has_left(database):
    now, names = 0, ["watcher", "steady", "silent", "leaving"]
    watcher, steady, silent, leaving = (Heartbeat(database, name, lambda: now) for name in names)
    for replica in (watcher, steady, silent, leaving):
        replica.beat()
    assert watcher.dead_among(names) == []
    leaving.leave()
    now = SILENCE
    assert watcher.dead_among(names) == ["leaving"]
    now += 1
    steady.beat()
    assert watcher.dead_among(names) == ["leaving", "silent"]
    silent.beat()
    assert watcher.dead_among(names) == ["leaving"]


def test_the_published_signature_examples(shared, monkeypatch):
    vectors = json.loads((shared / "forge/signature_vectors.json").read_text())
    hub, lab = vectors["github"], vectors["standard_webhooks"]
    github, _ = senders.senders(Settings(webhook_secret=hub["secret"]))
    assert github.is_genuine({k.lower(): v for k, v in hub.items()}, hub["body"].encode())
    monkeypatch.setattr(time, "time", lambda: int(lab["webhook-timestamp"]))
    for setting in ("webhook_secret", "gitlab_signing_tokens"):
        _, gitlab = senders.senders(Settings(**{setting: lab["signing_token"]}))
        assert gitlab.is_genuine(lab, lab["body"].encode())
        assert not gitlab.is_genuine(lab | {"x-gitlab-token": ""}, b"{}")


def test_a_log_line_holds_no_secret_and_no_exception_text():
    try:
        raise ValueError("a comment's words")
    except ValueError:
        fields = {
            "msg": 'bad key "s3cr"et-key"\n',
            "levelname": "ERROR",
            "exc_info": sys.exc_info(),
        }
    line = JsonFormatter(['s3cr"et-key', ""]).format(logging.makeLogRecord(fields | {"name": "x"}))
    assert json.loads(line)["event"] == 'bad key "***"\n'
    assert json.loads(line)["exception"] == "ValueError"
    assert "words" not in line


@pytest.mark.parametrize(("cpu_per_reading", "glances"), [(0, 1), (1, 15)], ids=["waits", "long"])
def test_a_review_starts_beside_one_that_only_waits_or_takes_long(cpu_per_reading, glances):
    readings = count()
    pacing = Pacing(lambda: next(readings) * cpu_per_reading)
    with pacing.turn():
        before = next(readings)
        with pacing.turn():
            assert next(readings) - before - 1 == 2 * glances


def test_a_review_that_fails_gives_up_its_turn():
    readings = count()
    pacing = Pacing(lambda: next(readings))
    with pytest.raises(Gone), pacing.turn():
        raise Gone("deleted")
    with pacing.turn():
        assert next(readings) == 2
