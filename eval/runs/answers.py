"""A cache of what language models said, so that no answer is paid for twice."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from eval.runs.files import digest, folder_digest, write_whole
from models.chat.folder import is_local, locate
from models.chat.protocol import Answer, ChatModel, Message, ModelError, Schema
from models.revise.llm.generation import Generation
from models.revise.llm.generator import Generator
from models.revise.request import Candidate, Request


def model_identity(model: str, base_url: str | None) -> str:
    """A name alone is not enough: servers reuse names, and folders get trained again."""
    if not is_local(model):
        return digest([model, base_url])
    folder = Path(locate(model))
    return folder_digest(folder) if folder.is_dir() else digest(model)


class AnswerCache:
    def __init__(self, folder: Path, model: str, base_url: str | None) -> None:
        self._folder = folder / model_identity(model, base_url)[:16]

    def get(self, question: object, ask: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """An unusable answer is remembered too. An outage is not."""
        path = self._folder / f"{digest(question)}.json"
        if not path.is_file():
            try:
                entry = {"answer": ask()}
            except ModelError as error:
                if error.unavailable:
                    raise
                entry = {"failure": {"message": str(error), "tokens": error.tokens}}
            write_whole(path, json.dumps(entry))
        entry = json.loads(path.read_bytes())
        if "failure" in entry:
            raise ModelError(**entry["failure"], unavailable=False)
        return dict(entry["answer"])


@dataclass(frozen=True)
class CachedModel:
    model: ChatModel
    cache: AnswerCache

    @property
    def name(self) -> str:
        return self.model.name

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, schema: Schema | None = None
    ) -> Answer:
        def ask() -> dict[str, Any]:
            return asdict(self.model.complete(messages, max_tokens=max_tokens, schema=schema))

        return Answer(**self.cache.get([[asdict(m) for m in messages], max_tokens], ask))


@dataclass(frozen=True)
class CachedGenerator:
    """For a local model that searches, and so gives several answers to one question."""

    generator: Generator
    cache: AnswerCache
    searches = True

    def generate(self, request: Request) -> Generation:
        found = self.cache.get(asdict(request), lambda: asdict(self.generator.generate(request)))
        return Generation([Candidate(**each) for each in found["candidates"]], found["tokens"])
