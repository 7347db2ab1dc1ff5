"""Choosing the past revisions most like a request, with BM25."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import bm25s
import numpy as np

from models.revise.history import Example
from models.revise.lines import Span, changed_span, replacement_for, split_lines
from models.revise.request import Request

# A change further than this from the comment probably had another cause.
_REACH = 10
_CONTEXT = 2
_MAX_EXAMPLE_CHARACTERS = 3000
_MAX_TERMS = 200
_TERM = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_a-zA-Z]+")


class _Index:
    """Built on first use, because many runs never ask a model."""

    def __init__(self, load: Callable[[], Iterable[Example]]) -> None:
        self._load = load

    @cached_property
    def rows(self) -> list[tuple[int, Example]]:
        """The usable examples, each with its place among all of them."""
        excerpts = enumerate(map(_excerpt, self._load()))
        return [(place, excerpt) for place, excerpt in excerpts if excerpt]

    @cached_property
    def places(self) -> np.ndarray:
        return np.array([place for place, _ in self.rows])

    @cached_property
    def bm25(self) -> bm25s.BM25:
        index = bm25s.BM25()
        index.index([_terms(row.request) for _, row in self.rows], show_progress=False)
        return index


@dataclass(frozen=True)
class ExamplePool:
    _index: _Index
    _limit: int | None = None

    @staticmethod
    def of(load: Callable[[], Iterable[Example]]) -> "ExamplePool":
        return ExamplePool(_Index(load))

    def first(self, count: int) -> "ExamplePool":
        """Only the first `count` examples, as a backtest needs. It shares this pool's index."""
        return replace(self, _limit=count)

    def nearest(self, request: Request, count: int) -> list[Example]:
        """Best first, each cut down to the lines that matter. Starter examples fill any gap."""
        chosen = self._ranked(request, count)
        if len(chosen) < count and self._index is not starter_pool()._index:
            chosen += starter_pool().nearest(request, count - len(chosen))
        return chosen

    def _ranked(self, request: Request, count: int) -> list[Example]:
        rows = self._index.rows if count else []
        usable = len(rows)
        if rows and self._limit is not None:
            usable = int(np.searchsorted(self._index.places, self._limit))
        if not usable:
            return []
        scores = self._index.bm25.get_scores(_terms(request))[:usable]
        chosen: list[Example] = []
        seen = {_identity(request)}
        for position in np.argsort(-scores, kind="stable")[: 10 * count]:
            example = rows[position][1]
            # Neither the request's own answer nor one example twice.
            if len(chosen) < count and _identity(example.request) not in seen:
                seen.add(_identity(example.request))
                chosen.append(_tightened(example))
        return chosen


@cache
def starter_pool() -> ExamplePool:
    return ExamplePool.of(starter_examples)


def starter_examples() -> list[Example]:
    rows = tomllib.loads(Path(__file__).with_name("starter.toml").read_text("utf-8"))["example"]
    examples = []
    for number, row in enumerate(rows, 1):
        source, (first, last) = row["source"], row["lines"]
        request = Request(row["path"], source, first, last, row["comment"])
        examples.append(Example(f"starter-{number}", request, row["revised"]))
    return examples


def _commented(request: Request) -> str:
    lines = request.source.split("\n", request.end_line)
    return "\n".join(lines[request.start_line - 1 : request.end_line])


def _identity(request: Request) -> tuple[str, str]:
    return request.comment, _commented(request)


def _terms(request: Request) -> list[str]:
    """Comment and code have separate terms, so that a request is matched with a like request."""
    said = _TERM.findall(request.comment[:2000])[:_MAX_TERMS] or ["<none>"]
    code = set(_TERM.findall(_commented(request)[:1000]))
    extension = "." + request.path.rpartition(".")[2]
    return [extension, *map(str.lower, said), *(f"`{term}" for term in sorted(code))]


def _excerpt(example: Example) -> Example | None:
    """The lines near the comment, if all of the change is there. Rows may hold whole files."""
    request, revised = example.request, example.revised
    skipped = max(0, request.start_line - 1 - _REACH)
    lines = request.source.split("\n", request.end_line + _REACH)
    head = sum(map(len, lines[:skipped])) + skipped
    tail = lines[-1] if len(lines) > request.end_line + _REACH else ""
    same_elsewhere = revised.startswith(request.source[:head]) and revised.endswith(tail, head)
    old = request.source[head : len(request.source) - len(tail)]
    new = revised[head : len(revised) - len(tail)]
    if not same_elsewhere or old == new or max(len(old), len(new)) > _MAX_EXAMPLE_CHARACTERS:
        return None
    return _moved(example, old, new, skipped)


def _tightened(example: Example) -> Example:
    request = example.request
    old, new = split_lines(request.source), split_lines(example.revised)
    changed = changed_span(old, new)
    span = Span(
        max(1, min(changed.first, request.start_line) - _CONTEXT),
        min(len(old), max(changed.last, request.end_line) + _CONTEXT),
    )
    lines = replacement_for(span, old, new) or []
    return _moved(example, "".join(span.of(old)), "".join(lines), span.first - 1)


def _moved(example: Example, source: str, revised: str, skipped: int) -> Example:
    old = example.request
    request = Request(
        old.path, source, old.start_line - skipped, old.end_line - skipped, old.comment
    )
    return Example(example.id, request, revised)
