"""What someone needs to know to repeat a run."""

import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import bot
import models
from eval.datasets.catalog import present_hashes
from eval.runs.answers import model_identity
from eval.runs.context import Context
from eval.runs.files import file_digest, folder_digest

_PACKAGES = (
    "nitmend",
    "numpy",
    "onnxruntime",
    "scikit-learn",
    "scipy",
    "torch",
    "transformers",
    "tree-sitter",
)


def provenance(context: Context) -> dict[str, Any]:
    """A finished trial is reused only while all of this stays the same."""
    named = (Path(value) for value in context.options.values() if value)
    model = context.model
    return {
        "seed": context.seed,
        "limit": context.limit,
        "options": dict(context.options),
        "model": model,
        "model_sha256": model and model_identity(model, context.settings.openai_base_url),
        "versions": {"python": platform.python_version(), **_versions()},
        "code_sha256": {
            "models": folder_digest(Path(models.__file__).parent),
            "bot": folder_digest(Path(bot.__file__).parent),
            "eval": folder_digest(Path(__file__).parents[1]),
        },
        "data_sha256": {
            **present_hashes(context.data_dir),
            **{str(path): file_digest(path) for path in named if path.is_file()},
        },
    }


def _versions() -> dict[str, str]:
    return {
        name: found.version for name in _PACKAGES for found in metadata.distributions(name=name)
    }
