"""The models whose answers train and test the ranker: GPT-3.5 as recorded, and a tuned one."""

from collections.abc import Iterable
from pathlib import Path

from bot.settings import Settings
from bot.toolkit import Toolkit
from eval.datasets.revision import Row
from eval.runs.answers import AnswerCache, CachedGenerator
from models.chat.folder import LOCAL_PREFIX, SHIPPED_ADAPTER
from models.errors import NitmendError
from models.revise.lines import Span
from models.revise.llm.answer import candidates_from_answer
from models.revise.llm.generation import Generation
from models.revise.llm.generator import Generator
from models.revise.request import Request

_PATIENCE_SECONDS = 600
ADAPTER = f"{LOCAL_PREFIX}{SHIPPED_ADAPTER}"


class RecordedGpt:
    """Replays GPT-3.5's replies as if it had just given them."""

    searches = False

    def __init__(self, rows: Iterable[Row]) -> None:
        self._answers = {row.request: row.gpt_answer for row in rows}

    def generate(self, request: Request) -> Generation:
        answer = self._answers[request] or ""
        return Generation(candidates_from_answer(request, Span(1, request.end_line), answer), 0)


def open_tuned(model: str) -> Generator:
    """`model` is `local:` and the folder of a language model's adapter."""
    generator = Toolkit(Settings(model=model, model_timeout=_PATIENCE_SECONDS)).generator
    if generator is None or not generator.searches:
        raise NitmendError(f"{model} is not a model in the `tuned` format.")
    return generator


def tuned_generator(model: str, cache_dir: Path) -> CachedGenerator:
    return CachedGenerator(open_tuned(model), AnswerCache(cache_dir / "answers", model, None))
