"""The guards that every game's connections share."""

from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.commands import MAX_INBOX
from boardsvc.core.connection.send_queue import MAX_ALL_BACKLOGS, MAX_BACKLOG
from boardsvc.core.scheduling.fair_queue import SHARE
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.memory import MemoryServer


class ConnectionTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(
            COUNTER, "--max-connections", "3", "--max-connections-per-address", "1"
        )
        self.client = self.server.connect()

    def test_commands_wait_for_each_other_s_commits_and_are_answered_in_order(self):
        self.server.commits.hold()
        self.client.send("1\nx\n")
        self.client.send("2\n")
        self.assertEqual(self.client.read(), b"")
        self.server.commits.release()
        self.assertEqual(self.client.read(), b"1\nnot-a-number\n3\n")

    def test_commands_sent_before_hanging_up_are_carried_out_before_the_departure(self):
        self.server.commits.hold()
        self.client.send("1\n2\n")
        self.client.protocol.readConnectionLost()
        self.assertEqual(self.client.protocol.departures, 0)
        self.server.commits.release()
        self.server.settle()
        self.assertEqual(self.client.read(), b"1\n3\n")
        self.assertEqual((self.client.closed, self.client.protocol.departures), (True, 1))

    def test_reading_pauses_while_the_inbox_is_full(self):
        self.server.commits.hold()
        self.client.send("0\n")
        self.client.send(b"x" * 63 + b"\n" * (MAX_INBOX - 63))
        self.assertEqual(self.client.transport.producerState, "producing")
        self.client.send("\n")
        self.assertEqual(self.client.transport.producerState, "paused")
        self.server.commits.release()
        self.server.settle()
        self.assertEqual(self.client.transport.producerState, "producing")

    def slow_down_writes(self, client):
        def write_slowly(data):
            self.server.clock.rightNow += SHARE * 0.3
            write(data)

        write, client.transport.write = client.transport.write, write_slowly

    def test_floods_have_one_share_of_a_turn_between_them(self):
        flooders = [self.client, self.server.connect(), self.server.connect()]
        for client in flooders:
            self.slow_down_writes(client)
            client.protocol.dataReceived(b"x\n" * 2000)
        self.assertEqual([client.read().count(b"\n") for client in flooders], [5, 1, 1])
        self.server.settle()
        self.assertEqual([client.read().count(b"\n") for client in flooders], [1995, 1999, 1999])

    def test_streams_have_one_share_of_a_turn_between_them(self):
        readers = [self.client, self.server.connect(), self.server.connect()]
        for client in readers:
            self.slow_down_writes(client)
            client.protocol.stream(iter([b"x"] * 100))
        self.assertEqual([len(client.read()) for client in readers], [4, 0, 0])
        self.server.settle()
        self.assertEqual([len(client.read()) for client in readers], [96, 100, 100])

    def test_of_many_slow_readers_the_furthest_behind_is_dropped_at_their_common_limit(self):
        server = MemoryServer(COUNTER)
        readers = [server.connect() for _ in range(MAX_ALL_BACKLOGS // MAX_BACKLOG * 2)]
        for number, client in enumerate(readers):
            self.assertFalse(any(each.closed for each in readers))
            client.transport.producer.pauseProducing()
            client.protocol.send(bytes(MAX_BACKLOG // 2 + (number == 3)))
            server.settle()
        self.assertEqual([number for number, each in enumerate(readers) if each.closed], [3])
        for client in readers:
            client.hang_up()
        self.assertEqual(server.connections.backlogs.used, 0)

    def test_fault_in_a_game_is_logged_and_refused_and_the_connection_goes_on(self):
        self.client.send("crash\n4\n")
        self.assertEqual(self.client.read(), b"internal-error\n4\n")
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_connection_limits(self):
        first = self.server.connect("192.0.2.1")
        second = self.server.connect("192.0.2.1")
        self.assertEqual((second.read(), second.closed), (b"address-full\n", True))
        self.assertFalse(self.server.connect().closed)
        self.assertEqual(self.server.connect().read(), b"server-full\n")
        self.assertEqual(self.server.request("GET", "/healthz").status, 503)
        first.hang_up()
        self.assertFalse(self.server.connect("192.0.2.1").closed)

    def test_only_a_connection_that_joined_nothing_is_closed_as_idle(self):
        seated = self.server.connect()
        seated.send("1\n")
        self.server.advance(599)
        self.client.send("chatter\n")
        self.server.advance(1)
        self.assertEqual(self.client.read(), b"not-a-number\nidle\n")
        self.assertEqual((self.client.closed, seated.closed), (True, False))

    def test_slow_reader_is_dropped_past_the_backlog_limit(self):
        self.client.transport.producer.pauseProducing()
        self.client.protocol.send(bytes(MAX_BACKLOG))
        self.assertFalse(self.client.transport.disconnecting)
        self.client.protocol.send(b"!")
        self.server.settle()
        self.assertEqual((self.client.closed, self.client.refusals[0][0]), (True, "slow-reader"))

    def test_stream_is_made_only_as_it_is_read_and_keeps_its_place(self):
        chunks = iter([b"a", b"b"])
        self.client.transport.producer.pauseProducing()
        self.client.protocol.stream(chunks)
        self.client.protocol.send(b"c")
        self.server.advance(1)
        self.assertEqual(chunks.__length_hint__(), 2)
        self.client.transport.producer.resumeProducing()
        self.server.settle()
        self.assertEqual(self.client.read(), b"abc")

    def test_closing_does_not_wait_for_ever_on_a_client_that_never_reads(self):
        self.client.transport.producer.pauseProducing()
        self.client.protocol.send(b"unread")
        self.client.protocol.close()
        self.server.advance(30)
        self.assertTrue(self.client.closed)

    def test_shutdown_says_goodbye(self):
        self.server.shut_down()
        self.assertEqual((self.client.read(), self.client.closed), (b"bye\n", True))


class SocketTests(TestCase):
    async def test_client_that_closes_its_half_is_answered(self):
        client = await (await LiveServer.start(self, [COUNTER])).connect("counter")
        client.send("1\n2")
        client.transport.loseWriteConnection()
        self.assertEqual(await client.rest(), b"1\n3\n")

    async def test_client_that_is_still_sending_gets_its_error(self):
        client = await (await LiveServer.start(self, [COUNTER])).connect("counter")
        client.send(b"9" * 3_000_000)
        self.assertEqual(await client.rest(), b"long-line\n")
