"""A model behind an OpenAI-compatible endpoint."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import tenacity
from pydantic import ValidationError

from models.chat.completion import Completion
from models.chat.dialect import Dialect
from models.chat.protocol import Answer, Declined, Message, ModelError, Schema
from models.chat.reasoning import without_reasoning

if TYPE_CHECKING:
    import openai

ATTEMPTS = 3
REASONING_ALLOWANCE = 8000
_LONG_ANSWER_FACTOR = 4
_BACKOFF = tenacity.wait_exponential(multiplier=0.5) + tenacity.wait_random(0, 0.25)


class Endpoint:
    """Safe to share between threads."""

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
        self._lock = threading.Lock()
        # No table of models stays true, so each one's quirks are learned from its answers.
        self._dialect = Dialect.first_try(self._base_url)
        self._allowance = 0

    def complete(
        self, messages: Sequence[Message], *, max_tokens: int, schema: Schema | None = None
    ) -> Answer:
        self._connect()
        deadline = time.monotonic() + self._timeout
        outcome: Future[Answer] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._answer(messages, max_tokens, schema, deadline))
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
        with self._lock:
            self._client = self._client or self._new_client()
            return self._client

    def _new_client(self) -> "openai.OpenAI":
        if not self._api_key and not self._base_url:
            raise ModelError(
                "A model is named but no endpoint is. Set OPENAI_API_KEY or OPENAI_BASE_URL.",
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
            return openai.OpenAI(
                base_url=self._base_url, api_key=self._api_key or "none", max_retries=0
            )
        except httpx2.InvalidURL:
            raise ModelError(
                "OPENAI_BASE_URL is not a URL. Write it like http://localhost:8000/v1.",
                unavailable=True,
            ) from None

    def _answer(
        self, messages: Sequence[Message], max_tokens: int, schema: Schema | None, deadline: float
    ) -> Answer:
        allowance = self._allowance
        completion = self._request(messages, max_tokens + allowance, schema, deadline)
        tokens = completion.tokens(messages)
        if completion.finish_reason == "length" and not allowance:
            # Some models think without saying so. Their sign is a limit spent on little text.
            thought = completion.reasoned or len(completion.text) < max_tokens
            room = max_tokens + REASONING_ALLOWANCE if thought else max_tokens * _LONG_ANSWER_FACTOR
            try:
                completion = self._request(messages, room, schema, deadline)
            except ModelError as error:
                error.tokens += tokens
                raise
            tokens += completion.tokens(messages)
            if thought and completion.finish_reason != "length":
                self._allowance = REASONING_ALLOWANCE
        return _whole_answer(completion, messages, tokens)

    def _request(
        self, messages: Sequence[Message], limit: int, schema: Schema | None, deadline: float
    ) -> Completion:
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
        dialect, lasting = self._dialect, True
        while True:
            fields = dialect.fields(messages, limit, schema)
            try:
                body = retrying(self._post, fields, deadline)
                break
            except openai.APIError as error:
                complaint = failures.complaint(error)
                plainer = None if complaint is None else dialect.after(complaint, fields)
                if plainer is None:
                    # Not chained: a server's own message may echo the key or the prompt.
                    raise failures.explain(error, self._timeout) from None
                dialect, lasting = plainer, lasting and not failures.is_about_size(error)
        if lasting:
            with self._lock:
                self._dialect = self._dialect.merged(dialect)
        with suppress(ValidationError):
            return Completion.model_validate_json(body)
        raise failures.not_a_completion()

    def _post(self, fields: dict[str, Any], deadline: float) -> bytes:
        response = self._connect().chat.completions.with_raw_response.create(
            model=self.name, timeout=max(deadline - time.monotonic(), 0.001), **fields
        )
        return bytes(response.content)


def _whole_answer(completion: Completion, messages: Sequence[Message], tokens: int) -> Answer:
    if completion.finish_reason == "content_filter":
        raise Declined("The endpoint's content filter withheld the answer.", tokens=tokens)
    if completion.refused:
        raise Declined("The model refused to answer.", tokens=tokens)
    if completion.finish_reason == "length":
        problem = "The model's answer was cut off at its token limit, so it was not used."
    elif (text := without_reasoning(completion.text, messages)).strip():
        return Answer(text, tokens)
    else:
        problem = "The model's answer was empty."
    raise ModelError(problem, unavailable=False, tokens=tokens)
