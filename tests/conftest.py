import logging
import os
from logging.handlers import BufferingHandler

import pytest
from hypothesis import settings

from tests.fakes.openai import FakeOpenAI
from tests.support import SHARED, needs

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The reference data beside the checkout, read in place."""
    needs(SHARED.is_dir(), "needs the reference data in ../shared")
    return SHARED


@pytest.fixture
def model():
    with FakeOpenAI() as fake:
        yield fake


@pytest.fixture(autouse=True)
def _no_operator_settings(monkeypatch):
    """A developer's own keys and endpoints must never reach a test."""
    for name in list(os.environ):
        if name.startswith(("NITMEND_", "OPENAI_", "GITHUB_", "GH_", "GITLAB_")):
            monkeypatch.delenv(name)


class Clock:
    now = 1.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The bot's time limits pass only when a test moves this on, however busy the machine is."""
    stopped = Clock()
    for module in "guard", "tone":
        monkeypatch.setattr(f"bot.review.{module}.time", stopped)
    return stopped


@pytest.fixture(autouse=True)
def faults():
    """The bot survives an exception in one thread, but no test may, unless it clears this list."""
    handler, log = BufferingHandler(capacity=10**6), logging.getLogger("bot.review.guard")
    handler.setLevel(logging.ERROR)
    log.addHandler(handler)
    yield handler.buffer
    log.removeHandler(handler)
    assert [record.getMessage() for record in handler.buffer] == []
