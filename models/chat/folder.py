"""Where a local model is, and what Nitmend recorded when it tuned it."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from models.errors import NitmendError

SHIPPED = "local"
LOCAL_PREFIX = "local:"
SHIPPED_ADAPTER = Path(__file__).resolve().parents[1] / "revise" / "llm" / "adapter"
"""What `local` means where only a language model will do, as a base to tune or to host."""
TUNING_FILE = "nitmend.json"
FORMAT_VERSION = 1


class Tuning(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    base: str
    base_revision: str | None = None
    prompt: str
    """The prompt it was trained on: a built-in name, or a file in the same folder."""
    persona: bool = False
    plain: bool = False
    """Whether it was trained without its base's chat format."""


def is_local(name: str) -> bool:
    return name == SHIPPED or name.startswith(LOCAL_PREFIX)


def locate(name: str) -> str:
    """The folder or Hugging Face name behind `local` or `local:NAME`."""
    if name == SHIPPED:
        return str(SHIPPED_ADAPTER)
    location = name.removeprefix(LOCAL_PREFIX).strip()
    if not location:
        raise NitmendError(
            "`local:` names no model. Write `local`, `local:NAME` or `local:FOLDER`."
        )
    return str(Path(location).expanduser()) if location.startswith("~") else location


def read_tuning(location: str) -> Tuning | None:
    """None for a model that Nitmend did not tune."""
    path = Path(location) / TUNING_FILE
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise NitmendError(f"{location} was trained by a newer Nitmend. Upgrade to use it.")
        return Tuning.model_validate(fields)
    except (OSError, ValueError, KeyError, TypeError, ValidationError) as error:
        raise NitmendError(f"{path} is damaged. Restore it, or train the model again.") from error


def write_tuning(folder: Path, tuning: Tuning) -> None:
    (folder / TUNING_FILE).write_text(tuning.model_dump_json(indent=2) + "\n", encoding="utf-8")
