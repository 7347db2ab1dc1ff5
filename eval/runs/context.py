"""What a trial is given to work with."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from rich.progress import Progress

from bot.settings import Settings, load_settings
from bot.toolkit import Toolkit
from eval.datasets.splits import sample
from eval.runs.answers import AnswerCache, CachedModel
from eval.runs.errors import NotRun
from eval.runs.memo import Memo
from models.chat.protocol import ChatModel

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Context:
    data_dir: Path
    cache_dir: Path
    seed: int = 0
    limit: int | None = None
    jobs: int = 1
    options: Mapping[str, str] = field(default_factory=dict)
    model: str | None = None
    progress: Progress = field(default_factory=lambda: Progress(disable=True))

    def sample(self, rows: Sequence[T]) -> list[T]:
        return sample(rows, self.limit, self.seed)

    def map(self, work: Callable[[T], R], items: Sequence[T], description: str = "") -> list[R]:
        """Do `jobs` items at a time, and keep their order."""
        task = self.progress.add_task(description, total=len(items))
        pool = ThreadPoolExecutor(self.jobs)
        try:
            results = []
            for result in pool.map(work, items):
                results.append(result)
                self.progress.advance(task)
            return results
        finally:
            # After a failure or an interrupt, the calls still waiting must not be paid for.
            pool.shutdown(cancel_futures=True)
            self.progress.remove_task(task)

    @cached_property
    def settings(self) -> Settings:
        return load_settings(model=self.model)

    def chat(self) -> ChatModel:
        """The run's language model, behind the answer cache."""
        if self._chat is None:
            raise NotRun("needs a language model that can chat")
        return self._chat

    @cached_property
    def _chat(self) -> ChatModel | None:
        model = Toolkit(self.settings).chat if self.model else None
        return model and CachedModel(model, self.answers(model.name))

    @property
    def memo(self) -> Memo:
        return Memo(self.cache_dir / "trained")

    def answers(self, model: str) -> AnswerCache:
        return AnswerCache(self.cache_dir / "answers", model, self.settings.openai_base_url)
