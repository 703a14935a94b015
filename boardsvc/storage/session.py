"""One blocking connection to PostgreSQL, which never waits long and comes back by itself."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from boardsvc.core.system.network import has_input
from boardsvc.storage.store import StoreError

# The server gives up on a statement first, so that its outcome is known.
ANSWER_WITHIN = 4.0
RECONNECT_AFTER = 0.5

# The URL may set these otherwise.
_CONNECTION = {
    "connect_timeout": 2,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}
_SETTINGS = """
    SET search_path = boardsvc;
    SET statement_timeout = '3s';
    SET idle_in_transaction_session_timeout = '3s';
    SET tcp_keepalives_idle = 10;
    SET default_transaction_isolation = 'read committed';
    -- Plans are kept, so one that was made while a table was small must do when it is large.
    SET enable_seqscan = off;
    SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
"""
# No timeout ends such a wait, nor does hanging up, so each new attempt would leave one more backend
# behind. Cancelling it would be worse: the commit would show, though no standby has it.
_STUCK_COMMITS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'boardsvc%'
        AND wait_event = 'SyncRep' AND query_start < now() - interval '3 s'
"""
# Classes of SQLSTATE that blame what was written: bad data, a constraint, a deadlock.
_CLASHES = ("22", "23", "40")


class Clash(StoreError):
    """The database works, but would not take this statement. It changed nothing."""


class _Connection(psycopg.Connection[Any]):
    """A database that is frozen still acknowledges packets, so TCP would wait for ever."""

    patience: float | None = ANSWER_WITHIN

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        return super().wait(gen, interval, self.patience if timeout is None else timeout)


class Session:
    """Each statement is a transaction of its own, so a node that freezes holds no lock."""

    def __init__(
        self, url: str, name: str = "boardsvc", *, patient: bool = False, writes: bool = False
    ) -> None:
        """`name` shows in pg_stat_activity. A `patient` session has no time limits. One that
        `writes` does not connect while commits are stuck waiting for a standby."""
        given = _parse(url)
        place = ":".join(str(given[part]) for part in ("host", "port") if part in given)
        #: For people to read, so without the password.
        self.description = f"postgresql://{place}/{given.get('dbname', '')}"
        self._parameters: dict[str, Any] = {
            **_CONNECTION,
            **given,
            "application_name": name,
            "client_encoding": "UTF8",
        }
        self._patient = patient
        self._writes = writes
        self._connection: _Connection | None = None
        self._failure = ""
        self._retry_at = 0.0
        self._followers: list[Session] = []

    def follow(self, other: "Session") -> None:
        """Once `other` has connected again, the database is back, so this one waits no longer."""
        other._followers.append(self)

    def execute(self, sql: str, **parameters: object) -> list[Any]:
        with self.connected() as connection:
            cursor = connection.execute(sql, parameters or None)
            return cursor.fetchall() if cursor.rownumber is not None else []

    @contextmanager
    def connected(self) -> Iterator[_Connection]:
        """The connection, with its errors turned into StoreError."""
        if self._connection is not None and has_input(self._connection.fileno()):
            self._drop_if_closed(self._connection)
        if monotonic() < self._retry_at:  # so that whatever has queued up fails at once
            raise StoreError(self._failure)
        try:
            yield self._connection or self._connect()
        except psycopg.Error as error:
            words = error.diag.message_primary or str(error).partition("\n")[0] or "no answer"
            if (error.sqlstate or "").startswith(_CLASHES):
                raise Clash(words) from None
            self.close()
            self._failure, self._retry_at = " ".join(words.split()), monotonic() + RECONNECT_AFTER
            raise StoreError(self._failure) from None

    def lift_time_limits(self) -> None:
        with self.connected() as connection:
            connection.patience = None
            connection.execute("SET statement_timeout = 0")
            connection.execute("SET idle_in_transaction_session_timeout = 0")

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> _Connection:
        connection = self._connection = _Connection.connect(autocommit=True, **self._parameters)
        connection.execute(_SETTINGS)
        if self._writes and connection.execute(_STUCK_COMMITS).fetchone():
            raise psycopg.OperationalError("commits are waiting for a synchronous standby")
        if self._patient:
            self.lift_time_limits()
        for follower in self._followers:
            follower._retry_at = 0.0
        return connection

    def _drop_if_closed(self, connection: _Connection) -> None:
        """A server that went down has said so, and the next statement need not fail for it."""
        try:
            connection.execute("")
        except psycopg.Error:
            self.close()


def _parse(url: str) -> dict[str, Any]:
    # No error quotes the URL. With a bare @ or / in it, libpq would take part of the password for
    # the host or the name, and then quote that.
    scheme, _, rest = url.partition("://")
    _, _, after_host = rest.partition("/")
    if scheme in ("postgresql", "postgres") and rest.count("@") <= 1 and "@" not in after_host:
        with suppress(psycopg.Error, UnicodeError):
            return conninfo_to_dict(url)
    raise StoreError(
        "must be a URL such as postgresql://user:password@host/name; "
        "in a password, write @ as %40, / as %2F and % as %25"
    )
