"""A node on a real PostgreSQL that freezes, waits for a standby, or publishes its tables."""

import signal

from twisted.internet import reactor, task, threads
from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from tests.cluster.nodes import FLAGS, OkeyClient
from tests.support import postgres
from tests.support.live import LiveServer
from tests.support.process import Daemon, eventually

EXITS_WITHIN = 5  # seconds, as docs/storage.md promises


class DatabaseFaultTests(TestCase):
    skip = postgres.MISSING

    def setUp(self):
        self.postgres = postgres.shared_postgres()
        self.url = self.postgres.new_database()

    def sql(self, text):
        return postgres.query(self.url, text)

    def start_node(self):
        return LiveServer.start(self, find_games(), "--database", self.url, *FLAGS)

    def require_standby(self, name):
        self.sql(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
        self.sql("SELECT pg_reload_conf()")

    async def test_sigterm_ends_a_node_whose_database_is_frozen(self):
        node = await Daemon(self, "--database", self.url, *FLAGS).start()
        player = await OkeyClient.ask_first(node, "create", bots=3)
        await player.until(action="get")
        ai = await node.connect("zappy")
        ai.send("red\n")
        await eventually(lambda: self.sql("SELECT 1 FROM matches WHERE kind = 'zappy'"))
        with self.postgres.frozen():
            player.move("draw")
            await task.deferLater(reactor, 0.2)
            began = reactor.seconds()
            await node.kill(signal.SIGTERM)
            self.assertLess(reactor.seconds() - began, EXITS_WITHIN)
        node.assert_no_traceback()

    async def test_missing_standby_leaves_few_backends_and_shows_no_move_that_it_lacks(self):
        node = await self.start_node()
        player = await OkeyClient.ask_first(node, "create", bots=3)
        await player.until(action="get")
        self.addCleanup(self.require_standby, "")
        self.require_standby("absent")
        waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        await eventually(lambda: self.sql(waiting))
        player.move("draw")
        self.assertEqual((await player.hear())["code"], "journal-failure")
        stuck = self.sql(waiting)
        await task.deferLater(reactor, 5)  # long enough for another commit to be given up
        self.assertEqual((self.sql(waiting), node.service.journal.writable), (stuck, False))
        self.assertEqual(self.sql("SELECT 1 FROM events WHERE body ~ 'drew'"), [])
        self.assertEqual(
            (await node.get("/api/v1/matches?kind=okey"))["matches"][0]["kind"], "okey"
        )
        self.require_standby("")
        await eventually(lambda: node.service.journal.writable)

    async def test_node_recovers_though_every_table_is_published(self):
        self.sql("CREATE PUBLICATION everything FOR ALL TABLES")
        journal = (await self.start_node()).service.journal
        self.addCleanup(self.postgres.start)
        await threads.deferToThread(self.postgres.stop)
        await eventually(lambda: not journal.writable)
        await threads.deferToThread(self.postgres.start)
        await journal.when_writable()
        await journal.delete(1)
        self.assertFalse(await journal.prune([1]))
