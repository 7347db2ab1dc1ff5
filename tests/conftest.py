import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The reference data beside the checkout, read in place."""
    if not SHARED.is_dir():
        reason = "needs the reference data in ../shared"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return SHARED


@pytest.fixture(autouse=True)
def _no_operator_settings(monkeypatch):
    """A developer's own keys and endpoints must never reach a test."""
    for name in list(os.environ):
        if name.startswith(("NITMEND_", "OPENAI_", "GITHUB_", "GH_", "GITLAB_")):
            monkeypatch.delenv(name)
