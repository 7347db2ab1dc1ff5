"""What an endpoint's errors mean. A server's own words are never shown: they may echo a secret."""

from collections.abc import Iterable

import openai

from models.chat.protocol import ModelError

_BILLING = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
}
_TOO_LONG = ("context_length", "context length", "context size", "context window", "too long")
_REMEDIES = {
    401: "The model's endpoint refused the key (401). Check OPENAI_API_KEY.",
    403: "The key may not use this model (403). Check its permissions, and NITMEND_MODEL.",
    404: "The endpoint has no such model or path (404). Check NITMEND_MODEL, which may have been "
    "retired, and that OPENAI_BASE_URL ends in /v1.",
    429: "The model's endpoint is limiting our requests (429). Try later, or raise its limit.",
}


def _out_of_credit(error: openai.APIStatusError) -> bool:
    return error.status_code == 402 or bool({str(error.type), str(error.code)} & _BILLING)


def is_transient(error: BaseException) -> bool:
    if isinstance(error, openai.APIStatusError):
        busy = error.status_code in (408, 409, 429) or error.status_code >= 500
        return busy and not _out_of_credit(error)
    return isinstance(error, openai.APIConnectionError)


def retry_after(error: BaseException | None) -> float | None:
    if not isinstance(error, openai.APIStatusError):
        return None
    seconds = error.response.headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdecimal() else None


def refused_options(error: openai.APIError, sent: Iterable[str]) -> set[str]:
    """The optional parameters that a refusal names."""
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (400, 422):
        return set()
    return {name for name in sent if name in error.response.text}


def too_slow(timeout: float) -> ModelError:
    return ModelError(
        f"The model gave no answer in {timeout:g} s. Raise model_timeout, or use a quicker model.",
        unavailable=True,
    )


def not_a_completion() -> ModelError:
    return ModelError(
        "The endpoint's answer is not a chat completion. Check that OPENAI_BASE_URL is an "
        "OpenAI-compatible API, which usually ends in /v1.",
        unavailable=True,
    )


def explain(error: openai.APIError, timeout: float) -> ModelError:
    if isinstance(error, openai.APITimeoutError):
        return too_slow(timeout)
    if not isinstance(error, openai.APIStatusError):
        return ModelError(
            "The model's endpoint cannot be reached. Check OPENAI_BASE_URL, and that it is up.",
            unavailable=True,
        )
    status = error.status_code
    if _out_of_credit(error):
        message = "The model's account is out of credit or over its spending limit. Top it up."
    elif status in _REMEDIES:
        message = _REMEDIES[status]
    elif is_transient(error):
        message = f"The model's endpoint is failing ({status}). Try later, or read its log."
    elif status == 413 or any(sign in error.response.text.lower() for sign in _TOO_LONG):
        return ModelError(
            "The prompt is too long for this model. Lower shots, or use a larger context.",
            unavailable=False,
        )
    else:
        return ModelError(
            f"The model's endpoint refused the request ({status}). Check NITMEND_MODEL, and read "
            "the endpoint's log.",
            unavailable=False,
        )
    return ModelError(message, unavailable=True)
