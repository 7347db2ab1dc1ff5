"""One JSON object a line, with no secret and no comment text."""

import json
import logging
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}
_SHORTEST_SECRET = 6
"""Hiding a shorter one would garble every line, and show what it is."""


class JsonFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = [json.dumps(s)[1:-1] for s in secrets if len(s) >= _SHORTEST_SECRET]

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
        }
        if record.name.startswith("bot."):
            entry |= {k: v for k, v in vars(record).items() if k not in _STANDARD and v != []}
        else:
            entry["logger"] = record.name
        if record.exc_info and record.exc_info[0]:
            # Where it was raised, but not its text, which may quote a comment.
            frames = traceback.extract_tb(record.exc_info[2])
            entry["exception"] = record.exc_info[0].__name__
            entry["traceback"] = [f"{f.filename}:{f.lineno} in {f.name}" for f in frames]
        line = json.dumps(entry, default=str)
        for secret in self._secrets:
            line = line.replace(secret, "***")
        return line


def start_logging(secrets: Iterable[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(secrets))
    # A library may lower its own logger's level.
    handler.addFilter(lambda one: one.name.startswith("bot.") or one.levelno >= logging.WARNING)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(logging.INFO)
    # Each would otherwise print through a handler of its own.
    for name in ("dbos", "github"):
        logging.getLogger(name).handlers = [handler]
        logging.getLogger(name).propagate = False
