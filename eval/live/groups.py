"""The groups of threads that get figures of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eval.live.threads import LiveThread
from models.revise.languages import language_of

_OTHER = "other"
_LANGUAGES = (
    *("c", "cpp", "go", "groovy", "java", "javascript", "python", "robot", "shell", "vue"),
    *("markdown", "rst", "xml", "yaml"),
)


@dataclass(frozen=True)
class Grouping:
    name: str
    groups: Sequence[str]
    group_of: Callable[[LiveThread], str]


def groupings(projects: Sequence[str]) -> list[Grouping]:
    return [
        Grouping("project", projects, lambda thread: thread.project),
        Grouping("language", (*_LANGUAGES, _OTHER), _language),
    ]


def _language(thread: LiveThread) -> str:
    name = language_of(thread.row.path).name
    return name if name in _LANGUAGES else _OTHER
