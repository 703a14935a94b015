"""The replies to one commit are held back, and then sent in a row."""

from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from tests.support.live import LiveServer
from tests.web.test_cycles import HANDSHAKE


class OutboxTests(TestCase):
    async def seated(self, *flags, opening=None):
        """A waiting board's socket, and the server's end of it."""
        server = await LiveServer.start(self, find_games(), *flags)
        self.connections = server.service.host.connections
        client = await server.connect("http" if opening else "einstein")
        client.send(opening or b"")
        await client.until(b"wait,")
        [board] = self.connections.open
        return client, board

    async def test_nothing_is_lost_or_reordered_by_a_close_or_a_full_socket(self):
        client, board = await self.seated("--arduino-gap", 0)
        messages = [b"first,", bytes(8_000_000), b"last,"]
        with self.connections.outbox.holding():
            for message in messages:
                board.send(message)
            board.close()
            self.assertEqual(len(self.connections.outbox.held), len(messages))
        self.assertTrue(await client.rest() == b"".join(messages))

    async def test_websocket_s_last_words_come_before_its_close(self):
        client, board = await self.seated(opening=HANDSHAKE.format("/api/v1/ws/einstein"))
        with self.connections.outbox.holding():
            board.send(b"win,")
            board.close()
            self.assertEqual(len(self.connections.outbox.held), 2)
        self.assertEqual(await client.rest(), b"\x81\x04win,\x88\x02\x03\xe8")

    async def test_board_that_needs_gaps_is_never_held_up(self):
        client, board = await self.seated("--arduino-gap", 0.01)
        await deferLater(reactor, 0.05)
        with self.connections.outbox.holding():
            board.send(b"win,")
            self.assertEqual(self.connections.outbox.held, [])
        self.assertEqual(await client.recv(), b"win,")
