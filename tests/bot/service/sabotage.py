"""What can go wrong with the service's database, done to a real one."""

from contextlib import contextmanager

import sqlalchemy as sa

from bot.service.database import Database

_REFUSE = "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
_REFUSE += "$$ BEGIN RAISE disk_full; END $$"


class Sabotage:
    def __init__(self, url):
        database = Database(url)
        self._is_sqlite = database.is_sqlite
        patient = {"timeout": 60} if self._is_sqlite else {}
        self._engine = sa.create_engine(database.url, connect_args=patient, poolclass=sa.NullPool)

    @contextmanager
    def locked(self):
        """As by a backup or a forgotten shell: reads go on, and writes wait."""
        with self._engine.connect() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN EXCLUSIVE")
            else:
                self._lock_tables(connection)
            yield

    @contextmanager
    def refusing_writes(self, *, spare=()):
        """As with a full disk: every write fails at once, except to the tables to `spare`."""
        tables = [table for table in self._tables() if table not in spare]
        triggers = [
            (f"refuse_{number}_{change}", change, table)
            for number, table in enumerate(tables)
            for change in ("INSERT", "UPDATE", "DELETE")
        ]
        if self._is_sqlite:
            action = "BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END"
        else:
            action = "EXECUTE FUNCTION refuse()"
            self._run([_REFUSE])
        self._run(f"CREATE TRIGGER {n} BEFORE {c} ON {table} {action}" for n, c, table in triggers)
        try:
            yield
        finally:
            on = "" if self._is_sqlite else "ON {}"
            self._run(f"DROP TRIGGER {name} {on.format(table)}" for name, _, table in triggers)

    def _lock_tables(self, connection):
        while True:
            try:
                connection.exec_driver_sql(f"LOCK {', '.join(self._tables())} IN EXCLUSIVE MODE")
                return
            except sa.exc.OperationalError:  # PostgreSQL chose us to end a deadlock.
                connection.rollback()

    def _run(self, statements):
        with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            # SQLite has one lock, so one transaction. PostgreSQL could deadlock in one.
            for statement in (
                ["BEGIN IMMEDIATE", *statements, "COMMIT"] if self._is_sqlite else statements
            ):
                connection.exec_driver_sql(statement)

    def _tables(self):
        inspector = sa.inspect(self._engine)
        of_dbos = [] if self._is_sqlite else inspector.get_table_names("dbos")
        return [*inspector.get_table_names(), *(f"dbos.{name}" for name in of_dbos)]
