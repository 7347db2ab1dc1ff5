"""The groups of threads that get figures of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from eval.live.threads import LiveThread
from models.revise.comment.ditto import is_ditto
from models.revise.comment.intents import Action
from models.revise.comment.reader import read_comment
from models.revise.languages import language_of

_OTHER, _DITTO, _UNSPELLED = "other", "ditto", "nothing spelled out"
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
        Grouping("kind", (*map(_name, Action), _DITTO, _UNSPELLED), cache(_kind)),
    ]


def _language(thread: LiveThread) -> str:
    name = language_of(thread.row.path).name
    return name if name in _LANGUAGES else _OTHER


def _kind(thread: LiveThread) -> str:
    """The first action that the comment clearly asks for."""
    row = thread.row
    if is_ditto(row.comment):
        return _DITTO
    intents = read_comment(row.comment, language_of(row.path)).intents
    return next((_name(intent.action) for intent in intents if intent.clear), _UNSPELLED)


def _name(action: Action) -> str:
    return action.value.replace("_", " ")
