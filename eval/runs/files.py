"""Writing and hashing the files of a run."""

import hashlib
import json
import uuid
from pathlib import Path

from models.errors import NitmendError


def write_whole(path: Path, content: str | bytes) -> None:
    """An interrupted write must not leave a file that a later run would trust."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise NitmendError(f"Cannot write {path}: {error.strerror}.") from error


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_digest(folder: Path) -> str:
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return digest({path.relative_to(folder).as_posix(): file_digest(path) for path in files})
