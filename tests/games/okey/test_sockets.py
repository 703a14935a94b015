"""Whole games over real sockets."""

import json
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

from boardsvc.core.bots import BotFailure, BotRun
from boardsvc.core.flags import Settings
from boardsvc.games.okey.plugin import GAME
from boardsvc.games.okey.rules import seating
from tests.games.okey.hands import WINNING, stacked
from tests.games.okey.room import wired
from tests.support.live import LiveServer
from tests.support.memory import InlineWorkers


def together(coroutines):
    return gatherResults([Deferred.fromCoroutine(each) for each in coroutines], consumeErrors=True)


async def old_client(socket, winning_tile=None):
    """Parses each read as one object, and throws what it draws unless that completes WINNING."""

    def send(action, command, **fields):
        socket.send(json.dumps({"action": action, "command": command, **fields}))

    await socket.recv()
    send("room", "random")
    while (message := json.loads(await socket.recv())).get("action") != "end":
        match message:
            case {"error": error}:
                raise AssertionError(error)
            case {"action": "get", "game_id": number, "hand": rack}:
                send("game", "draw", game_id=number)
            case {"action": "throw", "get": drawn}:
                kept = wired(WINNING) if drawn == winning_tile else rack
                send("game", "throw", game_id=number, hand=json.dumps(kept))
    return message


class SocketTests(TestCase):
    timeout = 60

    def bot(self, server, **settings):
        port = server.ports["okey"]
        run = BotRun(reactor, "127.0.0.1", port, 1, Settings(settings), InlineWorkers(), Random(1))
        return GAME.bot.play(run)

    async def test_four_clients_that_parse_each_read_as_one_object_finish_a_game(self):
        deal = stacked(top="yellow2 yellow3 yellow4 yellow5 yellow11")
        self.patch(seating, "shuffle_and_deal", lambda rng: deal)
        server = await LiveServer.start(self, [GAME], "--okey-gap", 0.1)
        sockets = [await server.connect("okey") for _ in range(4)]
        ends = await together(old_client(socket, *wired("yellow11")) for socket in sockets)
        self.assertEqual([end["winner"] for end in ends], [1] * 4)

    async def test_four_bot_clients_finish_a_game_in_either_dialect(self):
        other = ["--okey-broadcasts", "wrapped", "--okey-hand", "flat", "--okey-greeting", "off"]
        for flags in ([], [*other, "--okey-framing", "lines"]):
            server = await LiveServer.start(self, [GAME], "--okey-gap", 0, *flags)
            outcomes = await together(self.bot(server) for _ in range(4))
            self.assertEqual(sorted(each.split()[0] for each in outcomes), ["lost"] * 3 + ["won"])

    async def test_the_servers_bots_think_in_real_workers_and_play_well_enough_to_win(self):
        flags = ("--okey-gap", 0, "--okey-turn-timeout", 0.01, "--bot-level", "hard")
        server = await LiveServer.start(self, [GAME], *flags)
        socket = await server.connect("okey")
        socket.send('{"action":"room","command":"create","bots":3}\n')
        while (message := json.loads(await socket.until(b"\n"))).get("action") != "end":
            pass
        self.assertIn(message["winner"], (1, 2, 3, 4))

    async def test_a_bot_client_reports_the_servers_refusal(self):
        server = await LiveServer.start(self, [GAME])
        playing = Deferred.fromCoroutine(self.bot(server, **{"game-id": 5}))
        failure = await self.assertFailure(playing, BotFailure)
        self.assertEqual(str(failure), "the server said `Game id not exist`")
