"""`nitmend serve` as a real process, and a forge's side of its webhooks."""

import hmac
import json
import os
import subprocess
import time

import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.support import NITMEND

SECRET = "webhook-secret-5d1e"
PATIENCE = 180
"""Seconds. Only a test that fails waits so long, however busy the machine is."""
_OPERATOR = ("NITMEND_", "OPENAI_", "GITHUB_")


def wait_until(condition, timeout=PATIENCE, pause=0.05):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def github_signature(body, secret=SECRET):
    return "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()


class Service:
    def __init__(self, folder, *environments, program=NITMEND, **variables):
        self._program = program
        self.folder, self.port, self.process = folder, 0, None
        folder.mkdir(parents=True, exist_ok=True)
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(_OPERATOR)}
        for more in ({"NITMEND_WEBHOOK_SECRET": SECRET}, *environments, variables):
            self.environment |= more
        self._log = folder / "service.log"
        self._log.touch()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """On the same port as before, if any."""
        starts = len(self.events("listening"))
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [self._program, "serve", "--port", str(self.port)],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        wait_until(
            lambda: self.process.poll() is not None or len(self.events("listening")) > starts
        )
        assert self.process.poll() is None, self.log
        self.port = self.events("listening")[-1]["port"]
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._log.read_text()

    def events(self, name):
        whole_lines = self.log.split("\n")[:-1]
        return [json.loads(line) for line in whole_lines if f'"event": "{name}"' in line]

    def get(self, path):
        return requests.get(self.url + path, timeout=PATIENCE)

    def post(self, forge, body, headers):
        return requests.post(
            f"{self.url}/webhooks/{forge}", body, headers=headers, timeout=PATIENCE
        )

    def from_gitlab(self, payload):
        return self.post("gitlab", _encoded(payload), {"X-Gitlab-Token": SECRET})

    def from_github(self, event, payload):
        body = _encoded(payload)
        headers = {"X-GitHub-Event": event, "X-Hub-Signature-256": github_signature(body)}
        return self.post("github", body, headers)

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def is_idle(self):
        lines = self.get("/metrics").text.splitlines()
        depths = [x for x in lines if x.startswith("nitmend_queue_depth") and "failed" not in x]
        return bool(depths) and all(line.endswith(" 0.0") for line in depths)

    def settle(self, timeout=PATIENCE):
        wait_until(self.is_idle, timeout, pause=0.1)

    def command(self, *arguments):
        return subprocess.run(
            [NITMEND, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )


def _encoded(payload):
    return payload if isinstance(payload, bytes) else json.dumps(payload).encode()
