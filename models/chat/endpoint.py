"""A model behind an OpenAI-compatible endpoint."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import tenacity
from pydantic import BaseModel, Field, ValidationError

from models.chat.protocol import Answer, Message, ModelError

if TYPE_CHECKING:
    import openai

ATTEMPTS = 3
REASONING_ALLOWANCE = 8000
_BACKOFF = tenacity.wait_exponential(multiplier=0.5) + tenacity.wait_random(0, 0.25)


class _Message(BaseModel):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class _Completion(BaseModel):
    """The part of a response that we use. The client itself validates nothing."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def reasoned(self) -> bool:
        details = self.usage and self.usage.completion_tokens_details
        message = self.choices[0].message
        shown = message.reasoning or message.reasoning_content
        inline = (message.content or "").lstrip().startswith("<think>")
        return bool((details and details.reasoning_tokens) or shown or inline)


class Endpoint:
    def __init__(
        self,
        name: str,
        *,
        base_url: str | None,
        api_key: str | None,
        timeout: float,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.name = name
        self._base_url = base_url or None
        self._api_key = (api_key or "").strip()
        self._timeout = timeout
        self._sleep = sleep
        self._client: openai.OpenAI | None = None
        # No table of models stays true, so each one's quirks are learned from its answers.
        self._refused: set[str] = set()
        self._allowance = 0

    def complete(self, messages: Sequence[Message], *, max_tokens: int) -> Answer:
        self._connect()
        deadline = time.monotonic() + self._timeout
        outcome: Future[Answer] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._answer(messages, max_tokens, deadline))
            except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
                outcome.set_exception(error)

        # The client's timeout is per read, so a server that drips bytes would never trip it.
        threading.Thread(target=work, daemon=True).start()
        try:
            return outcome.result(self._timeout)
        except TimeoutError:
            from models.chat.failures import too_slow

            raise too_slow(self._timeout) from None

    def _connect(self) -> "openai.OpenAI":
        if self._client is not None:
            return self._client
        if not self._api_key and not self._base_url:
            raise ModelError(
                "A model is named but no endpoint is. Set OPENAI_API_KEY or OPENAI_BASE_URL, "
                "or set NITMEND_MODEL=local.",
                unavailable=True,
            )
        if not (self._api_key.isascii() and self._api_key.isprintable()):
            raise ModelError(
                "OPENAI_API_KEY holds a character that no key has. Copy it again.", unavailable=True
            )
        import httpx2
        import openai

        try:
            # Self-hosted servers want no key, but the client insists on one.
            self._client = openai.OpenAI(
                base_url=self._base_url, api_key=self._api_key or "none", max_retries=0
            )
        except httpx2.InvalidURL:
            raise ModelError(
                "OPENAI_BASE_URL is not a URL. Write it like http://localhost:8000/v1.",
                unavailable=True,
            ) from None
        return self._client

    def _answer(self, messages: Sequence[Message], max_tokens: int, deadline: float) -> Answer:
        tokens = 0
        while True:
            allowance = self._allowance
            try:
                completion = self._request(messages, max_tokens + allowance, deadline)
            except ModelError as error:
                error.tokens += tokens
                raise
            choice = completion.choices[0]
            text = choice.message.content or ""
            tokens += _tokens_of(completion, messages, text)
            if choice.finish_reason != "length" or allowance or not completion.reasoned:
                break
            self._allowance = REASONING_ALLOWANCE
        if choice.finish_reason == "length":
            problem = "The model's answer was cut off at its token limit, so it was not used."
        elif choice.finish_reason == "content_filter":
            problem = "The endpoint's content filter withheld the answer."
        elif not text.strip():
            problem = "The model's answer was empty."
        else:
            return Answer(text, tokens)
        raise ModelError(problem, unavailable=False, tokens=tokens)

    def _request(self, messages: Sequence[Message], limit: int, deadline: float) -> _Completion:
        import openai

        from models.chat import failures

        def pause(state: tenacity.RetryCallState) -> float:
            assert state.outcome
            return failures.retry_after(state.outcome.exception()) or _BACKOFF(state)

        def out_of_time(state: tenacity.RetryCallState) -> bool:
            return time.monotonic() + state.upcoming_sleep >= deadline

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(failures.is_transient),
            wait=pause,
            stop=lambda state: state.attempt_number >= ATTEMPTS or out_of_time(state),
            sleep=self._sleep,
            reraise=True,
        )
        while True:
            options = self._options(limit)
            try:
                body = retrying(self._post, messages, options, deadline)
            except openai.APIError as error:
                if refused := failures.refused_options(error, options):
                    self._refused |= refused
                    continue
                # Not chained: a server's own message may echo the key or the prompt.
                raise failures.explain(error, self._timeout) from None
            with suppress(ValidationError):
                return _Completion.model_validate_json(body)
            raise failures.not_a_completion()

    def _options(self, limit: int) -> dict[str, Any]:
        older = "max_completion_tokens" in self._refused
        wanted = {"temperature": 0, "max_tokens" if older else "max_completion_tokens": limit}
        return {name: value for name, value in wanted.items() if name not in self._refused}

    def _post(self, messages: Sequence[Message], options: dict[str, Any], deadline: float) -> bytes:
        # A lone surrogate, which JSON input can carry, cannot be sent.
        payload: Any = [
            {"role": message.role, "content": message.content.encode(errors="replace").decode()}
            for message in messages
        ]
        response = self._connect().chat.completions.with_raw_response.create(
            model=self.name,
            messages=payload,
            timeout=max(deadline - time.monotonic(), 0.001),
            **options,
        )
        return bytes(response.content)


def _tokens_of(completion: _Completion, messages: Sequence[Message], text: str) -> int:
    if completion.usage and completion.usage.total_tokens:
        return completion.usage.total_tokens
    # A budget must hold even where the server counts nothing.
    return (sum(len(message.content) for message in messages) + len(text)) // 3
