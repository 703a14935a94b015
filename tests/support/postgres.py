"""A real PostgreSQL of the tests' own, on loopback, in a temporary folder."""

import atexit
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import psutil

from tests.support.process import free_ports

PASSWORD = secrets.token_hex(8)


def _programs():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


PROGRAMS = _programs()
MISSING = None if PROGRAMS and find_spec("psycopg") else "needs PostgreSQL and psycopg"


class Postgres:
    """Its calls block."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="boardsvc-postgres-"))
        [self.port] = free_ports(1)
        self._names = count(1)
        self._process = None
        self._as = {"cwd": self.folder}
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # it refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self._as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        options = "-D data -U boardsvc -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        initdb = [PROGRAMS / "initdb", *options.split()]
        subprocess.run(initdb, check=True, capture_output=True, **self._as)
        self.start()

    def url(self, name="postgres"):
        return f"postgresql://boardsvc:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test{next(self._names)}"
        query(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        if self._process is not None:
            return
        command = [PROGRAMS / "postgres", *f"-D data -h 127.0.0.1 -p {self.port} -k".split(), ""]
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)
        ready = [PROGRAMS / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        while subprocess.run(ready).returncode:
            assert self._process.poll() is None, (self.folder / "log").read_text()
            time.sleep(0.05)

    def stop(self, how=signal.SIGINT):
        """SIGQUIT is as a crash: it has to recover from its log."""
        if self._process is not None:
            self._process.send_signal(how)
            self._process.wait()
            self._process = None

    @property
    def process(self):
        return psutil.Process(self._process.pid)

    @contextmanager
    def frozen(self):
        main = self.process
        main.suspend()
        with ExitStack() as stack:
            stack.callback(main.resume)
            for child in main.children():
                child.suspend()
                stack.callback(child.resume)
            yield

    def remove(self):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)


@cache
def shared_postgres():
    """One server for the whole run. Whoever stops it starts it again."""
    postgres = Postgres()
    atexit.register(postgres.remove)
    return postgres


class PostgresDisk:
    """In place of a MemoryServer's Disk."""

    def __init__(self, test, url=None, node=0, unleased=()):
        from boardsvc.storage import session
        from boardsvc.storage.postgres import PostgresStore

        test.patch(session, "RECONNECT_AFTER", 0)  # it is real time, which such a test skips
        self.url = url or shared_postgres().new_database()
        self.session = session.Session(self.url)
        self.store = PostgresStore(self.session, node, unleased)
        self.store.create()
        test.addCleanup(self.store.close)

    def sql(self, text):
        with self.session.connected() as connection:
            return connection.execute(text)

    def fill(self):
        self.sql("""
            CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN RAISE disk_full; END';
            CREATE TRIGGER no_room BEFORE INSERT ON events EXECUTE FUNCTION refuse();
            CREATE TRIGGER no_room BEFORE INSERT ON probe EXECUTE FUNCTION refuse();
        """)

    def free(self):
        self.sql("DROP FUNCTION refuse CASCADE")


def query(url, sql, *parameters):
    import psycopg

    with psycopg.connect(url, autocommit=True, options="-c search_path=boardsvc") as connection:
        cursor = connection.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []
