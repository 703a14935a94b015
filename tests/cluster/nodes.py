"""Two real nodes in this process, on one real PostgreSQL."""

import json

from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from tests.support import postgres
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR

if not postgres.MISSING:
    from boardsvc.cluster import leases
    from boardsvc.cluster import node as node_module

PATIENCE = 20.0
FLAGS = ("--okey-gap", 0, "--arduino-gap", 0, "--chess-think", 0.02)


class NodesCase(TestCase):
    skip = postgres.MISSING
    timeout = 60

    async def setUp(self):
        # These nodes share a thread with the test, whose own pauses must not pass for a freeze.
        self.patch(leases, "LEASE", PATIENCE)
        self.patch(node_module, "FROZEN_AFTER", PATIENCE)
        self.url = postgres.shared_postgres().new_database()
        self.one, self.two = await self.start_node(), await self.start_node()
        self.two.service.node._grace_ends = 0  # as if it had been running for a while

    def start_node(self, *flags):
        return LiveServer.start(self, find_games(), "--database", self.url, *FLAGS, *flags)

    def sql(self, text, *parameters):
        return postgres.query(self.url, text, *parameters)

    async def lose_lease(self, server):
        """As if it had been frozen for a while. Calling the result wakes it."""
        node = server.service.node
        node._heartbeat.stop()
        await node._lease_database.run(lambda: None)
        self.sql("UPDATE nodes SET expires = now() WHERE id = %s", node._identity.id)

        def wake():
            node._last_beat -= 2 * PATIENCE
            node._renew_at = 0
            node._heartbeat.start(node_module.HEARTBEAT_EVERY)

        return wake

    async def stop_match(self, server, match_id):
        path = f"/api/v1/operator/matches/{match_id}/stop"
        response = await server.request("POST", path, headers=OPERATOR)
        self.assertEqual(response.code // 100, 2, await response.text())


class OkeyClient:
    @classmethod
    async def ask_first(cls, server, command, **fields):
        """Connect and send a room command. `room` is the reply."""
        self = cls()
        self.socket = await server.connect("okey")
        self.say("room", command, **fields)
        await self.hear()
        self.room = await self.hear()
        return self

    @property
    def ticket(self):
        return {name: self.room[name] for name in ("game_id", "token")}

    def say(self, action, command, **fields):
        self.socket.send(json.dumps({"action": action, "command": command, **fields}) + "\n")

    def move(self, command, **fields):
        self.say("game", command, game_id=self.room["game_id"], **fields)

    async def hear(self):
        return json.loads(await self.socket.until(b"\n"))

    async def until(self, **fields):
        while not fields.items() <= (message := await self.hear()).items():
            pass
        return message
