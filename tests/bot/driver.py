"""Runs the real bot against the GitHub fake."""

import json
import os
import subprocess
from dataclasses import dataclass

from github import Auth

from bot.forges.github.api import GitHubApi
from bot.forges.github.pull import GitHubPull
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit
from tests.fakes.openai import API_KEY, MODEL, edit
from tests.support import NITMEND

SOURCE = """\
def describe(items):
    n = len(items)
    return f"{n} items"


def total(prices):
    print("adding up")
    retries = 3
    return sum(prices) * retries
"""
REMOVE = "Please remove this line."
REMOVED = SOURCE.replace('    print("adding up")\n', "")
RENAME = "rename `n` to `count`"
RENAMED = SOURCE.replace("n = ", "count = ").replace("{n}", "{count}")
NEEDS_MODEL = "Could you make this robust against rounding errors?"
ROUNDED = SOURCE.replace("sum(prices) * retries", "round(sum(prices) * retries, 2)")
ROUNDING = edit("sum(prices) * retries", "round(sum(prices) * retries, 2)", line=9)
"""A model's answer to `NEEDS_MODEL`."""
ACTIONS_TOKEN = "ghs_for-tests-91c2"
"""Its prefix says that it is a bot's, which saves asking whose it is."""

_SHIPPED = Toolkit(Settings.model_construct())


def run(pull, *, model=None, sleep=None, **options):
    """One review in this process. With a model, its every answer is confident enough."""
    if model:
        endpoint = {"model": MODEL, "openai_base_url": model.url, "openai_api_key": API_KEY}
        options = endpoint | {"min_confidence": 0} | options
    settings = Settings(**options)
    toolkit = Toolkit(settings)
    toolkit.shipped_classifier = _SHIPPED.shipped_classifier
    fake = pull.forge
    sleep = sleep or fake.wait
    api = GitHubApi(fake.api_url, Auth.Token(fake.token), sleep=sleep)
    return review(GitHubPull(api, fake.repository, pull.number), settings, toolkit, sleep=sleep)


def codes(report):
    return [decision.as_json()["decision"] for decision in report.decisions]


def event_for(pull):
    return {"pull_request": pull.as_json(), "sender": {"login": "maintainer"}}


@dataclass
class Job:
    """The files and variables of one Actions job."""

    environment: dict

    @classmethod
    def of(cls, github, folder, event, payload, **variables):
        folder.mkdir(parents=True, exist_ok=True)
        text = payload if isinstance(payload, str) else json.dumps(payload)
        (folder / "event.json").write_text(text)
        runner = {
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_REPOSITORY": github.repository,
            "GITHUB_API_URL": github.api_url,
            "GITHUB_TOKEN": github.token,
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        }
        return cls(runner | variables)

    def start(self):
        return subprocess.Popen(
            [NITMEND, "action"],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in self._read("GITHUB_OUTPUT").splitlines())

    @property
    def summary(self):
        return self._read("GITHUB_STEP_SUMMARY")

    def _read(self, variable):
        with open(self.environment[variable], encoding="utf-8") as file:  # noqa: PTH123
            return file.read()
