"""A WebSocket client is forwarded to its match's node, as a TCP client is."""

import json

from twisted.internet import defer, reactor
from twisted.web.websocket import WebSocketClientEndpoint

from tests.cluster.nodes import NodesCase, OkeyClient


class Frames:
    """Twisted's own WebSocket client. Each frame must be one JSON message."""

    def __init__(self):
        self._messages = defer.DeferredQueue()
        self.closed = defer.Deferred()

    def buildProtocol(self, url):
        return self

    def negotiationStarted(self, transport):
        self.transport = transport

    def negotiationFinished(self):
        pass

    def textMessageReceived(self, message):
        self._messages.put(message)

    def connectionLost(self, reason):
        self.closed.callback(None)

    def close(self):
        self.transport.loseConnection()
        return self.closed

    async def until(self, key):
        while key not in (message := json.loads(await self._messages.get())):
            pass
        return message


class WebSocketTests(NodesCase):
    async def test_okey_player_joins_a_room_of_another_node(self):
        host = await OkeyClient.ask_first(self.one, "create", bots=2)
        url = self.two.url("/api/v1/ws/okey").replace("http", "ws")
        guest = await WebSocketClientEndpoint.new(reactor, url).connect(Frames())
        self.addCleanup(guest.close)
        join = {"action": "room", "command": "join", "game_id": host.room["game_id"]}
        guest.transport.sendTextMessage(json.dumps(join))
        self.assertEqual((await guest.until("token"))["game_id"], host.room["game_id"])
        self.assertTrue((await guest.until("hand"))["hand"])
        self.assertEqual([m for m in self.two.service.registry if m.row.kind == "okey"], [])
