"""Helpers that tests of every package share."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
NITMEND = str(Path(sys.executable).with_name("nitmend"))


def needs(condition, reason):
    """Skip where something outside the project is absent. CI must have it all."""
    if not condition:
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
