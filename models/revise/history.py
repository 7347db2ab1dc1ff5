"""Review history: each comment, with the code before it and what the author made of that."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from models.errors import NitmendError
from models.revise.lines import split_lines
from models.revise.request import Request


@dataclass(frozen=True)
class Example:
    id: str
    request: Request
    revised: str
    """The whole source as the author left it. Equal to the source where nothing changed."""
    date: datetime | None = None
