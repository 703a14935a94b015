"""Three real nodes behind HAProxy, while nodes and the database fail."""

import os
import re
import signal

from twisted.internet import defer, reactor, threads
from twisted.trial.unittest import TestCase

from tests.cluster import balancer
from tests.cluster.nodes import FLAGS
from tests.games.einstein.boards import OPENING
from tests.support import postgres
from tests.support.memory import OPERATOR_TOKEN
from tests.support.process import PORT_FLAGS, Daemon, eventually
from tests.support.retrying_clients import PlayThroughFaults
from tests.support.retrying_clients.chess import Robot
from tests.support.retrying_clients.okey import Table
from tests.support.retrying_clients.tournaments import ChessTournaments, EinsteinTournaments

GO_ON_WITHIN = 15


class FailoverTests(PlayThroughFaults, TestCase):
    skip = postgres.MISSING or (None if balancer.PROGRAM else "needs HAProxy")
    timeout = 240
    thinking = 0.15
    passing_statuses = (502, 503)
    passing_codes = ("journal-failure", "moved", "shutdown")

    async def setUp(self):
        self.postgres = postgres.shared_postgres()
        self.addCleanup(self.postgres.start)
        self.url = self.postgres.new_database()
        self.nodes = [self.make_node() for _ in range(3)]
        await defer.gatherResults([defer.ensureDeferred(node.start()) for node in self.nodes])
        await eventually(lambda: all("is ready" in node.log for node in self.nodes))
        self.server = await balancer.Balancer(self, [node.ports for node in self.nodes]).start()
        self.pauses = {}

    def make_node(self):
        node = Daemon(self, "--database", self.url, "--okey-turn-timeout", 0, *FLAGS)
        node.environment["BOARDSVC_OPERATOR_TOKEN"] = OPERATOR_TOKEN
        for kind, flag in PORT_FLAGS.items():
            node.arguments += [flag, f"haproxy:{node.ports[kind]}"]
        return node

    def node_port(self, node):
        return int(re.findall(r"  node +127.0.0.1:(\d+)", node.log)[-1])

    async def test_games_go_on_with_every_acknowledged_move(self):
        robots = [Robot(self, sn) for sn in range(3)]
        moves = await self.play_through(self.go_wrong, [*robots, *(Table(self) for _ in range(3))])
        self.assertGreater(moves, 200)
        uneven = """
            SELECT id FROM matches LEFT JOIN events ON match_id = id GROUP BY id
            HAVING count(number) <> event_count OR max(number) <> event_count - 1
        """
        self.assertEqual(postgres.query(self.url, uneven), [])
        for node in self.nodes:
            node.assert_no_traceback()
            self.assertNotIn(postgres.PASSWORD, node.log)
        if "BOARDSVC_VERBOSE" in os.environ:
            print(f"\n{moves} acknowledged moves; seconds until all went on: {self.pauses}")

    async def go_wrong(self):
        await self.all_go_on("start", within=60)

        node, table = await self.busiest()
        await node.kill()
        await self.all_go_on("kill")
        self.assertIsNot(self.owner_of(table), node)
        await self.restart(node)

        node, table = await self.busiest()
        node.process.suspend()
        await self.all_go_on("freeze")
        self.assertIsNot(self.owner_of(table), node)
        node.process.resume()
        await eventually(lambda: "stood still" in node.log)
        await self.server.finds("UP", f"okey/node{self.nodes.index(node) + 1}")
        await self.all_go_on("wake")

        await threads.deferToThread(self.postgres.stop, signal.SIGQUIT)
        await self.assert_refused_cleanly()
        await threads.deferToThread(self.postgres.start)
        await self.all_go_on("database")

        node, table = await self.busiest()
        await node.kill(signal.SIGTERM)
        await self.all_go_on("SIGTERM")
        self.assertIsNot(self.owner_of(table), node)
        self.thinking = 0

    async def restart(self, node):
        starts = node.log.count("is ready")
        await node.start()
        await eventually(lambda: node.log.count("is ready") > starts)

    async def all_go_on(self, after, within=GO_ON_WITHIN):
        # One move of each may have been acknowledged already, and be on its way.
        began, wanted = reactor.seconds(), {client: client.moves + 2 for client in self.clients}
        await eventually(lambda: all(c.moves >= moves for c, moves in wanted.items()), within)
        self.pauses[after] = round(reactor.seconds() - began, 1)

    async def busiest(self):
        """A node that owns a game which is far from over, and that game."""
        sql = """
            SELECT id FROM matches WHERE kind = 'okey' AND phase = 'playing' AND event_count < 80
            ORDER BY event_count
        """
        [(table,), *_] = await eventually(lambda: postgres.query(self.url, sql))
        return self.owner_of(table), table

    def owner_of(self, match_id):
        sql = "SELECT port FROM matches JOIN nodes ON nodes.id = owner WHERE matches.id = %s"
        [(port,)] = postgres.query(self.url, sql, match_id)
        return next(node for node in self.nodes if self.node_port(node) == port)

    async def assert_refused_cleanly(self):
        await self.server.finds("NOLB", *(f"okey/node{number}" for number in (1, 2, 3)))
        response = await self.server.request("POST", "/api/robots/", json={"sn": "late"})
        self.assertEqual((response.code, list(await response.json())), (503, ["error"]))
        self.assertTrue(response.headers.hasHeader("Retry-After"))
        socket = await self.server.connect("okey")
        socket.send('{"action":"room","command":"create"}\n')
        await socket.until(b"\n")
        self.assertIn(b'"code":"journal-failure"', await socket.until(b"\n"))

    async def test_tournaments_lose_no_game_with_a_node_and_count_none_twice(self):
        async def kill_two_nodes():
            for _ in range(2):
                await self.all_go_on("start", within=60)
                [(game,), *_] = await eventually(lambda: postgres.query(self.url, just_begun))
                await self.owner_of(game).kill()
                interrupted.append(game)
                await self.all_go_on("kill", within=60)
            self.thinking = 0

        just_begun = """
            SELECT id FROM matches JOIN events ON match_id = id
            WHERE kind = 'einstein' AND phase = 'playing' AND body ~ '"tournament":true'
                AND event_count < 20 AND owner IN (SELECT id FROM nodes WHERE expires > now())
        """
        interrupted = []
        await self.play_through(kill_two_nodes, [ChessTournaments(self), EinsteinTournaments(self)])
        for game in interrupted:
            self.assertIsNone((await self.server.get(f"/api/v1/matches/{game}"))["stopped"])
        for node in self.nodes:
            node.assert_no_traceback()

    async def test_einstein_and_zappy_stay_on_one_node_at_a_time(self):
        red = await self.server.connect("einstein")
        # A health check of a game's port would be taken for its opponent.
        checked = {name for name, row in self.server.servers().items() if row["check_status"]}
        self.assertEqual({name.partition("/")[0] for name in checked}, {"answering", "healthy"})
        blue = await self.server.connect("einstein")
        self.assertEqual(await red.until(b"move,"), b"wait," + OPENING)
        self.assertEqual(await blue.until(b"24,") + b"24,", OPENING)
        [match] = (await self.server.get("/api/v1/matches?kind=einstein"))["matches"]
        self.assertIs(self.owner_of(match["id"]), self.nodes[0])

        await self.nodes[0].kill()
        stopped = "SELECT 1 FROM matches WHERE id = %s AND stopped = 'interrupted'"
        await eventually(lambda: postgres.query(self.url, stopped, match["id"]), 60)
        waiting = await self.server.connect("einstein")
        await waiting.until(b"wait,")

        await self.restart(self.nodes[0])
        await self.server.finds("UP", "einstein/node1", "zappy/node1")  # but the ports stay
        await (await self.server.connect("einstein")).until(OPENING)
        ai = await self.server.connect("zappy")
        ai.send("red\n")
        playing = "SELECT id FROM matches WHERE phase = 'playing' ORDER BY kind"
        await eventually(lambda: len(postgres.query(self.url, playing)) == 2)
        owners = [self.owner_of(each) for (each,) in postgres.query(self.url, playing)]
        self.assertEqual(owners, [self.nodes[1]] * 2)
