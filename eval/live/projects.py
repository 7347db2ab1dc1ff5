"""The projects whose reviews are the yardstick, and where their mirrors are."""

from datetime import UTC, datetime
from pathlib import Path

from models.errors import NitmendError

PROJECTS = (
    "FDio/csit",
    "cue-lang/cue",
    "cue-lang/cuelang.org",
    "eclipse-egit/egit",
    "eclipse-jgit/jgit",
    "lfit/releng-lftools",
    "onap/cps",
    "onap/sdc",
    "openbmc/bmcweb",
    "openbmc/docs",
    "openbmc/openbmc-test-automation",
    "openbmc/pldm",
    "openbmc/webui-vue",
    "redhat-openstack/infrared",
    "spdk/spdk",
)
LAST_DATE = datetime(2026, 9, 1, tzinfo=UTC)
"""Mirrors grow, so only changes that were merged before this count."""


def organisation_of(project: str) -> str:
    """Eclipse's two projects share their reviewers."""
    owner = project.partition("/")[0]
    return "eclipse" if owner.startswith("eclipse-") else owner


def mirror_of(project: str, mirrors: Path) -> Path:
    owner, _, name = project.partition("/")
    places = mirrors / owner / f"{name}.git", mirrors / f"{owner}+{name}" / "repo"
    for place in places:
        if place.is_dir():
            return place
    raise NitmendError(
        f"There is no mirror of {project}. "
        f"Make one: git clone --mirror https://github.com/{project} {places[0]}"
    )
