"""A PostgreSQL server of our own, on loopback, from the installed binaries."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.bot.service.harness import wait_until

PASSWORD = "database-password-91c4"


def binaries():
    """None where PostgreSQL is not installed. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0
    )
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="nitmend-postgres-"))
        self._names = count()
        # PostgreSQL refuses to run as root.
        self._as = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]

    def __enter__(self):
        if self._as:
            shutil.chown(self._folder, "nobody")
        command = [binaries() / "initdb", "--no-sync", "-A", "trust", "-U", "nitmend", "-E", "UTF8"]
        subprocess.run([*command, self._folder], check=True, capture_output=True, **self._as)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        command = [binaries() / "postgres", "-D", self._folder, "-h", "127.0.0.1", "-k", ""]
        self._process = subprocess.Popen(
            [*command, "-p", str(self._port)], stderr=subprocess.DEVNULL, **self._as
        )
        wait_until(self._is_up)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def new_database(self):
        name = f"queue{next(self._names)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://nitmend:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def _is_up(self):
        try:
            psycopg.connect(self._url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True
