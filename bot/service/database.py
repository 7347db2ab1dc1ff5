"""The database under the queue: its address, its format version, and its failures."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from models.errors import NitmendError

FORMAT_VERSION = 1
TIMEOUT = 4
"""Seconds to wait for the database. A forge waits ten for our answer."""

_SET_UP_LOCK = 0x6E69746D
_tables = sa.MetaData()
_format = sa.Table("nitmend_format", _tables, sa.Column("version", sa.Integer, primary_key=True))
replicas = sa.Table(
    "nitmend_replicas",
    _tables,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beats", sa.BigInteger, nullable=False),
)


class DatabaseDown(NitmendError):
    """Nothing is known to be stored."""


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.is_sqlite = self.url.drivername == "sqlite"
        # Without the second, a server that vanishes holds a connection for a quarter of an hour.
        postgres = {"connect_timeout": TIMEOUT, "tcp_user_timeout": 10_000}
        self.connect_arguments = {"timeout": TIMEOUT} if self.is_sqlite else postgres
        self.engine = sa.create_engine(
            self.url,
            connect_args=self.connect_arguments,
            pool_timeout=TIMEOUT,
            pool_pre_ping=not self.is_sqlite,
        )

    def __str__(self) -> str:
        if self.is_sqlite:
            return f"the SQLite file {self.url.database}"
        return f"the PostgreSQL database {self.url.database} on {self.url.host or 'this machine'}"

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self.explaining_failures(), self.engine.begin() as connection:
            yield connection

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error) as error:
            cause = " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split())
            raise DatabaseDown(f"Cannot use {self}: {cause}. Check NITMEND_DATABASE_URL.") from None

    def set_up(self) -> None:
        """Create what is missing. Replicas may all do so at once."""
        self.is_set_up()
        with self.transaction() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")  # Readers then never wait.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SET_UP_LOCK)))
            _tables.create_all(connection)
            if connection.scalar(sa.select(_format)) is None:
                connection.execute(_format.insert().values(version=FORMAT_VERSION))

    def is_set_up(self) -> bool:
        """Changes nothing. Raises if the database is out of reach, or in a newer format."""
        if self.is_sqlite and not Path(str(self.url.database)).exists():
            if Path(str(self.url.database)).parent.is_dir():
                return False
            raise DatabaseDown(f"There is no folder for {self}. Check NITMEND_DATABASE_URL.")
        with self.transaction() as connection:
            if not sa.inspect(connection).has_table(_format.name):
                return False
            version = connection.scalar(sa.select(sa.func.max(_format.c.version))) or 0
        if version > FORMAT_VERSION:
            raise NitmendError(f"A newer Nitmend wrote {self}. Upgrade this one.")
        return version > 0


def check(url: str) -> str:
    """What the database holds, in a few words."""
    database = Database(url)
    try:
        state = f"format {FORMAT_VERSION}" if database.is_set_up() else "not yet used"
    finally:
        database.engine.dispose()
    return f"{database}, {state}"


def _parse(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(database=str(Path(str(url.database)).absolute()))
    raise NitmendError(
        "Bad setting NITMEND_DATABASE_URL. Give sqlite:///FILE or "
        "postgresql://USER:PASSWORD@HOST/NAME."
    )
