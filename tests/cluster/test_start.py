"""Starting with --database, and without."""

from twisted.trial.unittest import TestCase

from boardsvc.core.flags.server import NODE_PORT
from boardsvc.core.game import find_games
from tests.support import postgres
from tests.support.checkout import ROOT
from tests.support.memory import settings_for
from tests.support.process import free_ports, run

SERVE = ["--nodaemon", "--pidfile=", "okey", "--interface", "127.0.0.1", "--okey-port", "0"]


class SingleProcessTests(TestCase):
    def python(self, script, *flags):
        serve = "from boardsvc.tap import ServerPlugin; plugin = ServerPlugin('', '')\n"
        serve += "options = plugin.options(); options.parseOptions(sys.argv[1:])\n"
        serve += "plugin.makeService(options)"
        ports = [f"--{name}-port=0" for name in ("arduino", "zappy", "okey", "http")]
        where = ["--interface", "127.0.0.1", "--data", self.mktemp(), *ports]
        return run("python", "-c", "import sys\n" + script.format(serve), *where, *flags)

    async def test_psycopg_is_never_imported(self):
        ran = await self.python("{}\nprint([m for m in sys.modules if 'psycopg' in m])")
        self.assertEqual(ran.stdout, "[]\n", ran.stderr)

    async def test_missing_psycopg_is_one_line_that_names_the_extra(self):
        ran = await self.python("sys.modules['psycopg'] = None\n{}", "--database", "postgresql://")
        self.assertRegex(ran.stderr, r"\Aboardsvc: --database .*boardsvc\[postgres\].*\n\Z")

    def test_example_config_is_valid(self):
        config = ROOT / "examples" / "cluster" / "boardsvc.toml"
        self.assertEqual(settings_for(find_games(), "--config", config)[NODE_PORT], 7976)


class StartTests(TestCase):
    skip = postgres.MISSING

    async def test_failure_is_one_line_without_the_password(self):
        server, [closed] = postgres.shared_postgres(), free_ports(1)
        newer = postgres.PostgresDisk(self)
        newer.sql("UPDATE journal SET version = 99")
        here = f"127.0.0.1:{server.port}"
        for url, words in (
            (f"postgresql://boardsvc:hunter2@127.0.0.1:{closed}/db", "refused"),
            (f"postgresql://boardsvc@{here}/postgres?password=hunter2", "authentication failed"),
            (f"postgresql://boardsvc:%hunter2@{here}/postgres", "must be a URL"),
            (f"mysql://boardsvc:hunter2@{here}/postgres", "must be a URL"),
            (server.url("missing"), "does not exist"),
            (newer.url, "has format 99"),
        ):
            ran = await run("twistd", *SERVE, "--database", url)
            self.assertRegex(ran.stderr, rf"\Aboardsvc: --database.*{words}.*\n\Z")
            self.assertNotRegex(ran.stderr, f"hunter2|{postgres.PASSWORD}")

    def test_url_whose_password_would_be_misread_is_refused(self):
        from boardsvc.storage.session import Session
        from boardsvc.storage.store import StoreError

        for password in ("a@hunter2", "1/hunter2", "a/b@hunter2"):
            error = self.assertRaises(StoreError, Session, f"postgres://me:{password}@127.0.0.1/db")
            self.assertNotIn("hunter2", str(error))
