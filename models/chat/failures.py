"""What an endpoint's errors mean. A server's own words are never shown: they may echo a secret."""

import re

import openai

from models.chat.protocol import Declined, ModelError

_BILLING = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
}
# Several providers send these as a plain 400, so only their words tell them apart.
_NO_CREDIT = re.compile(
    r"credit balance|(insufficient|not enough|out of|no more)[ _](credit|balance|funds|quota)"
    r"|balance is (too low|insufficient)|arrearage|payment required|billing|spending limit"
    r"|usage limits?\b|budget has been exceeded"
)
_BAD_KEY = re.compile(
    r"(valid|incorrect|missing|expired|wrong|bad)[ _-](x-)?(api[ _-]?(key|token)|credential)"
    r"|api[ _-]?key[ _](is |has |was )?(not |invalid|expired|missing|revoked)|authenticat"
)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|too long|reduce the length|input token count|too many tokens"
)
_FILTERED = re.compile(
    r"content[ _](filter|policy|management)|invalid_prompt|inappropriate|flagged"
)
_REMEDIES = {
    403: "The key may not use this model (403). Check its permissions, and NITMEND_MODEL.",
    404: "The endpoint has no such model or path (404). Check NITMEND_MODEL, which may have been "
    "retired, and that OPENAI_BASE_URL ends in /v1.",
    429: "The model's endpoint is limiting our requests (429). Try later, or raise its limit.",
}


def _says(error: openai.APIStatusError, signs: re.Pattern[str]) -> bool:
    return signs.search(error.response.text.lower()) is not None


def _out_of_credit(error: openai.APIStatusError) -> bool:
    coded = error.status_code == 402 or bool({str(error.type), str(error.code)} & _BILLING)
    # A plain rate limit may point to the billing page too, so a 429 needs more than that word.
    throttled = error.status_code == 429 and "balance" not in error.response.text.lower()
    return coded or (error.status_code < 500 and not throttled and _says(error, _NO_CREDIT))


def _bad_key(error: openai.APIStatusError) -> bool:
    return error.status_code == 401 or (error.status_code in (400, 403) and _says(error, _BAD_KEY))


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


def complaint(error: openai.APIError) -> str | None:
    """The server's words, if the form of the request may be what it objects to."""
    if not isinstance(error, openai.APIStatusError):
        return None
    words = error.response.text.lower()
    if _out_of_credit(error) or _bad_key(error) or _says(error, _FILTERED):
        return None
    if _says(error, _TOO_LONG):
        return words if "max_" in words else None
    # llama-cpp-python answers an unknown `response_format` with 500, and routers with 404.
    named = re.search(r"response_format|json_schema|structured|grammar", words)
    return words if error.status_code in (400, 415, 422, 501) or named else None


def is_about_size(error: openai.APIError) -> bool:
    """Such a refusal says nothing about the next request."""
    return isinstance(error, openai.APIStatusError) and (
        _says(error, _TOO_LONG) or "too large" in error.response.text
    )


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
    elif _bad_key(error):
        message = f"The model's endpoint refused the key ({status}). Check OPENAI_API_KEY."
    elif status in _REMEDIES:
        message = _REMEDIES[status]
    elif is_transient(error):
        message = f"The model's endpoint is failing ({status}). Try later, or read its log."
    elif status == 413 or _says(error, _TOO_LONG):
        return ModelError(
            "The prompt is too long for this model. Lower shots, or use a larger context.",
            unavailable=False,
        )
    elif _says(error, _FILTERED):
        return Declined("The endpoint's content filter refused the prompt.")
    else:
        # Nothing blames this one prompt, so the comment is tried again once the cause is mended.
        message = (
            f"The model's endpoint refused the request ({status}). Check the key, the account's "
            "balance and the model's name, and read the endpoint's log."
        )
    return ModelError(message, unavailable=True)
