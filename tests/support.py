"""Helpers that tests of every package share."""

import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
NITMEND = str(Path(sys.executable).with_name("nitmend"))


def needs(condition, reason):
    """Skip where something outside the project is absent. CI must have it all."""
    if not condition:
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


def invoke(command, *arguments, **options):
    """Run a command in this process. Anything but a message of its own fails the test."""
    return CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False, **options)


def json_lines(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
