"""Starting and stopping the service."""

import gc
import importlib
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

import uvicorn
from pydantic import SecretStr

from bot.review.report import Report
from bot.review.run import review
from bot.service.attempts import Attempts
from bot.service.database import Database
from bot.service.forges import Forges
from bot.service.intake import Intake
from bot.service.job import Job
from bot.service.logs import start_logging
from bot.service.metrics import Metrics
from bot.service.pacing import Pacing
from bot.service.queue import JobQueue
from bot.service.senders import senders
from bot.service.web import application
from bot.service.workers import Workers
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.revise.request import Request

log = logging.getLogger(__name__)


def serve(settings: Settings, host: str, port: int) -> NoReturn:
    """Every mistake in the settings shows before the first delivery is taken."""
    trusted, forges = senders(settings), Forges(settings)
    database = Database(settings.database_url.get_secret_value())
    listener = _bind(host, port)
    database.set_up()
    start_logging(_secrets(settings, database))
    toolkit, pacing = _loaded_toolkit(settings), Pacing()

    def review_job(job: Job, sleep: Callable[[float], None]) -> Report:
        with pacing.turn():
            return forges.run(job, lambda forge: review(forge, settings, toolkit, sleep=sleep))

    metrics, queue = Metrics(), JobQueue(database)
    attempts = Attempts(review_job, metrics, settings.job_attempts)
    workers = Workers(database, queue, attempts.run, settings.workers)
    intake = Intake(queue, workers.wake)
    app = application(trusted, intake, metrics, forges.refusal, workers.keeper.trouble)
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5)
    )
    # uvicorn raises the signal again as it returns, which must not end the process.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, server.handle_exit)
    workers.start()
    gc.freeze()  # A full collection of the models' objects would stall every delivery.
    listener.listen()
    facts = {"host": host, "port": listener.getsockname()[1], "forges": forges.names}
    log.info("listening", extra=facts | {"database": str(database), "replica": workers.replica})
    server.run([listener])
    log.info("stopping")
    workers.stop()
    log.info("stopped")
    sys.stderr.flush()
    os._exit(0)  # A plain exit would wait for a thread that hangs on the model.


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP
    )
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise NitmendError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    return listener


def _loaded_toolkit(settings: Settings) -> Toolkit:
    """Loaded once, here: the first reply is then quick, and no two threads race to load."""
    toolkit = Toolkit(settings)
    toolkit.classifier()
    toolkit.shipped_classifier.classify(["Thanks."])
    sample = Request("a.py", "n = 1\n", 1, 1, "Rename `n` to `count`.")
    toolkit.reviser.propose(sample, use_model=False)
    if toolkit.chat:
        # Otherwise imported at the first call, which would stall deliveries for half a second.
        importlib.import_module("openai.resources.chat")
    return toolkit


def _secrets(settings: Settings, database: Database) -> Iterator[str]:
    yield from (v.get_secret_value() for _, v in settings if isinstance(v, SecretStr))
    yield database.url.password or ""
