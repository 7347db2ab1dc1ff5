"""An OpenAI-compatible endpoint on loopback.

with FakeOpenAI() as model:
    model.script("first answer", Failure(500), Hang())  # used in order, then `default`
    model.default = lambda body: "an answer made from the request"
    run(env=model.environment)
    assert "rename" in model.prompts[0]
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "sk-fake-0123456789abcdef"
MODEL = "unheard-of-model"
_LIMITS = {"max_tokens", "max_completion_tokens"}


@dataclass
class Reply:
    text: str | list | None
    """A list is content in parts, as Mistral sends it."""
    finish_reason: str = "stop"
    prompt_tokens: int = 100
    completion_tokens: int = 20
    reasoning_tokens: int = 0
    refusal: str | None = None


@dataclass
class Failure:
    status: int
    message: str = "The request failed."
    type: str = "server_error"
    code: str | None = None
    param: str | None = None
    headers: dict = field(default_factory=dict)
    in_array: bool = False
    """Gemini wraps its error in a JSON array."""


@dataclass
class Raw:
    """A 200 with any body, as from a proxy or a web site."""

    body: str
    content_type: str = "application/json"


@dataclass
class Hang:
    """No answer until `release()` or the end of the test. `drip` keeps bytes coming meanwhile."""

    drip: bool = False
    then: str = ""


class Drop:
    """The connection closes with no response."""


OUT_OF_CREDIT = Failure(429, "No credit.", "insufficient_quota", "credit_balance_exhausted")
BAD_KEY_AS_400 = Failure(400, "API key not valid. Please pass a valid API key.", in_array=True)
NO_BALANCE_AS_400 = Failure(400, "Your credit balance is too low.", "invalid_request_error")


def edit(old, new, *, line=1, path=None, confidence=0.85, summary="does what the comment asks"):
    """The JSON answer for one replacement. With no path, it is in the commented file."""
    return edits(
        {"path": path, "line": line, "old": old, "new": new}, confidence=confidence, summary=summary
    )


def edits(*replacements, confidence=0.85, summary="does what the comment asks"):
    fields = {"verdict": "edit", "summary": summary, "confidence": confidence}
    return json.dumps(fields | {"edits": replacements})


def refusal(verdict="no_change", summary="nothing is asked"):
    return json.dumps({"verdict": verdict, "summary": summary, "confidence": 0, "edits": []})


def fenced(code):
    return "```\n" + code.removesuffix("\n") + "\n```"


class FakeOpenAI:
    """A step is a string, one of the classes above, or a function from the body to either.

    It `refuses` some parameters by name, and `ignores` others in silence. It `thinks` for some
    tokens, unseen, before each answer, and cuts off what then passes the request's limit.
    """

    def __init__(self, default="", *, api_key=API_KEY, refuses=(), ignores=(), thinks=0):
        self.default = default
        self.api_key = api_key
        self.refuses = set(refuses)
        self.ignores = set(ignores)
        self.thinks = thinks
        self.requests = []
        self.asked = threading.Event()
        self._steps = deque()
        self._released = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        return {"NITMEND_MODEL": MODEL, "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": API_KEY}

    @property
    def prompts(self):
        """Each request's messages, as one text."""
        return ["\n".join(m["content"] for m in body["messages"]) for body in self.requests]

    def script(self, *steps):
        self._steps.extend(steps)

    def release(self):
        self._released.set()

    def _step_for(self, body, authorization):
        self.requests.append(body)
        self.asked.set()
        if self.api_key and authorization != f"Bearer {self.api_key}":
            # The real service also echoes the key that it was given.
            message = f"Incorrect API key provided: {authorization}"
            return Failure(401, message, "invalid_request_error", "invalid_api_key")
        for name in sorted(self.refuses & body.keys()):
            message = f"Unsupported parameter: '{name}' is not supported with this model."
            return Failure(400, message, "invalid_request_error", "unsupported_parameter", name)
        if problem := _problem_with(body):
            return Failure(400, problem, "invalid_request_error")
        try:
            step = self._steps.popleft()
        except IndexError:
            step = self.default
        step = step(body) if callable(step) else step
        return self._within_limit(step, body) if isinstance(step, str) else step

    def limit_of(self, body):
        return next((body[name] for name in _LIMITS & body.keys() - self.ignores), None)

    def _within_limit(self, text, body):
        limit = self.limit_of(body)
        if limit is None or self.thinks + len(text) // 4 <= limit:
            return Reply(text)
        return Reply(text[: 4 * max(0, limit - self.thinks)] or None, "length")


def _problem_with(body):
    if body.keys() >= _LIMITS:
        return "Setting 'max_tokens' and 'max_completion_tokens' together is not supported."
    form = body.get("response_format", {})
    if form.get("type") == "json_object" and "json" not in str(body["messages"]).lower():
        return "'messages' must contain the word 'json' to use 'response_format'."
    if form.get("type") == "json_schema" and not _is_strict(form["json_schema"]["schema"]):
        return "Invalid schema: every property must be required, and no others allowed."
    return None


def _is_strict(schema):
    properties = schema.get("properties", {})
    closed = schema.get("additionalProperties") is False
    if schema["type"] == "object" and not (closed and set(schema["required"]) == set(properties)):
        return False
    return all(map(_is_strict, [*properties.values(), *filter(None, [schema.get("items")])]))


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(raw := self.rfile.read(length)) < length:
            return  # The client was killed.
        body = json.loads(raw)
        step = Failure(404, "Unknown path.", "invalid_request_error")
        if self.path == "/v1/chat/completions":
            step = self.server.fake._step_for(body, self.headers["Authorization"])
        with suppress(ConnectionError):
            self._perform(step, body)

    def _perform(self, step, body):
        match step:
            case str():
                self._perform(Reply(step), body)
            case Reply():
                self._send(200, json.dumps(_completion(step, body["model"])))
            case Failure():
                error = {name: getattr(step, name) for name in ("message", "type", "code", "param")}
                answer = [{"error": error}] if step.in_array else {"error": error}
                self._send(step.status, json.dumps(answer), step.headers)
            case Raw():
                self._send(200, step.body, {"Content-Type": step.content_type})
            case Hang(drip=True):
                self._send(200, "")
                while not self.server.fake._released.wait(0.05):
                    self.wfile.write(b" ")
                self.wfile.write(json.dumps(_completion(Reply(step.then), body["model"])).encode())
            case Hang():
                self.server.fake._released.wait()
                self._perform(step.then, body)

    def _send(self, status, text, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


def _completion(reply, model):
    message = {"role": "assistant", "content": reply.text, "refusal": reply.refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": reply.completion_tokens,
            "total_tokens": reply.prompt_tokens + reply.completion_tokens,
            "completion_tokens_details": {"reasoning_tokens": reply.reasoning_tokens},
        },
    }
