"""A game's TCP wire over a WebSocket."""

import json
from unittest.mock import patch

from twisted.internet.protocol import Factory
from twisted.protocols.basic import LineReceiver
from twisted.trial.unittest import SynchronousTestCase
from wsproto import ConnectionType, WSConnection, events

from boardsvc.core.connection.send_queue import MAX_BACKLOG
from boardsvc.core.game import Game
from boardsvc.core.host import GameService
from boardsvc.core.http.feeds import HEARTBEAT
from boardsvc.games.einstein.plugin import GAME as EINSTEIN
from boardsvc.games.okey.plugin import GAME as OKEY
from boardsvc.web.websocket import MAX_MESSAGE
from tests.support.counter_game import COUNTER
from tests.support.memory import MemoryServer
from tests.support.websocket import WebSocketClient

PATH = f"/api/v1/ws/{COUNTER.record.kind}"


class WireTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER, "--max-connections", 2)
        self.socket = WebSocketClient(self.server, PATH, "192.0.2.7")
        [self.protocol] = self.server.connections.open

    def test_frames_of_either_type_are_one_stream_of_bytes(self):
        self.socket.send("4")
        self.socket.send(b"2\nx", finished=False)
        self.socket.send(b"\n")
        self.assertEqual(self.socket.read(), ["42\n", "not-a-number\n"])

    def test_message_that_is_not_utf_8_is_a_binary_frame(self):
        self.protocol.send("ş".encode())
        self.protocol.send(b"\xfe")
        self.assertEqual(self.socket.read(), ["ş", b"\xfe"])

    def test_it_is_traced_under_its_game_and_address(self):
        self.socket.send("x\n")
        [trace] = self.server.inspector.traces.values()
        self.assertEqual((trace.client, trace.refusal_count), ("192.0.2.7:50000", 1))

    def test_it_counts_as_one_connection_and_as_none_once_it_has_gone(self):
        for leave in (
            lambda socket: socket.client.hang_up(),
            lambda socket: socket.send_event(events.CloseConnection(1000)),
            lambda socket: socket.client.protocol.readConnectionLost(),
            lambda socket: socket.client.send(b"\xff" * 20),
        ):
            second = WebSocketClient(self.server, PATH)
            second.send("0\n")
            self.assertEqual((second.read(), len(self.server.connections.open)), (["0\n"], 2))
            self.assertEqual(self.server.request("GET", "/healthz").status, 503)
            leave(second)
            self.server.settle()
            self.assertEqual(list(self.server.connections.open), [self.protocol])

    def test_client_that_closes_its_half_while_its_handshake_waits_is_served_and_let_go(self):
        client = self.server.connect("192.0.2.8", self.server.site)
        client.protocol.pauseProducing()
        handshake = WSConnection(ConnectionType.CLIENT).send(events.Request("localhost", PATH))
        client.send(handshake + b"\x81\x82\0\0\0\0" + b"7\n")
        with patch.object(self.server.connections.request_queue, "run") as queue:
            client.protocol.resumeProducing()
            client.protocol.readConnectionLost()
        self.server.connections.request_queue.run(*queue.call_args.args)
        self.server.settle()
        self.assertEqual((client.read()[:12], client.closed), (b"HTTP/1.1 101", True))
        self.assertEqual(list(self.server.connections.open), [self.protocol])

    def test_what_was_sent_with_the_closing_frame_is_carried_out(self):
        self.socket.client.send(b"\x81\x82\0\0\0\0" + b"7\n" + b"\x88\x80\0\0\0\0\x89\x80\0\0\0\0")
        self.assertEqual((self.protocol.match.state.total, self.protocol.departures), (7, 1))

    def test_game_that_hangs_up_has_its_last_word_and_a_closing_frame(self):
        self.socket.send("1" * 200)
        self.assertEqual((self.socket.read(), self.socket.close_code), (["long-line\n"], 1000))
        self.assertEqual(self.protocol.departures, 1)

    def test_shutdown_says_goodbye(self):
        self.server.shut_down()
        self.assertEqual((self.socket.read(), self.socket.client.closed), (["bye\n"], True))

    def test_client_that_does_not_read_is_dropped_like_any_slow_reader(self):
        self.socket.client.transport.producer.pauseProducing()
        self.protocol.send(b"x" * (MAX_BACKLOG + 1))
        self.server.settle()
        self.assertEqual((self.socket.client.closed, self.protocol.departures), (True, 1))

    def test_output_and_pongs_wait_until_the_client_reads(self):
        self.socket.client.transport.producer.pauseProducing()
        self.protocol.send(b"held")
        self.socket.send_event(events.Ping())
        self.assertEqual((self.socket.read(), self.socket.pongs), ([], 0))
        self.socket.client.transport.producer.resumeProducing()
        self.assertEqual((self.socket.read(), self.socket.pongs), (["held"], 1))

    def test_client_that_sends_faster_than_the_game_reads_is_not_read(self):
        self.server.commits.hold()
        for _ in range(4):
            self.socket.send("0\n" * 30_000)
        self.assertEqual(self.socket.client.transport.producerState, "paused")

    def test_message_without_end_is_refused_at_the_limit(self):
        for piece in ("1", b"1"):
            socket = WebSocketClient(self.server, PATH)
            socket.send(piece * MAX_MESSAGE, finished=False)
            self.assertEqual(socket.read(), [])
            socket.send(piece, finished=False)
            self.assertEqual((socket.read(), socket.client.closed), (["message-too-long\n"], True))

    def test_quiet_socket_is_pinged_so_that_proxies_keep_it(self):
        self.server.advance(HEARTBEAT)
        self.assertEqual(self.socket.client.read(), b"\x89\x00")

    def test_first_subprotocol_that_is_offered_is_agreed(self):
        socket = WebSocketClient(self.server, PATH, subprotocols=["binary", "base64"])
        socket.send("3\n")
        self.assertEqual((socket.subprotocol, socket.read()), ("binary", ["3\n"]))

    def test_console_gets_the_game_in_binary_and_its_seat_in_text(self):
        socket = WebSocketClient(self.server, PATH, subprotocols=["console"])
        socket.send(b"3\n")
        socket.send("ping")
        seat, *rest = socket.read()
        self.assertEqual((json.loads(seat)["match"], rest), (1, [b"3\n", '{"pong":true}']))

    def test_game_knows_a_page_of_another_origin(self):
        self.assertFalse(self.protocol.from_another_origin)
        for origin, is_another in (
            ("http://localhost:8080", False),
            ("null", True),
            ("http://localhost:81", True),
        ):
            socket = WebSocketClient(self.server, PATH, Origin=origin)
            self.assertEqual([*self.server.connections.open][-1].from_another_origin, is_another)
            socket.client.hang_up()

    def test_page_whose_own_name_points_at_loopback_is_of_another_origin(self):
        for host, is_another in (("a.example:8080", True), ("127.0.0.1:8080", False)):
            socket = WebSocketClient(self.server, PATH, host=host, Origin=f"http://{host}")
            self.assertEqual([*self.server.connections.open][-1].from_another_origin, is_another)
            socket.client.hang_up()

    def test_text_that_is_not_utf_8_closes_it(self):
        self.socket.client.send(b"\x81\x82\0\0\0\0\xff\n")
        self.assertEqual((self.socket.read(), self.socket.close_code), ([], 1007))

    def test_wrong_requests_are_explained(self):
        half = {"Upgrade": "websocket", "Connection": "Upgrade"}
        for path, headers, status in (
            ("/api/v1/ws/go", {}, 404),
            (PATH, {}, 426),
            (PATH, half, 426),
        ):
            response = self.server.request("GET", path, headers=headers)
            self.assertEqual((response.status, list(response.json())), (status, ["error"]))


class Shout(LineReceiver):
    def lineReceived(self, line):
        self.sendLine(line.upper())


class GameTests(SynchronousTestCase):
    def test_each_einstein_instruction_is_a_frame_with_no_gap_even_on_a_rough_network(self):
        server = MemoryServer(EINSTEIN, "--rough-network")
        boards = [WebSocketClient(server, "/api/v1/ws/einstein") for _ in range(2)]
        frames = [frame for board in boards for frame in board.read()]
        words = [[word for word in frame.split(",") if word.isalpha()] for frame in frames]
        self.assertGreater(len(frames), 2)
        self.assertEqual({len(each) for each in words}, {1}, frames)

    def test_each_okey_message_is_a_frame_of_json(self):
        for ending in ("", "\n"):
            player = WebSocketClient(MemoryServer(OKEY), "/api/v1/ws/okey")
            player.send('{"action":"room","command":"create"}' + ending)
            player.send('{"action":"x","command":"y"}' + ending)
            messages = [json.loads(frame) for frame in player.read()]
            self.assertIn("game_id", messages[-2])
            self.assertIn("Unknown action", str(messages[-1]))

    def test_plain_twisted_protocol_of_a_plugin_is_carried_and_counted(self):
        service = GameService(Factory.forProtocol(Shout))
        server = MemoryServer(
            Game(title="Shout", record=COUNTER.record, serve=lambda host: service)
        )
        socket = WebSocketClient(server, PATH)
        socket.send("hello\r\n")
        self.assertEqual((socket.read(), len(server.connections.open)), (["HELLO\r\n"], 1))
        server.shut_down()
        self.assertEqual((socket.read(), socket.close_code), ([], 1001))
        self.assertEqual(server.connections.open, {})
