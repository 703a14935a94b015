"""`boardsvc bot einstein`, against our server and against scripted ones."""

from random import Random

from twisted.internet import defer, reactor, task
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.bots import BotFailure, BotRun
from boardsvc.core.flags import Settings
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.client import MAX_UNREAD_TOKENS, RETRY_AFTER
from boardsvc.games.einstein.plugin import GAME
from tests.games.einstein.boards import OPENING
from tests.games.einstein.positions import board
from tests.support.live import LiveServer
from tests.support.memory import InlineWorkers

BLUE_CAN_WIN = wire.update(board({0: 2, 9: 6})) + b"move,9,"


class ScriptedRun:
    """A BotRun whose server is the test."""

    def __init__(self):
        self.reactor, self.workers, self.transport = (
            task.Clock(),
            InlineWorkers(),
            StringTransport(),
        )
        self.settings, self.random = Settings(), Random(1)

    def waiting_for(self, what):
        pass

    async def connect(self, protocol):
        self.protocol = protocol
        protocol.makeConnection(self.transport)


class ConversationTests(SynchronousTestCase):
    def connect(self, *arrivals):
        self.server = ScriptedRun()
        self.outcome = defer.ensureDeferred(GAME.bot.play(self.server))
        return self.say(*arrivals)

    def say(self, *arrivals):
        self.server.transport.clear()
        for data in arrivals:
            self.server.protocol.dataReceived(data)
        return self.server.transport.value()

    def failure(self):
        self.assertTrue(self.server.transport.disconnecting)
        return str(self.failureResultOf(self.outcome, BotFailure).value)

    def test_named_piece_is_moved_however_the_bytes_come(self):
        stream = b"wait,hello\r\n" + BLUE_CAN_WIN.upper()
        self.assertEqual(self.connect(stream), b"move,9,0,")
        self.assertEqual(self.connect(*(bytes([byte]) for byte in stream)), b"move,9,0,")

    def test_last_word_is_reported_even_without_its_comma(self):
        for word, report in (
            (b"win", "won"),
            (b"lose", "lost"),
            (b"abort", "the game was aborted"),
        ):
            self.connect(OPENING + word)
            self.server.protocol.connectionLost()
            self.assertEqual(self.successResultOf(self.outcome), report)

    def test_repeated_prompt_is_answered_after_a_pause(self):
        self.connect(BLUE_CAN_WIN)
        self.assertEqual(self.say(BLUE_CAN_WIN), b"")
        self.server.reactor.advance(RETRY_AFTER)
        self.assertEqual(self.server.transport.value(), b"move,9,0,")

    def test_early_hang_up_is_a_failure(self):
        self.connect(b"update,0,1,")
        self.server.protocol.connectionLost()
        self.assertEqual(self.failure(), "the server closed the connection before the game ended")

    def test_bad_number_is_named(self):
        for data, complaint in (
            (b"update,0,x,", "`x` for a cell"),
            (b"update,25,", "`25` for a cell"),
            (b"move,12,", "`12` for a piece"),
        ):
            self.connect(data)
            self.assertEqual(self.failure(), f"the server sent {complaint}")

    def test_impossible_board_is_a_failure(self):
        for cells in ({1: 0, 6: 24}, {0: 7, 6: 7}, {0: 24, 6: 7}, {0: 7}):
            self.assertEqual(self.connect(wire.update(board(cells)) + b"move,0,"), b"")
            self.assertIn("piece 0 on an impossible board", self.failure())

    def test_flood_while_it_thinks_is_a_failure(self):
        self.connect()
        self.server.workers.hold()
        self.say(OPENING + b"move,0,", b"wait," * (MAX_UNREAD_TOKENS + 1))
        self.assertTrue(self.server.transport.disconnecting)
        self.server.workers.release()
        self.assertEqual(self.failure(), "the server sent far more than a game holds")


class SocketTests(TestCase):
    async def two_bots_play(self, *flags):
        server = await LiveServer.start(self, [GAME], "--arduino-gap", "0", *flags)
        port, workers = server.ports["einstein"], server.service.host.workers
        runs = [
            BotRun(reactor, "127.0.0.1", port, n, Settings(), workers, Random(n)) for n in (1, 2)
        ]
        reports = await defer.gatherResults([defer.ensureDeferred(GAME.bot.play(r)) for r in runs])
        self.assertEqual(sorted(reports), ["lost", "won"])
        events = (await server.get("/api/v1/matches/1/events"))["events"]
        self.assertIn(events[-1]["by"], ("goal", "capture"))

    async def test_two_bots_finish_a_game(self):
        await self.two_bots_play()

    async def test_two_bots_finish_a_mirrored_game_from_a_random_layout(self):
        await self.two_bots_play("--arduino-view", "mirrored", "--arduino-layout", "random")
