"""An editor on disk: its int8 ONNX graph, its tokenizer, and a manifest."""

import json
from pathlib import Path

from models.chat.folder import SHIPPED, is_local, locate
from models.errors import NitmendError

SHIPPED_EDITOR = Path(__file__).with_name("shipped")
GRAPH, TOKENIZER, MANIFEST = "editor.onnx", "tokenizer.json", "editor.json"
FORMAT_VERSION = 1


def editor_named(model: str) -> Path | None:
    """The folder behind `local` or `local:FOLDER`. None for any language model."""
    if model == SHIPPED:
        return SHIPPED_EDITOR
    folder = Path(locate(model)) if is_local(model) else None
    return folder if folder and (folder / MANIFEST).is_file() else None


def read_shape(folder: Path) -> dict[str, int]:
    """The network's sizes. A folder of a later format is refused."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise NitmendError(f"{folder} was trained by a newer Nitmend. Upgrade to use it.")
        return dict(manifest["shape"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder) from error


def write_shape(folder: Path, shape: dict[str, int]) -> None:
    manifest = {"format_version": FORMAT_VERSION, "shape": shape}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def damaged(folder: Path) -> NitmendError:
    return NitmendError(f"The editor in {folder} is damaged. Restore it, or train it again.")
