"""The jobs that the release left in its queue are finished after an upgrade."""

import json
import sqlite3
from contextlib import closing

import psycopg

from tests.bot.service.harness import Service
from tests.released import scenes
from tests.released.transcripts import restore
from tests.released.versions import SAMPLES, today


def finish(gitlab, pulls, database_url, folder):
    database = {"NITMEND_DATABASE_URL": database_url}
    listed = json.loads(today(folder, "nitmend", "jobs", "--json", env=database))
    assert listed["counts"] == {"waiting": 1, "running": 1, "retrying": 0, "failed": 1}
    [failed] = listed["failed"]
    assert (failed["number"], "(403)" in failed["error"]) == (1, True)
    with Service(folder, gitlab.environment, database) as service:
        service.settle()
        assert [len(pull.answers) for pull in pulls] == [0, 2, 1]
        today(folder, "nitmend", "jobs", "retry", failed["id"], env=database)
        service.settle()
    assert [len(pull.answers) for pull in pulls] == [1, 2, 1]
    for pull in pulls:
        assert pull.applied(pull.answers[0]) == scenes.REMOVED.encode()
        assert len(pull.bot_conversation) == 1


def test_the_sqlite_sample(gitlab, tmp_path):
    with closing(sqlite3.connect(tmp_path / "queue.sqlite")) as queue:
        queue.executescript((SAMPLES / "queue.sql").read_text())
    transcripts = json.loads((SAMPLES / "queue-comments.json").read_text())
    pulls = [restore(gitlab, entries) for entries in transcripts]
    finish(gitlab, pulls, f"sqlite:///{tmp_path}/queue.sqlite", tmp_path)


def test_postgresql(release, postgres, gitlab, tmp_path):
    url = postgres.new_database()
    pulls = scenes.interrupt_service(release, tmp_path, url, gitlab)
    with psycopg.connect(url) as connection:  # Saves the wait until its heart counts as silent.
        connection.execute("DELETE FROM nitmend_replicas")
    finish(gitlab, pulls, url, tmp_path)
