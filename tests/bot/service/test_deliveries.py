"""One real service, for both forges, and what it does with each delivery."""

import base64
import hmac
import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.service.web import MAX_BODY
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
from tests.bot.service.harness import PATIENCE, SECRET, Service, github_signature, wait_until
from tests.fakes.github_app import FakeGitHubApp
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.loopback import Loopback
from tests.fakes.openai import API_KEY, Failure, FakeOpenAI, Hang

PATH = "shop.py"
SIGNING_KEY = b"a signing key of thirty-two bytes"


@pytest.fixture(scope="module")
def gitlab():
    with FakeGitLab(root="/code") as fake:
        yield fake


@pytest.fixture(scope="module")
def github():
    with FakeGitHubApp(enterprise=True) as fake:
        yield fake


@pytest.fixture(scope="module")
def model():
    with FakeOpenAI() as fake:
        yield fake


@pytest.fixture(scope="module")
def service(gitlab, github, model, tmp_path_factory):
    variables = {
        "NITMEND_GITLAB_SIGNING_TOKENS": "whsec_AAAA, whsec_"
        + base64.b64encode(SIGNING_KEY).decode(),
        "NITMEND_ALLOWED_PROJECTS": "ACME/*, gitlab-org/hello-world, codertocat/*",
        "NITMEND_MIN_CONFIDENCE": "0",
    }
    environments = gitlab.environment, github.environment, model.environment, variables
    with Service(tmp_path_factory.mktemp("service"), *environments) as running:
        yield running


def request_on(forge, line=7, text=REMOVE, **options):
    pull = forge.open_pull({PATH: SOURCE}, **options)
    return pull, pull.comment_on(PATH, line, text)


def signed(body, key=SIGNING_KEY, age=0):
    sent = str(int(time.time() - age))
    digest = hmac.digest(key, f"id-1.{sent}.".encode() + body, "sha256")
    signature = f"v1,AAAA v1,{base64.b64encode(digest).decode()}"
    return {"webhook-id": "id-1", "webhook-timestamp": sent, "webhook-signature": signature}


def assert_nothing_ran(service, *forges):
    service.settle()
    assert not any(forge.requests for forge in forges)


@pytest.fixture(autouse=True)
def _clean_slate(service, gitlab, github):
    service.settle()
    gitlab.requests.clear()
    github.requests.clear()


class TestAnswering:
    def test_a_gitlab_note(self, service, gitlab):
        pull, note = request_on(gitlab, 2, RENAME)
        assert service.from_gitlab(pull.hook(note)).json()["status"] == "queued"
        service.settle()
        assert applied(pull) == [RENAMED]
        assert "1 offered" in pull.summary

    def test_a_signed_gitlab_note(self, service, gitlab):
        pull, note = request_on(gitlab)
        body = json.dumps(pull.hook(note)).encode()
        assert service.post("gitlab", body, signed(body)).status_code == 200
        service.settle()
        assert applied(pull) == [REMOVED]

    def test_a_fork_on_github_enterprise_needs_no_workflow(self, service, github):
        pull, _ = request_on(github, head_repository="stranger/shop")
        service.from_github("pull_request_review_comment", github.hook(pull))
        service.settle()
        assert applied(pull) == [REMOVED]
        assert all(r.path.startswith(("/api/v3/", "/api/graphql")) for r in github.requests)

    def test_one_review_in_four_events_sent_twice_at_once_gets_three_replies(self, service, github):
        paths = ["a.py", "b.py", "c.py"]
        pull = github.open_pull(dict.fromkeys(paths, SOURCE))
        for path in paths:
            pull.comment_on(path, 7, REMOVE)
        events = 2 * ["pull_request_review", *3 * ["pull_request_review_comment"]]
        with ThreadPoolExecutor(8) as senders:
            list(senders.map(lambda event: service.from_github(event, github.hook(pull)), events))
        service.settle()
        assert applied(pull) == [REMOVED] * 3
        assert [len(review) for review in pull.bot_reviews] == [3]
        assert not github.sent("DELETE")

    def test_a_comment_written_during_a_run_gets_a_run_of_its_own(self, service, gitlab):
        pull, note = request_on(gitlab)
        later = lambda: service.from_gitlab(pull.hook(pull.comment_on(PATH, 2, RENAME)))  # noqa: E731
        gitlab.before("POST", "/discussions/", later)
        service.from_gitlab(pull.hook(note))
        service.settle()
        assert applied(pull) == [REMOVED, RENAMED]

    def test_traffic_stops_when_our_notes_come_back_and_another_bot_replies(self, service, gitlab):
        pull, note = request_on(gitlab)
        hooks = [pull.hook(note)]

        def echo(pull, note, action):
            hooks.append(pull.hook(note, action))
            hooks.append(pull.hook(pull.reply(note, f"/nitmend {REMOVE}", by="parrot[bot]")))

        gitlab.on_note = echo
        for _ in range(4):
            while hooks:
                service.from_gitlab(hooks.pop())
            service.settle()
        gitlab.on_note = lambda *_: None
        assert not hooks
        assert len(gitlab.writes) == 2

    def test_a_silence_that_a_failing_model_caused_is_made_up_for(self, service, gitlab, model):
        pull, note = request_on(gitlab, 9, NEEDS_MODEL)
        model.default = Failure(502)
        service.from_gitlab(pull.hook(note))
        wait_until(lambda: service.metric("nitmend_jobs_total", outcome="retrying"))
        model.default = ROUNDING
        service.settle()
        model.default = ""
        assert applied(pull) == [ROUNDED]
        assert service.metric("nitmend_tokens_total") >= 120

    def test_a_hanging_model_holds_up_nothing_else(self, service, gitlab, model):
        (slow, slow_note), (quick, note) = request_on(gitlab, 9, NEEDS_MODEL), request_on(gitlab)
        model.asked.clear()
        model.script(Hang(then=ROUNDING))
        service.from_gitlab(slow.hook(slow_note))
        assert model.asked.wait(PATIENCE)
        assert service.get("/healthz").json() == {"status": "ok"}
        for _ in range(5):
            assert service.from_gitlab(slow.hook(slow_note)).status_code == 200
        service.from_gitlab(quick.hook(note))
        wait_until(lambda: quick.answers)
        assert service.metric("nitmend_queue_depth", state="waiting") == 1
        assert not slow.answers
        model.release()
        service.settle()
        assert applied(slow) == [ROUNDED]

    def test_no_address_in_a_payload_is_called(self, service, gitlab):
        pull, note = request_on(gitlab)
        with Loopback() as decoy:
            payload = pull.hook(note)
            payload["project"]["web_url"] = payload["merge_request"]["url"] = decoy.url
            headers = {"X-Gitlab-Token": SECRET, "X-Gitlab-Instance": decoy.url}
            service.post("gitlab", json.dumps(payload), headers)
            service.settle()
        assert pull.answers
        assert not decoy.requests


class TestRefusing:
    @pytest.mark.parametrize("token", [None, "", "wrong", SECRET[:-1], "sécret", "鍵".encode()])
    def test_a_wrong_secret(self, service, gitlab, github, token):
        pull, note = request_on(gitlab)
        body = json.dumps(pull.hook(note))
        assert service.post("gitlab", body, {"X-Gitlab-Token": token}).status_code == 401
        body = json.dumps(github.hook(request_on(github)[0]))
        headers = {"X-GitHub-Event": "pull_request_review", "X-Hub-Signature-256": token}
        assert service.post("github", body, headers).status_code == 401
        assert_nothing_ran(service, gitlab, github)

    def test_a_signature_that_is_for_something_else(self, service, gitlab):
        pull, note = request_on(gitlab)
        body = json.dumps(pull.hook(note)).encode()
        odd_time = signed(body) | {"webhook-timestamp": "²"}
        for headers in (signed(b"{}"), signed(body, b"other"), signed(body, age=3600), odd_time):
            assert service.post("gitlab", body, headers).status_code == 401
        headers = {"X-Hub-Signature-256": github_signature(b"{}")}
        assert service.post("github", body, headers).status_code == 401
        assert_nothing_ran(service, gitlab)

    @pytest.mark.parametrize("body", [b"", b"{", b"[]", b"null", b"\xff", b"[" * 100_000], ids=len)
    def test_malformed_json(self, service, body):
        assert service.from_gitlab(body).status_code == 400
        assert service.from_github("pull_request", body).status_code == 400
        assert service.post("gitlab", body, {}).status_code == 401

    @pytest.mark.parametrize("value", [None, "x/../y", -1, [], {"iid": 1e999}, {"iid": 2**70}])
    def test_a_payload_that_is_not_of_its_event(self, service, gitlab, github, value):
        pull, note = request_on(gitlab)
        assert service.from_gitlab(pull.hook(note) | {"merge_request": value}).status_code == 400
        payload = github.hook(request_on(github)[0], repository={"full_name": value})
        assert service.from_github("pull_request_review", payload).status_code == 400

    def test_a_body_that_is_announced_as_too_large_is_not_waited_for(self, service):
        connection = http.client.HTTPConnection("127.0.0.1", service.port, timeout=PATIENCE)
        headers = {"X-Gitlab-Token": SECRET, "Content-Length": str(MAX_BODY + 1)}
        connection.request("POST", "/webhooks/gitlab", headers=headers)
        assert connection.getresponse().status == 413
        connection.close()

    def test_a_chunked_body_is_cut_off_at_the_limit(self, service):
        chunks = (b" " * 2**20 for _ in range((MAX_BODY >> 20) + 1))
        assert service.post("gitlab", chunks, {"X-Gitlab-Token": SECRET}).status_code == 413
        assert service.from_gitlab(b"{}".ljust(MAX_BODY)).status_code == 200


class TestIgnoring:
    def test_events_that_call_for_no_review(self, service, gitlab, github):
        pull, note = request_on(gitlab)
        ours = pull.say("<!-- nitmend:1 {} -->", by=gitlab.account)
        elsewhere = pull.hook(note) | {"project": {"id": 5, "path_with_namespace": "other/shop"}}
        hub = github.hook(request_on(github)[0])
        answers = [
            service.from_gitlab({"object_kind": "push"}),
            service.from_gitlab(pull.hook(pull.say("/nitmend", internal=True))),
            service.from_gitlab(pull.hook(ours, "update")),
            service.from_gitlab(elsewhere),
            service.from_github("ping", {"zen": "Keep it simple."}),
            service.from_github("pull_request", hub | {"action": "labeled"}),
            service.from_github("pull_request_review", hub | {"installation": None}),
        ]
        assert {(a.status_code, a.json()["status"]) for a in answers} == {(200, "ignored")}
        assert_nothing_ran(service, gitlab, github)

    def test_an_allowed_name_beside_another_projects_id(self, service, gitlab, monkeypatch):
        pull, note = request_on(gitlab)
        payload = pull.hook(note)
        monkeypatch.setattr(gitlab, "repository", "other/shop")
        service.from_gitlab(payload)
        service.settle()
        assert not gitlab.sent("GET", "merge_requests")

    def test_every_recorded_payload_gets_200(self, service, shared):
        results = {}
        for file in sorted(shared.glob("forge/git*/[wd]*/*.json")):
            body, event = file.read_bytes(), file.name.partition(".")[0]
            on_gitlab = file.parts[-3] == "gitlab"
            answer = service.from_gitlab(body) if on_gitlab else service.from_github(event, body)
            assert answer.status_code == 200, file.name
            results[file.stem] = answer.json()
        queued = {"status": "queued", "detail": "gitlab-org/hello-world!1"}
        assert results["note.diff_single_line"] == results["merge_request.open"] == queued
        assert results["note.on_issue"]["status"] == "ignored"


def test_the_log_and_the_metrics_tell_what_happened_and_nothing_private(service, gitlab, github):
    pull, note = request_on(gitlab, 7, f"{REMOVE} Zanzibar")
    pull.comment_on(PATH, 2, "Nice.")
    service.from_gitlab(pull.hook(note))
    service.settle()
    entries = [json.loads(line) for line in service.log.splitlines()]
    assert {"event": "job done", "job": f"acme/web/shop!{pull.number}"}.items() <= entries[
        -1
    ].items()
    assert not [entry for entry in entries if entry["level"] == "debug"]
    assert service.metric("nitmend_decisions_total", reason="no_request") >= 1
    assert service.metric("nitmend_job_latency_seconds_count") >= 1
    assert service.metric("nitmend_deliveries_total", forge="gitlab", result="queued") >= 1
    shown = service.log + service.get("/metrics").text
    stored = b"".join(file.read_bytes() for file in service.folder.glob("nitmend.sqlite*"))
    for private in (SECRET, gitlab.token, API_KEY, *github.issued, "PRIVATE KEY", "Zanzibar"):
        assert private not in shown
        assert private.encode() not in stored
