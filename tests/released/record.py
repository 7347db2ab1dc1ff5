"""`python -m tests.released.record`: have the release write the samples and its interface.

They are committed, and stand for what users hold. Never write them again to make a test pass.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.fakes.github import FakeGitHub
from tests.fakes.gitlab import FakeGitLab
from tests.models.tiny_language_model import tiny_language_model
from tests.released import outputs, scenes
from tests.released.transcripts import transcript
from tests.released.versions import SAMPLES, Release
from tests.support import write_json_lines


def write(name, content):
    (SAMPLES / name).write_text(json.dumps(content, indent=1, default=sorted) + "\n")


def record_markers(release, scratch):
    for fake in FakeGitHub, FakeGitLab:
        with fake() as forge:
            forge.keeps_retired_fields = True
            pull = scenes.reviewed_pull(forge)
            scenes.review(release, scratch, pull)
            write(f"{scenes.name_of(forge)}-comments.json", transcript(pull))


def record_queue(release, scratch):
    with FakeGitLab() as gitlab:
        pulls = scenes.interrupt_service(release, scratch, f"sqlite:///{scratch}/queue", gitlab)
        write("queue-comments.json", list(map(transcript, pulls)))
    with closing(sqlite3.connect(scratch / "queue")) as queue:
        (SAMPLES / "queue.sql").write_text("\n".join(queue.iterdump()) + "\n")


def record_history(release, scratch):
    with FakeGitHub() as github:
        for day in 1, 2:
            scenes.merged_pull(github, day)
        scenes.learn(release, SAMPLES, github)


def record_tone(release, scratch):
    labels = scenes.write_labels(SAMPLES / "labels.csv")
    release(SAMPLES, "nitmend", "train", "tone", labels, "--method", "senticr", "--out", "tone")
    said = release(SAMPLES, "nitmend", "tone", labels, "--tone-model", "tone", "--json")
    (SAMPLES / "tone-said.jsonl").write_text(said)


def record_adapter(release, scratch):
    tiny_language_model(SAMPLES / "base")
    lessons = write_json_lines(scratch / "lessons.jsonl", map(scenes.lesson, range(30)))
    flags = "--base base --out adapter --epochs 25 --learning-rate 0.02"
    release(SAMPLES, "nitmend", "train", "reviser", lessons, *flags.split())
    for file in (SAMPLES / "adapter").glob("*.json"):
        file.write_text(file.read_text().replace(f"{SAMPLES}/base", "BASE_FOLDER"))


def record_run(release, scratch):
    flags = "--set", "sentiment=labels.csv", "--out", "run", "--cache-dir", scratch
    release(SAMPLES, "bot-eval", "reproduce", "own", *flags)
    for report in (SAMPLES / "run").glob("report.*"):
        report.unlink()  # Nothing reads them.


def record_interface(release, scratch):
    command = [sys.executable, "-P", Path(__file__).with_name("declared.py"), release.folder]
    declared = subprocess.check_output(command, env=os.environ | release.environment)
    write("declared.json", json.loads(declared))
    for name in outputs.GROUPS:
        (scratch / name).mkdir()
    write("outputs.json", {n: find(release, scratch / n) for n, find in outputs.GROUPS.items()})


if __name__ == "__main__":
    shutil.rmtree(SAMPLES, ignore_errors=True)
    SAMPLES.mkdir()
    steps = record_markers, record_queue, record_history, record_tone, record_adapter, record_run
    with tempfile.TemporaryDirectory() as code:
        released = Release(Path(code))
        for step in (*steps, record_interface):
            with tempfile.TemporaryDirectory() as folder:
                step(released, Path(folder))
