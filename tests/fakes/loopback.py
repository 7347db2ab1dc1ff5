"""A JSON server on a free loopback port, with routes, a request log and scripted faults."""

import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    json: object

    @property
    def is_write(self):
        if self.path.endswith("/graphql"):
            return self.json["query"].lstrip().startswith("mutation")
        return self.method != "GET"


@dataclass
class Response:
    status: int
    body: object = None
    """Bytes go out as they are; anything else as JSON."""
    headers: dict = field(default_factory=dict)


class Refusal(Exception):  # Raised anywhere in a handler.
    def __init__(self, status, message, **more):
        self.response = Response(status, {"message": message, **more})


@dataclass
class _Fault:
    method: str
    pattern: str
    times: float
    response: Response | None
    stored: bool
    action: Callable | None


def route(method, template):
    """`{name}` matches one path segment, and `{name...}` the rest."""

    def mark(handler):
        pattern = re.sub(r"\{\w+\}", "([^/]+)", re.sub(r"\{\w+\.\.\.\}", "(.+)", template))
        handler.route = (method, re.compile(pattern), template.replace("...", ""))
        return handler

    return mark


class Loopback:
    def __init__(self):
        self.requests = []
        self.errors = []
        """The fake's own failures. Leaving the `with` block raises the first."""
        self.lock = threading.RLock()
        self._faults = []
        self._waited = 0
        members = (getattr(type(self), name) for name in dir(type(self)))
        self._handlers = [member for member in members if hasattr(member, "route")]
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self.errors:
            raise self.errors[0]

    def fail(self, method, pattern, status, body=None, *, headers=None, times=1, stored=False):
        """Answer matching requests so. `stored` handles them first; status None hangs up."""
        response = Response(status, body or {"message": "Scripted fault"}, headers or {})
        self._faults.append(_Fault(method, pattern, times, response, stored, None))

    def before(self, method, pattern, action, *, times=1):
        """Call `action` before a matching request is handled."""
        self._faults.append(_Fault(method, pattern, times, None, False, action))

    def wait(self, seconds):
        """Stands in for `time.sleep`: the time passes on the fake's clock alone."""
        self._waited += seconds

    def now(self):
        return time.monotonic() + self._waited

    def sent(self, method, pattern=""):
        return [r for r in self.requests if r.method == method and re.search(pattern, r.path)]

    @property
    def writes(self):
        return [r for r in self.requests if r.is_write]

    def serve(self, request):
        with self.lock:
            self.requests.append(request)
            fault = next((f for f in self._faults if _applies(f, request)), None)
            if fault:
                fault.times -= 1
        if fault and fault.action:
            fault.action()
        scripted = fault.response if fault else None
        if scripted and not fault.stored:
            return scripted
        with self.lock:
            try:
                response = self.dispatch(request)
            except Refusal as refusal:
                response = refusal.response
            except Exception as error:  # noqa: BLE001
                self.errors.append(error)
                response = Response(500, {"message": repr(error)})
            return scripted or _encoded(response)

    def dispatch(self, request):
        for handler in self._handlers:
            method, pattern, template = handler.route
            if method == request.method and (match := pattern.fullmatch(request.path)):
                result = handler(self, request, *map(unquote, match.groups()))
                response = result if isinstance(result, Response) else Response(200, result)
                return self.checked(template, request, response)
        raise Refusal(404, "Not Found")

    def checked(self, template, request, response):
        return response


def _applies(fault, request):
    return fault.times and fault.method == request.method and re.search(fault.pattern, request.path)


def _encoded(response):
    if isinstance(response.body, bytes):
        return response
    body = b"" if response.body is None else json.dumps(response.body).encode()
    return Response(response.status, body, response.headers)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that is killed or times out is part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_any(self):
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length") or 0)
        raw = self.rfile.read(length)
        # A client that was killed while it sent. A real server drops such a request too.
        if len(raw) < length:
            self.close_connection = True
            return
        body = json.loads(raw) if raw else None
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        response = _encoded(self.server.fake.serve(request))
        if response.status is None:
            self.close_connection = True
            return
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(response.body)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(response.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_any

    def log_message(self, *_):
        pass
