"""The papers, and the figures that they print."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

SENTIMENT_PAPER = "llm-sentiment"
SENTISEAD_PAPER = "sentisead"
REVISION_PAPER = "code-revision"
OUR_DOCS = "nitmend"

DATASET_NAMES = {
    "code": "Gerrit",
    "github": "GitHub",
    "app": "Google Play",
    "jira": "Jira",
    "so": "Stack Overflow",
    "codereviewer": "CodeReviewer",
    "tufano": "Tufano (with comment)",
    "tufano-no-comment": "Tufano (without comment)",
    "android": "Android",
    "google": "Google",
    "ovirt": "Ovirt",
    "jira-lin": "Jira Lin",
    "app-lin": "App Lin",
    "so-lin": "SO Lin",
    "so-calefato": "SO Calefato",
    "jira-ortu": "Jira Ortu",
    "so-uddin": "SO Uddin",
}


class PaperRow(NamedTuple):
    table: str
    dataset: str
    model: str
    setting: str
    published: Mapping[str, float | None]


def sentiment_prompts() -> list[PaperRow]:
    return [
        PaperRow(table, dataset, model, setting, {"macro-f1": macro, "micro-f1": micro})
        for table, dataset, model, setting, macro, micro in _figures("sentiment")
    ]


def sentiment_encoders(table: str) -> list[PaperRow]:
    metrics = ("macro-f1", "micro-f1", "auc")
    return [
        PaperRow(table, dataset, model, setting, dict(zip(metrics, values, strict=True)))
        for where, dataset, model, setting, *values in _figures("encoders")
        if where == table
    ]


def revision_rows() -> list[PaperRow]:
    """The paper's exact match is by its script's rule. It gives no strict one."""
    return [
        PaperRow(
            table,
            dataset,
            model,
            setting,
            {
                "exact-match-paper": round(exact / 100, 4),
                "exact-match": None,
                "codebleu": round(codebleu / 100, 4),
            },
        )
        for table, dataset, model, setting, exact, codebleu in _figures("revision")
        if not math.isnan(exact)
    ]


@cache
def sections() -> dict[str, Any]:
    text = resources.files(__package__).joinpath("published.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)


def _figures(paper: str) -> list[Any]:
    section = sections()[paper]
    return [
        (table, dataset, model, setting, *values)
        for table, model, setting, *columns in section["rows"]
        for dataset, *values in zip(section["datasets"], *columns, strict=True)
    ]
