"""The answers that Zhang et al. recorded, and the rules by which they read them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from eval.datasets.archives import unpack
from eval.datasets.files import locate

_FOLDERS = {"Llama 2-Chat": "llama2", "Vicuna": "vicuna", "WizardLM": "wizardlm"}
_NAME = re.compile(r"results/(\w+)/(\w+)/(zero|few)-shot/.*[-/](\d)/(\d+)\.txt")
_LABELS = ("positive", "negative", "neutral")


def answers(data_dir: Path, dataset: str, model: str, setting: str) -> list[str]:
    """In the order of the sampled test split. `setting` is such as `prompt 0` or `3-shot`."""
    found = _archive(data_dir)[dataset, _FOLDERS[model], setting]
    return [found[row] for row in range(len(found))]


def label_in(answer: str, dataset: str, model: str, setting: str) -> str:
    labels = ("non-negative", *_LABELS) if dataset == "code" else _LABELS
    if model == "Llama 2-Chat":
        lines = answer[max(answer.rfind("[/INST]"), 0) :].splitlines()
        firsts = [said[0] for line in lines if (said := _labels_in(line, labels))]
        label = firsts[-1] if firsts else "neutral"
    else:
        said = _labels_in(answer.removesuffix("\n").rpartition("\n")[2], labels)
        if setting.endswith("-shot"):
            label = said[0] if said else "neutral"
        else:
            label = _agreed([s for s in said if (dataset, s) != ("jira", "neutral")])
    return "non-negative" if dataset == "code" and label != "negative" else label


def _labels_in(line: str, labels: Iterable[str]) -> list[str]:
    matches = (
        next((label for label in labels if label in word), "") for word in line.lower().split()
    )
    return list(filter(None, matches))


def _agreed(said: list[str]) -> str:
    """An answer that names two labels is no answer, and no answer is neutral."""
    return said[0] if len(set(said)) == 1 else "neutral"


@cache
def _archive(data_dir: Path) -> dict[tuple[str, str, str], dict[int, str]]:
    files = unpack(locate(data_dir, "sentiment/llm4sa4se/recorded-answers.tar.gz").read_bytes())
    found: dict[tuple[str, str, str], dict[int, str]] = {}
    for name, content in files.items():
        if match := _NAME.fullmatch(name):
            dataset, model, kind, number, row = match.groups()
            setting = f"prompt {number}" if kind == "zero" else f"{number}-shot"
            found.setdefault((dataset, model, setting), {})[int(row)] = content.decode()
    return found
