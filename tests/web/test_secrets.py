"""No route or feed gives a spectator a secret."""

import json
import re

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.games.okey.plugin import GAME as OKEY
from tests.support.memory import MemoryServer
from tests.web.feeds import FEED

ADDRESS = "192.0.2.77"


class Spectator:
    """Follows every feed from the start, and reads every described route whenever asked."""

    def __init__(self, server):
        self._server = server
        described = server.get("/api/v1/openapi.json")["paths"]
        self._paths = [
            re.sub(r"\{\w+\}", "1", path) + "?views=true&detail=true"
            for path, operations in described.items()
            if "get" in operations and "openapi" not in path
        ]
        self._replies = [server.request("GET", path, headers=FEED) for path in self._paths]

    def look(self):
        self._replies += [self._server.request("GET", path) for path in self._paths]
        self._server.advance(2)
        return "".join(reply.client.transport.value().decode() for reply in self._replies)


class SecretTests(SynchronousTestCase):
    def assert_none_in(self, secrets, seen):
        self.assertEqual([secret for secret in secrets if str(secret) in seen], [])

    def test_chess_token_serial_number_and_address(self):
        server = MemoryServer(CHESS, "--chess-engine", "builtin")
        self.addCleanup(server.shut_down)

        def post(path, **body):
            return server.request("POST", f"/api/{path}", body, address=ADDRESS).json()

        post("robots/", sn="arm-4711")
        token = post("games/", sn="arm-4711", player="white", elo=400, nonce="once-4712")["token"]
        spectator = Spectator(server)
        spectator.look()
        post("games/play", id=1, token=token, move="Ke2", sn="arm-4711")
        post("games/play", id=1, token=token, move="e4")
        spectator.look()
        post("games/1/resign", token=token)
        seen = spectator.look()
        self.assertIn("1. e4", seen)
        self.assert_none_in([token, "arm-4711", "once-4712", ADDRESS], seen)

    def test_okey_room_token_address_stock_and_live_hands(self):
        server = MemoryServer(OKEY)
        self.addCleanup(server.shut_down)
        player = server.connect(ADDRESS)
        player.send('{"action":"room","command":"create","bots":3}\n')
        seat = json.loads(player.read().splitlines()[1])
        spectator = Spectator(server)
        player.send(json.dumps({"action": "game", "command": "draw", "game_id": seat["game_id"]}))
        match = server.registry.live(1)
        deal = match.state.deal
        secrets = [seat["game_id"], seat["token"], ADDRESS]
        open_tiles = {str(deal.indicator), str(deal.okey)}

        def tiles_in(text):
            return set(re.findall(r'"((?:red|blue|black|yellow)\d+|joker)"', text))

        self.assertEqual(tiles_in(spectator.look()), open_tiles)
        match.stop("operator")
        seen = spectator.look()
        held = {str(tile) for number in (1, 2, 3, 4) for tile in deal.hand(number)}
        self.assertEqual(tiles_in(seen), open_tiles | held)
        self.assertTrue({str(tile) for tile in deal.stock} - open_tiles - held)
        self.assert_none_in(secrets, seen)
