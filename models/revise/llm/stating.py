"""Asking a model that gives a verdict and states its confidence."""

import threading
from dataclasses import dataclass, field, replace

import jinja2

from models.chat.protocol import Answer, Declined, Message, ModelError
from models.revise.llm.generation import Generation
from models.revise.llm.generator import Generator, repair_request
from models.revise.llm.prompts import structured
from models.revise.llm.reading.replacements import Misfit, revised_files
from models.revise.llm.reading.verdict import SCHEMA, Verdict, read_verdict
from models.revise.request import Candidate, Request

_MISSES_BEFORE_FALLBACK = 3
_REFUSALS = {
    "no_change": "the language model sees nothing to change",
    "needs_author": "the language model leaves this to the author",
}


class Conduct:
    """How the model has answered since this process began. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.objects = 0
        self.misses = 0

    def note(self, verdict: Verdict | None) -> None:
        with self._lock:
            self.objects += verdict is not None
            self.misses += verdict is None

    @property
    def has_fallen_back(self) -> bool:
        return not self.objects and self.misses >= _MISSES_BEFORE_FALLBACK


@dataclass(frozen=True)
class StatingGenerator(Generator):
    """`prompt` is the fallback, for a model that cannot write the JSON object."""

    persona: jinja2.Template | None = None
    conduct: Conduct = field(default_factory=Conduct)

    def generate(self, request: Request) -> Generation:
        if self.conduct.has_fallen_back:
            return super().generate(request)
        question = structured.ask(request, self.examples_for(request), self.persona)

        def ask(messages: list[Message]) -> tuple[Answer, Verdict | None]:
            answer = self.model.complete(messages, max_tokens=question.max_tokens, schema=SCHEMA)
            return answer, read_verdict(answer.text)

        failed = False
        try:
            answer, verdict = ask(question.messages)
            self.conduct.note(verdict)
        except ModelError as error:
            if error.unavailable or isinstance(error, Declined) or self.conduct.objects:
                raise
            # A weak model rambles until it is cut off, or has no room for this prompt.
            answer, verdict, failed = Answer("", error.tokens), None, True

        def again(fault: str) -> Generation:
            if verdict is None and not (answer.text and self.conduct.objects):
                fallback = Generator.generate(self, request)
                if failed:  # Only now is it known that the prompt was at fault, and not the server.
                    self.conduct.note(None)
                return fallback
            mended, second = ask(
                repair_request(question.messages, answer, fault, structured.REMINDER)
            )
            return self._read(request, second, mended.tokens, repaired=True)

        return replace(self._read(request, verdict, answer.tokens), again=again)

    def _read(
        self, request: Request, verdict: Verdict | None, tokens: int, *, repaired: bool = False
    ) -> Generation:
        if verdict is None:
            return Generation(
                [], tokens, fault="the answer is not the JSON object that was asked for"
            )
        if verdict.verdict != "edit":
            why = ": ".join(filter(None, (_REFUSALS[verdict.verdict], verdict.summary)))
            return Generation([], tokens, refusal=why)
        try:
            candidate = stated_candidate(request, verdict, repaired=repaired)
        except Misfit as misfit:
            return Generation([], tokens, fault=str(misfit))
        return Generation([candidate], tokens, verdict.summary)


def stated_candidate(request: Request, verdict: Verdict, *, repaired: bool = False) -> Candidate:
    """Raises `Misfit`."""
    files = revised_files(request, verdict.edits)
    revised = files.pop(request.path, request.source)
    others = {path: text for path, text in files.items() if text != request.files[path]}
    evidence = {"repaired": float(repaired)}
    if verdict.confidence is not None:
        evidence["claim"] = verdict.confidence
    return Candidate(revised, "model.answer", evidence, others)
