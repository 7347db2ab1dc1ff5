"""Asking a language model for an edit, and asking again when its answer will not do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from models.chat.local import LocalModel
from models.chat.protocol import Answer, ChatModel, Message, ModelError
from models.errors import NitmendError
from models.revise.history import Example
from models.revise.llm.generation import Generation
from models.revise.llm.prompts.protocol import Prompt, Question
from models.revise.request import Candidate, Request

if TYPE_CHECKING:
    from models.revise.llm.examples.pool import ExamplePool

_REMINDER = "Answer with the improved code alone, in one code block."


@dataclass(frozen=True)
class Generator:
    """Asks with a prompt whose answer is code alone, as the paper's are."""

    model: ChatModel
    prompt: Prompt
    pool: "ExamplePool | None" = None
    shots: int = 0
    searches: bool = False
    """Whether a local model gives its several likeliest answers, not one."""

    def with_examples(self, pool: "ExamplePool") -> Self:
        return replace(self, pool=pool)

    def examples_for(self, request: Request) -> list[Example]:
        """The most similar one is last, so that it stands next to the question."""
        try:
            return self.pool.nearest(request, self.shots)[::-1] if self.pool else []
        except NitmendError as error:
            raise ModelError(str(error), unavailable=True) from error

    def generate(self, request: Request) -> Generation:
        """Raises `ModelError`."""
        question = self.prompt.ask(request, self.examples_for(request))
        if self.searches and isinstance(self.model, LocalModel):
            return _search(self.model, question)
        answer = self.model.complete(question.messages, max_tokens=question.max_tokens)

        def repaired(fault: str) -> Generation:
            messages = repair_request(question.messages, answer, fault, _REMINDER)
            mended = self.model.complete(messages, max_tokens=question.max_tokens)
            return Generation(question.read(mended.text), mended.tokens)

        # A model that was tuned on single questions cannot follow a second one.
        again = None if self.searches else repaired
        return Generation(question.read(answer.text), answer.tokens, again=again)


def repair_request(
    messages: Sequence[Message], answer: Answer, fault: str, reminder: str
) -> list[Message]:
    complaint = f"That answer cannot be used: {fault}. Mend it, starting from the original code."
    return [
        *messages,
        Message("assistant", answer.text),
        Message("user", f"{complaint} {reminder}"),
    ]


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
                "log_probability": answer.log_probability,
                "mean_log_probability": answer.log_probability / answer.length,
                "rank": float(rank),
                "share_of_probability": answer.probability / sum(a.probability for a in answers),
                "probability_unchanged": unchanged,
            }
            found.setdefault(candidate.revised, replace(candidate, evidence=evidence))
    return Generation(list(found.values()), tokens)
