"""--rough-network changes when bytes arrive, and never which."""

from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.connection.rough_network import MAX_HELD, STALL
from boardsvc.core.connection.send_queue import MAX_BACKLOG
from boardsvc.core.game import find_games
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.memory import MemoryServer

MESSAGES = [b"message %02d\n" % number for number in range(40)]


def rough_server(seed=1):
    return MemoryServer(COUNTER, "--rough-network", "--seed", seed)


def packets(server):
    """How MESSAGES reach a new client when they are sent 0.05 s apart."""
    client = server.connect()
    for message in MESSAGES:
        client.protocol.send(message)
        server.advance(0.05)
    server.advance(STALL)
    return client.read_writes()


class RoughTests(SynchronousTestCase):
    def setUp(self):
        self.server = rough_server()
        self.client = self.server.connect()

    def test_messages_are_cut_and_joined(self):
        arrived = packets(self.server)
        message_ends, packet_ends = (
            set(accumulate(map(len, each))) for each in (MESSAGES, arrived)
        )
        self.assertEqual(b"".join(arrived), b"".join(MESSAGES))
        self.assertGreater(len(packet_ends - message_ends), 20)
        self.assertGreater(len(message_ends - packet_ends), 2)

    def test_without_the_flag_each_message_is_one_write_to_the_real_transport(self):
        server = MemoryServer(COUNTER)
        self.assertEqual(packets(server), MESSAGES)
        client = server.connect()
        self.assertIs(client.protocol.transport, client.transport)

    def test_seed_repeats_each_connection_s_packets(self):
        one, same, other = ([packets(s), packets(s)] for s in map(rough_server, (1, 1, 2)))
        self.assertEqual(one, same)
        self.assertNotEqual(one[0], other[0])
        self.assertNotEqual(one[0], one[1])

    @given(st.integers(0, 99), st.lists(st.tuples(st.binary(max_size=50), st.floats(0, 0.3))))
    def test_every_byte_arrives_in_order_and_in_time_and_before_the_close(self, seed, script):
        server = rough_server(seed)
        client = server.connect()
        for message, pause in script:
            client.protocol.send(message)
            server.advance(pause)
        client.protocol.send(b"last words")
        client.protocol.close()
        self.assertFalse(client.transport.disconnecting)
        server.advance(STALL)
        self.assertEqual(client.read(), b"".join(sent for sent, _ in script) + b"last words")
        self.assertTrue(client.closed)

    def test_little_is_held_back_however_fast_the_server_sends(self):
        for count in range(1, 300):
            self.client.protocol.send(bytes(1000))
            self.assertLessEqual(count * 1000 - len(self.client.transport.value()), MAX_HELD)

    def test_slow_reader_is_still_dropped(self):
        self.client.transport.producer.pauseProducing()
        self.client.protocol.send(bytes(MAX_BACKLOG + 1))
        self.server.settle()
        self.assertEqual((self.client.closed, self.client.refusals[0][0]), (True, "slow-reader"))

    def test_clock_that_is_set_back_holds_nothing_up(self):
        for message in MESSAGES:
            self.client.protocol.send(message)
        self.server.clock.step(-3600)
        self.server.advance(5)
        self.assertEqual(self.client.read(), b"".join(MESSAGES))

    def test_client_that_has_gone_is_sent_nothing_more(self):
        self.client.protocol.send(b"too late")
        self.client.hang_up()
        self.server.advance(STALL)
        self.assertEqual(self.client.read(), b"")

    def test_shutdown_still_says_goodbye(self):
        self.server.shut_down()
        self.assertEqual((self.client.read(), self.client.closed), (b"bye\n", True))


class RoughSocketTests(TestCase):
    async def test_client_that_closes_its_half_is_answered(self):
        client = await (await LiveServer.start(self, [COUNTER], "--rough-network")).connect(
            "counter"
        )
        client.send("1\n2")
        client.transport.loseWriteConnection()
        self.assertEqual(await client.rest(), b"1\n3\n")

    async def test_client_that_is_still_sending_gets_its_error(self):
        client = await (await LiveServer.start(self, [COUNTER], "--rough-network")).connect(
            "counter"
        )
        client.send(b"9" * 3_000_000)
        self.assertEqual(await client.rest(), b"long-line\n")


class EveryGameTests(SynchronousTestCase):
    def test_greeting_of_each_tcp_game_comes_late_and_unchanged(self):
        games = [game for game in find_games() if game.port]
        self.assertEqual({game.record.kind for game in games}, {"einstein", "okey", "zappy"})
        for game in games:
            greeting = MemoryServer(game).connect().read()
            server = MemoryServer(game, "--rough-network")
            client = server.connect()
            self.assertEqual(client.read(), b"")
            server.advance(STALL)
            self.assertEqual(client.read(), greeting)
