"""What the Actions runner gives a step, and what it takes back."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from models.errors import NitmendError


@dataclass(frozen=True)
class Event:
    name: str
    repository: str
    payload: dict[str, Any]


def read_event() -> Event:
    name, repository = _required("GITHUB_EVENT_NAME"), _required("GITHUB_REPOSITORY")
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
        raise NitmendError("GITHUB_REPOSITORY is not of the form OWNER/REPO. Correct it.")
    remedy = "Point GITHUB_EVENT_PATH at the event's JSON."
    try:
        payload = json.loads(Path(_required("GITHUB_EVENT_PATH")).read_bytes())
    except OSError as error:
        raise NitmendError(f"The event file cannot be read: {error.strerror}. {remedy}") from None
    except ValueError:
        raise NitmendError(f"The event file is not valid JSON. {remedy}") from None
    if not isinstance(payload, dict):
        raise NitmendError(f"The event file holds no JSON object. {remedy}")
    return Event(name, repository, payload)


def annotation(level: Literal["notice", "warning", "error"], message: str) -> str:
    """A log line that the runner shows on the run's page."""
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return f"::{level} title=Nitmend::{escaped}"


def set_outputs(counts: Mapping[str, int]) -> None:
    _append("GITHUB_OUTPUT", "".join(f"{name}={count}\n" for name, count in counts.items()))


def add_job_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(text)


def _required(variable: str) -> str:
    if value := os.environ.get(variable):
        return value
    raise NitmendError(
        f"{variable} is not set. Outside GitHub Actions, use `nitmend review URL` instead."
    )
