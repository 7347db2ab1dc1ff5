"""The fields that a version prints and serves, found by running it."""

import json
import re

import requests

from tests.bot.driver import Job, event_for
from tests.bot.service.harness import Service, wait_until
from tests.fakes.github import FakeGitHub
from tests.fakes.gitlab import FakeGitLab
from tests.released import scenes
from tests.released.versions import SAMPLES, today
from tests.support import write_json_lines

_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "text"}


def fields(value, path=""):
    """Each field's path and type. A null has no type, and an empty list still has a name."""
    if isinstance(value, dict):
        return {x for key, item in value.items() for x in fields(item, f"{path}.{key}")} | {path}
    if isinstance(value, list):
        return {x for item in value for x in fields(item, f"{path}[]")} | {path}
    return {path} if value is None else {path, f"{path}: {_JSON_TYPES[type(value)]}"}


def _printed(output):
    documents = output.splitlines() if output.startswith("{") else [output]
    return set().union(*(fields(json.loads(document)) for document in documents))


def of_reviews(version, folder):
    found = {"demo": _printed(version(folder, "nitmend", "demo", "--json"))}
    with FakeGitHub() as github:
        github.keeps_retired_fields = version is not today
        found["review"] = fields(scenes.review(version, folder, scenes.reviewed_pull(github)))
        event = event_for(scenes.reviewed_pull(github))
        job = Job.of(github, folder, "pull_request_review", event)
        output = version(folder, "nitmend", "action", "--json", env=job.environment)
        found |= {"action": _printed(output), "action's step outputs": set(job.outputs)}
        scenes.merged_pull(github, 1)
        found["learn"] = fields(scenes.learn(version, folder, github))
    return found | {"history": _printed((folder / "history.jsonl").read_text())}


def of_local_commands(version, folder):
    scenes.write_labels(folder / "labels.csv")
    scenes.write_removals(folder / "removals.jsonl", adopted=True)
    write_json_lines(folder / "lessons.jsonl", map(scenes.lesson, range(12)))
    write_json_lines(folder / "batch.jsonl", [scenes.removal(1)])
    (folder / "shop.py").write_text(scenes.SOURCE)
    (folder / "base").symlink_to(SAMPLES / "base")
    lines = [
        "nitmend tone --text Thanks",
        "nitmend suggest --batch batch.jsonl",
        "nitmend suggest shop.py --lines 8 --comment s/3/5/",
        "nitmend doctor",
        "nitmend train tone labels.csv --method senticr",
        "nitmend train ranker removals.jsonl",
        "nitmend train reviser lessons.jsonl --base base --epochs 1 --export-chat chat --out tuned",
        "bot-eval list",
        "bot-eval list quick",
        "bot-eval datasets list --cache-dir cache",
        "bot-eval reproduce own --set sentiment=labels.csv --out run --cache-dir cache",
        "bot-eval report run",
        "bot-eval backtest removals.jsonl --limit 60",
    ]
    found = {line: _printed(version(folder, *line.split(), "--json")) for line in lines}
    version(folder, "nitmend", "tone", "--text", "Thanks", "--out", "tone.csv")
    header = (folder / "tone.csv").read_text(encoding="utf-8-sig").splitlines()[0]
    return found | {"tone's table": set(header.split(","))}


def of_the_service(version, folder):
    database = {"NITMEND_DATABASE_URL": f"sqlite:///{folder}/queue.sqlite"}
    code = getattr(version, "environment", {})
    with FakeGitLab() as gitlab, Service(folder, gitlab.environment, database, code) as service:
        for pull in scenes.reviewed_pull(gitlab), scenes.reviewed_pull(gitlab):
            gitlab.fail("GET", "/merge_requests/2$", 403, times=pull.number - 1)
            answer = service.from_gitlab(pull.hook(pull.notes[0]))
        wait_until(lambda: service.events("job done") and service.events("job failed"))
        service.settle()
        routes = [
            *(
                f"POST /webhooks/{forge}{end}"
                for forge in ("github", "gitlab")
                for end in ("", "/")
            ),
            *("GET /healthz", "HEAD /healthz", "GET /metrics"),
        ]
        samples = re.findall(r"(?m)^(nitmend_\w+)(\S*)", service.get("/metrics").text)
        return {
            "routes": {f"{route} {_status(service, *route.split())}" for route in routes},
            "a delivery's answer": fields(answer.json()),
            "/healthz": fields(service.get("/healthz").json()),
            "/metrics": {" ".join([n, *re.findall(r'(\w+)="', labels)]) for n, labels in samples},
            "the log's job done": fields(service.events("job done")[0]),
            **{
                line: _printed(version(folder, *line.split(), "--json", env=database))
                for line in ("nitmend jobs", "nitmend jobs drop --all")
            },
        }


def _status(service, method, path):
    return requests.request(method, service.url + path, allow_redirects=False).status_code


GROUPS = {"reviews": of_reviews, "local commands": of_local_commands, "service": of_the_service}
