"""Starting, stopping, failing and recovering, with real processes and real databases."""

import json
import signal
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from bot.cli.main import main
from bot.service.database import Database, check
from models.errors import NitmendError
from tests.bot.driver import (
    NEEDS_MODEL,
    REMOVE,
    REMOVED,
    RENAME,
    RENAMED,
    ROUNDED,
    ROUNDING,
    SOURCE,
)
from tests.bot.forges.driver import applied
from tests.bot.service.harness import PATIENCE, SECRET, Service, wait_until
from tests.bot.service.ordeal import Ordeal
from tests.bot.service.postgres import PASSWORD
from tests.bot.service.sabotage import Sabotage
from tests.fakes.openai import Hang

PATH = "shop.py"
HEALTH = "/healthz"


def request_on(gitlab, line=7, text=REMOVE):
    pull = gitlab.open_pull({PATH: SOURCE})
    return pull, pull.hook(pull.comment_on(PATH, line, text))


def jobs(service, *arguments):
    url = {"NITMEND_DATABASE_URL": service.environment["NITMEND_DATABASE_URL"]}
    return CliRunner().invoke(main, ["jobs", *arguments], env=url)


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"NITMEND_WEBHOOK_SECRET": ""}, "Set NITMEND_WEBHOOK_SECRET"),
        ({"NITMEND_WEBHOOK_SECRET": " "}, "Set NITMEND_WEBHOOK_SECRET"),
        ({"NITMEND_GITLAB_TOKEN": ""}, "Set NITMEND_GITLAB_TOKEN"),
        ({"NITMEND_GITLAB_SIGNING_TOKENS": "abc"}, "whsec_"),
        ({"NITMEND_DATABASE_URL": f"mysql://me:{PASSWORD}@127.0.0.1/x"}, "postgresql://"),
        ({"NITMEND_DATABASE_URL": "sqlite://"}, "sqlite:///FILE"),
        ({"NITMEND_DATABASE_URL": "sqlite:///missing/queue.sqlite"}, "no folder"),
        ({"NITMEND_DATABASE_URL": f"sqlite:///{__file__}"}, "not a database"),
    ],
)
def test_it_refuses_to_start_with_one_line(gitlab, variables, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    environment = gitlab.environment | {"NITMEND_WEBHOOK_SECRET": SECRET} | variables
    result = CliRunner().invoke(main, ["serve", "--port", "0"], env=environment)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert advice in result.output
    assert PASSWORD not in result.output


def test_a_port_in_use_is_named(gitlab):
    environment = gitlab.environment | {"NITMEND_WEBHOOK_SECRET": SECRET}
    port = gitlab.url.rpartition(":")[2]
    assert "--port" in CliRunner().invoke(main, ["serve", "--port", port], env=environment).output


def test_a_database_in_a_newer_format_is_refused(database_url):
    assert check(database_url).endswith("not yet used")
    database = Database(database_url)
    database.set_up()
    assert check(database_url).endswith("format 1")
    with database.transaction() as connection:
        connection.execute(sa.text("UPDATE nitmend_format SET version = 2"))
    with pytest.raises(NitmendError, match="newer Nitmend"):
        database.set_up()
    database.engine.dispose()


def test_a_job_that_keeps_failing_is_kept_listed_and_retried(gitlab, database_url, tmp_path):
    (broken, broken_hook), (healthy, hook) = request_on(gitlab), request_on(gitlab)
    denied, denied_hook = request_on(gitlab)
    gitlab.fail("GET", f"/merge_requests/{broken.number}$", 500, times=6)
    gitlab.fail("GET", f"/merge_requests/{denied.number}$", 403)
    variables = {"NITMEND_DATABASE_URL": database_url, "NITMEND_JOB_ATTEMPTS": "2"}
    with Service(tmp_path, gitlab.environment, variables, NITMEND_WORKERS="1") as service:
        for payload in (broken_hook, denied_hook, hook):
            service.from_gitlab(payload)
        service.settle()
        assert applied(healthy) == [REMOVED]
        listed = json.loads(jobs(service, "--json").output)
        assert listed["counts"] == {"waiting": 0, "running": 0, "retrying": 0, "failed": 2}
        failed = {job["number"]: job for job in listed["failed"]}
        assert (failed[broken.number]["attempt"], failed[denied.number]["attempt"]) == (2, 1)
        assert "answered 500" in failed[broken.number]["error"]
        assert f"acme/web/shop!{denied.number}" in jobs(service).output
        assert "No failed job has" in jobs(service, "retry", "nonsense").output

        assert jobs(service, "drop", failed[denied.number]["id"]).exit_code == 0
        assert jobs(service, "retry", "--all").exit_code == 0
        service.settle()
        assert (applied(broken), applied(denied)) == ([REMOVED], [])
        assert jobs(service).output == "0 waiting, 0 running, 0 retrying, 0 failed\n"


def test_a_stop_finishes_what_runs_and_keeps_what_waits(gitlab, model, tmp_path):
    (running, running_hook), (waiting, hook) = (
        request_on(gitlab, 9, NEEDS_MODEL),
        request_on(gitlab),
    )
    model.script(Hang(then=ROUNDING))
    variables = {"NITMEND_WORKERS": "1", "NITMEND_MIN_CONFIDENCE": "0"}
    with Service(tmp_path, gitlab.environment, model.environment, variables) as service:
        service.from_gitlab(running_hook)
        assert model.asked.wait(PATIENCE)
        service.from_gitlab(hook)
        service.process.send_signal(signal.SIGTERM)
        wait_until(lambda: service.events("stopping"))
        model.release()
        assert service.process.wait(PATIENCE) == 0
        assert (applied(running), applied(waiting)) == ([ROUNDED], [])
        with closing(sqlite3.connect(tmp_path / "nitmend.sqlite")) as stored:
            query = "SELECT DISTINCT serialization, application_version FROM workflow_status"
            assert stored.execute(query).fetchall() == [("portable_json", "jobs-1")]
        service.start()
        service.settle()
        assert applied(waiting) == [REMOVED]


def test_a_locked_database_gets_503(gitlab, database_url, tmp_path):
    pull, hook = request_on(gitlab)
    with Service(tmp_path, gitlab.environment, NITMEND_DATABASE_URL=database_url) as service:
        with Sabotage(database_url).locked(), ThreadPoolExecutor() as callers:
            answers = callers.submit(service.from_gitlab, hook), callers.submit(service.get, HEALTH)
            assert [answer.result().status_code for answer in answers] == [503, 503]
        assert service.from_gitlab(hook).status_code == 200
        service.settle()
        wait_until(lambda: service.get(HEALTH).status_code == 200)
    assert applied(pull) == [REMOVED]


def test_a_job_whose_end_cannot_be_written_does_not_block_its_pull_request(
    gitlab, database_url, tmp_path
):
    pull, hook = request_on(gitlab)
    started, broken = threading.Event(), threading.Event()
    gitlab.before("GET", r"/merge_requests/\d+$", lambda: (started.set(), broken.wait(PATIENCE)))
    with Service(tmp_path, gitlab.environment, NITMEND_DATABASE_URL=database_url) as service:
        service.from_gitlab(hook)
        assert started.wait(PATIENCE)
        # The heartbeat is spared, so only the stranded job itself can give the fault away.
        with Sabotage(database_url).refusing_writes(spare=["nitmend_replicas"]):
            broken.set()
            wait_until(lambda: service.events("job done"))
            wait_until(lambda: service.get(HEALTH).status_code == 503, pause=0.2)
        with gitlab.lock:
            note = pull.comment_on(PATH, 2, RENAME)
        assert service.from_gitlab(pull.hook(note)).status_code == 200
        service.settle()
        wait_until(lambda: service.get(HEALTH).status_code == 200)
    assert applied(pull) == [REMOVED, RENAMED]


def test_a_job_that_is_run_again_can_ask_for_another_retry(gitlab, tmp_path):
    """Later deliveries may have been folded into it while it waited."""
    pull, hook = request_on(gitlab)
    gitlab.fail("GET", r"/merge_requests/\d+$", 500, times=3)
    with Service(tmp_path, gitlab.environment) as service:
        service.from_gitlab(hook)
        service.settle()
        with gitlab.lock:
            pull.comment_on(PATH, 2, RENAME)
        gitlab.fail("GET", r"/merge_requests/\d+$", 500, times=3)
        # As if the end of the first job had not been written.
        with closing(sqlite3.connect(tmp_path / "nitmend.sqlite", PATIENCE)) as stored, stored:
            first = "SELECT workflow_uuid FROM workflow_status ORDER BY created_at LIMIT 1"
            query = f"UPDATE workflow_status SET status = 'PENDING' WHERE workflow_uuid = ({first})"
            assert stored.execute(query).rowcount == 1
        service.settle()
        assert len(service.events("job retrying")) == 2
    assert applied(pull) == [REMOVED, RENAMED]


def test_a_throttled_write_is_sent_later_and_costs_no_attempt(gitlab, tmp_path):
    pull, hook = request_on(gitlab)
    gitlab.fail("POST", "", 429, headers={"Retry-After": "0"}, times=12)
    with Service(tmp_path, gitlab.environment, NITMEND_JOB_ATTEMPTS="1") as service:
        service.from_gitlab(hook)
        service.settle()
        assert service.events("job retrying")
    assert (applied(pull), len(pull.bot_conversation)) == ([REMOVED], 1)


def test_with_postgresql_down_the_answer_is_503_until_it_is_back(gitlab, postgres, tmp_path):
    pull, hook = request_on(gitlab)
    url = postgres.new_database().replace("postgresql://", "postgres://")
    with Service(tmp_path, gitlab.environment, NITMEND_DATABASE_URL=url) as service:
        postgres.stop()
        try:
            statuses = [service.from_gitlab(hook).status_code, service.get(HEALTH).status_code]
            assert statuses == [503, 503]
            assert service.metric("nitmend_deliveries_total", result="unavailable") == 1
            assert "Cannot use the PostgreSQL database" in jobs(service).output
        finally:
            postgres.start()
        assert service.from_gitlab(hook).status_code == 200
        service.settle()
    assert applied(pull) == [REMOVED]
    assert PASSWORD not in service.log


def test_the_fake_drops_a_request_whose_sender_was_killed_before_its_body(gitlab):
    with socket.create_connection(("127.0.0.1", urlsplit(gitlab.url).port), PATIENCE) as sender:
        sender.sendall(b"POST /api/v4/projects HTTP/1.1\r\nContent-Length: 20\r\n\r\n")
        sender.shutdown(socket.SHUT_WR)
        assert (sender.recv(1), gitlab.requests) == (b"", [])


def test_every_event_is_answered_once_despite_faults_and_kills(database_url, tmp_path):
    replicas = 1 if database_url.startswith("sqlite") else 2
    outcome = Ordeal(tmp_path, database_url, events=60, kills=2, replicas=replicas, hang=1).run()
    assert outcome.is_exact, outcome
    assert {"forge 502 after a write", "database locked"} <= outcome.faults.keys()
    assert (outcome.takeover_seconds is not None) == (replicas == 2)
