"""Candidates from a language model."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from models.chat.backends import open_chat_model
from models.chat.folder import is_local, locate, read_tuning
from models.chat.local import LocalModel
from models.chat.protocol import ChatModel, ModelError
from models.errors import NitmendError
from models.revise.history import read_history
from models.revise.llm.prompts.catalog import built_in, open_prompt
from models.revise.llm.prompts.protocol import TUNED, Prompt, Question
from models.revise.request import Candidate, Request

if TYPE_CHECKING:
    from models.revise.llm.examples.pool import ExamplePool


@dataclass(frozen=True)
class Generation:
    candidates: list[Candidate]
    tokens: int


@dataclass(frozen=True)
class Generator:
    model: ChatModel
    prompt: Prompt
    pool: "ExamplePool | None" = None
    shots: int = 0
    searches: bool = False
    """Whether a local model gives its several likeliest answers, not one."""

    def with_examples(self, pool: "ExamplePool") -> "Generator":
        return replace(self, pool=pool)

    def generate(self, request: Request) -> Generation:
        """Raises `ModelError`."""
        try:
            examples = self.pool.nearest(request, self.shots) if self.pool else []
        except NitmendError as error:
            raise ModelError(str(error), unavailable=True) from error
        # The most similar example goes last, next to the question.
        question = self.prompt.ask(request, examples[::-1])
        if self.searches and isinstance(self.model, LocalModel):
            return _search(self.model, question)
        answer = self.model.complete(question.messages, max_tokens=question.max_tokens)
        return Generation(question.read(answer.text), answer.tokens)


def _search(model: LocalModel, question: Question) -> Generation:
    answers, tokens = model.likeliest(
        question.messages, max_tokens=question.max_tokens, guess=question.guess
    )
    readings = [(answer, question.read(answer.text)) for answer in answers]
    unchanged = sum(answer.probability for answer, candidates in readings if not candidates)
    found: dict[str, Candidate] = {}
    for rank, (answer, candidates) in enumerate(r for r in readings if r[1]):
        for candidate in candidates:
            evidence = {
                **candidate.evidence,
                "log_probability": answer.log_probability,
                "mean_log_probability": answer.log_probability / answer.length,
                "rank": float(rank),
                "share_of_probability": answer.probability / sum(a.probability for a in answers),
                "probability_unchanged": unchanged,
            }
            found.setdefault(candidate.revised, replace(candidate, evidence=evidence))
    return Generation(list(found.values()), tokens)


def open_generator(
    model: str,
    *,
    base_url: str | None,
    api_key: str | None,
    timeout: float,
    examples: Path | None,
    shots: int,
    persona: bool,
    prompt: str,
) -> Generator:
    """A local model that Nitmend tuned is always asked as it was trained, with no examples."""
    if is_local(model) and (tuning := read_tuning(locate(model))):
        prompt = built_in(tuning.prompt) or str(Path(locate(model)) / tuning.prompt)
        persona, shots = tuning.persona, 0
    compact = built_in(prompt) == TUNED
    generator = Generator(
        open_chat_model(model, base_url=base_url, api_key=api_key, timeout=timeout),
        open_prompt(prompt, persona=persona),
        searches=compact,
    )
    if compact or not shots:
        return generator
    from models.revise.llm.examples.pool import ExamplePool, starter_pool

    if examples and not examples.is_file():
        raise NitmendError(f"There is no examples file {examples}. `nitmend learn` writes one.")
    pool = ExamplePool.of(partial(read_history, examples)) if examples else starter_pool()
    return replace(generator, pool=pool, shots=shots)
