"""No release of a library may break an install that has no lock file."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PACKAGES = "bot", "models", "eval"
_EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
REQUIRED = [
    required
    for required in map(Requirement, PROJECT["dependencies"] + _EXTRAS)
    if required.name != PROJECT["name"]
]


def library_imports():
    """The dotted name of everything that the source imports from a library, with one such file."""
    found = {}
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name: file for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found |= {f"{node.module}.{alias.name}": file for alias in node.names}
    ours = {*PACKAGES, *sys.stdlib_module_names}
    return {name: file for name, file in found.items() if name.partition(".")[0] not in ours}


def test_every_dependency_stops_below_its_next_breaking_version():
    """That is the next major version, or before 1.0 the next minor one."""
    locks = "".join((ROOT / f"requirements/{name}.txt").read_text() for name in ("dev", "torch"))
    pins = (line.partition(" ;")[0].split("==") for line in locks.splitlines())
    tested = {name: Version(version) for name, version in pins}
    for needed in REQUIRED:
        version = tested[canonicalize_name(needed.name)]
        breaking = f"{version.major + 1}" if version.major else f"0.{version.minor + 1}"
        assert version in needed.specifier, needed
        assert breaking not in needed.specifier, needed
        assert ">=" in str(needed.specifier), needed


def test_every_imported_library_is_declared_and_used_by_its_public_names():
    """One that only comes along with another has no bound of ours."""
    declared = {canonicalize_name(required.name) for required in REQUIRED}
    providers, imports = packages_distributions(), library_imports()
    assert "click" in imports
    for name, file in imports.items():
        parts = name.split(".")
        assert declared & set(map(canonicalize_name, providers.get(parts[0], ()))), (name, file)
        assert not any(part.startswith("_") for part in parts), (name, file)
