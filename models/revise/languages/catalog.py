"""Find a file's language."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache, lru_cache, reduce
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from models.revise.languages.schema import Language

_FALLBACK = "plain"
_TEMPLATE_SUFFIXES = (".in", ".j2", ".jinja", ".tmpl")
_SAMPLE_SUFFIXES = (".sample", ".example", ".dist")
_NOT_INHERITED = ("extensions", "file_names")


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return {
        entry.name.removesuffix(".toml"): tomllib.loads(entry.read_text(encoding="utf-8"))
        for entry in sorted(files("models.revise.languages").iterdir(), key=lambda e: e.name)
        if entry.name.endswith(".toml")
    }


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Any other value replaces the inherited one."""
    return base | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in own.items()
    }


def _resolved(name: str) -> dict[str, Any]:
    own = dict(_tables()[name])
    base: dict[str, Any] = reduce(_merged, map(_resolved, own.pop("like", "").split()), {})
    return _merged({key: base[key] for key in base if key not in _NOT_INHERITED}, own)


def is_template(path: str) -> bool:
    """Whether the file only becomes valid once it is filled in."""
    return path.lower().endswith(_TEMPLATE_SUFFIXES)


def language_names() -> list[str]:
    return list(_tables())


@cache
def language_named(name: str) -> Language:
    return Language.model_validate(_resolved(name) | {"name": name})


@lru_cache(maxsize=1024)
def language_of(path: str) -> Language:
    """A file that no language claims is `plain`."""
    file = PurePosixPath(path.lower())
    for name, table in _tables().items():
        if any(fnmatchcase(file.name, pattern) for pattern in table.get("file_names", ())):
            return language_named(name)
    for name, table in _tables().items():
        if file.suffix[1:] in table.get("extensions", ()):
            return language_named(name)
    if file.suffix in _TEMPLATE_SUFFIXES + _SAMPLE_SUFFIXES:
        return language_of(file.stem)
    return language_named(_FALLBACK)
