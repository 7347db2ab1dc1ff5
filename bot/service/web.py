"""The HTTP side: authenticate a delivery, store its job, and only then answer."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Sequence

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import ClientDisconnect

from bot.service.database import DatabaseDown
from bot.service.intake import Intake, in_time
from bot.service.job import Job
from bot.service.metrics import Metrics
from bot.service.senders import Sender

MAX_BODY = 25 * 2**20
"""Neither forge sends more."""
_MAX_BUFFERED = 4 * MAX_BODY
"""For all bodies together: one must be read before its signature can be checked."""
_SMALL_BODY = 2**18
_READ_TIMEOUT = 10

log = logging.getLogger(__name__)


class _Answer(Exception):
    def __init__(self, status: int, result: str, detail: str) -> None:
        self.status, self.result, self.detail = status, result, detail


class Deliveries:
    def __init__(
        self, intake: Intake, metrics: Metrics, refusal: Callable[[Job], str | None]
    ) -> None:
        self._intake, self._metrics, self._refusal = intake, metrics, refusal
        self._buffered = 0

    def endpoint(self, sender: Sender) -> Callable[[Request], Awaitable[Response]]:
        async def receive(request: Request) -> Response:
            with self._metrics.delivery_seconds.time():
                try:
                    answer = await self._handle(sender, request)
                except _Answer as refused:
                    answer = refused
            self._metrics.deliveries.labels(sender.name, answer.result).inc()
            level = logging.INFO if answer.status == 200 else logging.WARNING
            fields = {"forge": sender.name, "detail": answer.detail}
            log.log(level, f"delivery {answer.result}", extra=fields)
            return JSONResponse({"status": answer.result, "detail": answer.detail}, answer.status)

        return receive

    async def _handle(self, sender: Sender, request: Request) -> _Answer:
        headers = request.headers
        body = await self._read(request) if sender.may_be_genuine(headers) else None
        if body is None or not sender.is_genuine(headers, body):
            return _Answer(401, "unauthorized", "the secret or the signature is wrong or missing")
        try:
            payload = json.loads(body)
            job = sender.job(headers, {**payload})
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            return _Answer(400, "malformed", "the body is not the JSON of this event")
        if job is None:
            return _Answer(200, "ignored", "the event calls for no review")
        if refusal := self._refusal(job):
            return _Answer(200, "ignored", f"{job.name}: {refusal}")
        try:
            await self._intake.store(job)
        except DatabaseDown:
            return _Answer(503, "unavailable", f"{job.name}: the database is down")
        return _Answer(200, "queued", job.name)

    async def _read(self, request: Request) -> bytes:
        too_large = _Answer(413, "too_large", f"the body is over {MAX_BODY >> 20} MiB")
        if int(request.headers.get("content-length", 0)) > MAX_BODY:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(_READ_TIMEOUT):
                async for chunk in request.stream():
                    body += chunk
                    self._buffered += len(chunk)
                    if len(body) > MAX_BODY:
                        raise too_large
                    if len(body) > _SMALL_BODY and self._buffered > _MAX_BUFFERED:
                        raise _Answer(503, "unavailable", "too many large bodies at once")
        except (TimeoutError, ClientDisconnect):
            raise _Answer(408, "incomplete", "the body did not arrive") from None
        finally:
            self._buffered -= len(body)
        return bytes(body)


def application(
    senders: Sequence[Sender],
    intake: Intake,
    metrics: Metrics,
    refusal: Callable[[Job], str | None],
    trouble: Callable[[], str | None],
) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    deliveries = Deliveries(intake, metrics, refusal)
    for sender in senders:
        # A forge does not follow the redirect that a stray slash would get.
        for path in (f"/webhooks/{sender.name}", f"/webhooks/{sender.name}/"):
            app.add_route(path, deliveries.endpoint(sender), methods=["POST"])

    @app.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> Response:
        try:
            detail = await in_time(trouble)
        except DatabaseDown:
            detail = "the database does not answer"
        if detail:
            return JSONResponse({"status": "unavailable", "detail": detail}, 503)
        return JSONResponse({"status": "ok"})

    @app.get("/metrics")
    async def measurements() -> Response:
        try:
            depth = await intake.counts()
        except DatabaseDown:
            depth = {}
        return Response(metrics.render(depth), media_type=CONTENT_TYPE_LATEST)

    return app
