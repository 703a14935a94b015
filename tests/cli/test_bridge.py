"""The serial bridge, between a pseudo-terminal and real sockets."""

import signal
import termios
from pathlib import Path

from twisted.internet import defer, endpoints, protocol, reactor, task
from twisted.internet.testing import MemoryReactorClock
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.game import find_games
from boardsvc.games.einstein.bridge import LOOK_EVERY, PAUSE, Bridge
from boardsvc.games.einstein.bridge.debug_lines import MAX_SHOWN, DebugLines
from boardsvc.games.einstein.bridge.device import Device
from boardsvc.games.einstein.bridge.story import Story
from boardsvc.games.einstein.bridge.trace import GATHER_SECONDS
from tests.support.child import Child
from tests.support.live import LiveServer, Socket
from tests.support.process import BIN, eventually, free_ports, run
from tests.support.serial import Cable

OPENING = b"update,0,1,2,5,6,10,14,18,19,22,23,24,"


class TappedDevice:
    def __init__(self, *arguments):
        self._device = Device(*arguments)
        self.path, self.baud, self.heard = self._device.path, self._device.baud, b""

    def open(self, protocol):
        def tap(data, receive=protocol.dataReceived):
            self.heard += data
            receive(data)

        self.board, protocol.dataReceived = protocol, tap
        self._device.open(protocol)


class BridgeTests(TestCase):
    """The test plays both the board and the server, and winds the bridge's clock."""

    def setUp(self):
        self.cable = Cable(self)
        self.clock = task.Clock()
        self.reports = []
        [self.port] = free_ports(1)
        self.accepted = []

    def listen(self):
        def accept():
            self.accepted.append(socket := Socket())
            self.addCleanup(socket.close)
            return socket

        factory = protocol.Factory.forProtocol(accept)
        self.addCleanup(reactor.listenTCP(self.port, factory, interface="127.0.0.1").stopListening)

    def start(self, server=None, **options):
        server = server or endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", self.port)
        self.device = TappedDevice(reactor, str(self.cable.path), 9600)
        bridge = Bridge(
            self.device, server, "the server", self.clock, self.reports.append, **options
        )
        running = defer.Deferred.fromCoroutine(bridge.run())
        running.addErrback(lambda failure: failure.trap(defer.CancelledError))
        self.addCleanup(lambda: running.cancel() or task.deferLater(reactor, 0))

    async def next_connection(self):
        await eventually(self.clock.getDelayedCalls)
        self.clock.advance(PAUSE)
        await eventually(lambda: self.accepted and self.reports[-1].startswith("connected"))
        return self.accepted.pop()

    async def joined(self, **options):
        self.cable.plug_in()
        self.listen()
        self.start(**options)
        return await self.next_connection()

    def reported(self, start):
        return eventually(lambda: self.reports[-1].startswith(start))

    async def test_every_byte_value_passes_unchanged_both_ways(self):
        server, data = await self.joined(), bytes(range(256))
        server.send(data)
        self.assertEqual(await self.cable.until(b"\xff"), data)
        self.cable.send(data)
        self.assertEqual(await server.until(b"\xff"), data[:-1])

    async def test_debug_lines_are_shown_and_not_sent_and_the_trace_has_the_rest(self):
        server = await self.joined(trace=True)
        server.send("move,3,")
        await self.cable.until(b"move,3,")
        self.cable.send(b"# sensor \x1b[2J abort,\r\nke")
        self.assertEqual(await server.until(b"ke"), b"")
        self.cable.send(b"y,sesame,")
        self.assertEqual(await server.until(b"sesame,"), b"y,")
        self.clock.advance(GATHER_SECONDS)
        self.assertEqual(self.reports[2:4], ["server> move,3,", "board: # sensor \\x1b[2J abort,"])
        self.assertEqual(self.reports[4:], ["board> key,******,"])

    async def test_board_has_time_to_boot_before_it_is_given_a_seat(self):
        self.cable.plug_in()
        self.start()
        self.assertEqual([call.getTime() for call in self.clock.getDelayedCalls()], [PAUSE])

    async def test_each_game_gets_a_new_connection(self):
        server = await self.joined()
        for ending, report in (
            (b"win,", "the board won"),
            (b"lose,", "the board lost"),
            (b"abort,", "the game was aborted"),
        ):
            server.send(OPENING + ending)
            server.transport.loseConnection()
            await self.reported(report)
            server = await self.next_connection()
            server.send("wait,")
            self.assertEqual(await self.cable.until(b"wait,"), OPENING + ending + b"wait,")

    async def test_what_a_board_says_between_games_does_not_reach_the_next(self):
        server = await self.joined()
        server.transport.loseConnection()
        await self.reported("the connection was lost")
        self.cable.send(b"abort,")
        await eventually(lambda: self.device.heard == b"abort,")
        server = await self.next_connection()
        self.cable.send(b"start,")
        self.assertEqual(await server.until(b","), b"start")

    async def test_board_is_told_when_the_server_vanishes(self):
        server = await self.joined()
        for last, heard in ((b"move,3,", b"move,3,abort,"), (b"upd", b"upd,abort,")):
            server.send(last)
            server.transport.loseConnection()
            self.assertEqual(await self.cable.until(b"abort,"), heard)
            server = await self.next_connection()

    async def test_unplugging_ends_the_game_and_plugging_in_starts_another(self):
        server = await self.joined()
        self.cable.unplug()
        await server.closed
        self.assertEqual(self.reports[-1], f"{self.cable.path} was unplugged")
        self.clock.pump([LOOK_EVERY] * 5)
        self.assertIn("unplugged", self.reports[-2])  # and just one report of the wait
        self.cable.plug_in()
        self.clock.advance(LOOK_EVERY)
        (await self.next_connection()).send("wait,")
        self.assertEqual(await self.cable.until(b","), b"wait,")

    async def test_board_and_server_may_both_come_late(self):
        self.start()
        waiting = f"cannot open {self.cable.path}: No such file or directory; waiting for it"
        self.assertEqual(self.reports, [waiting])
        self.cable.plug_in()
        self.clock.pump([LOOK_EVERY, PAUSE])
        await self.reported("cannot reach the server")
        self.listen()
        (await self.next_connection()).send("wait,")
        self.assertEqual(await self.cable.until(b","), b"wait,")

    async def test_command_gives_the_name_and_key_on_each_connection(self):
        self.cable.plug_in()
        self.listen()
        command = ("bridge", self.cable.path, "--host", "127.0.0.1", "--port", self.port)
        Child(self, BIN / "boardsvc", *command, "--name", "Équipe 3", "--key", "Open Sesame")
        for _ in range(2):
            server = await eventually(lambda: self.accepted and self.accepted.pop(), 60)
            self.assertEqual(
                await server.until(b",key,Open Sesame,"), "explain,name,Équipe 3".encode()
            )
            server.transport.loseConnection()

        failed = await run("boardsvc", *command, "--name", "Smith, Ann")
        self.assertIn("--name: must have no comma", failed.stderr)

    async def test_host_name_that_cannot_be_one_is_reported(self):
        self.cable.plug_in()
        self.start(endpoints.HostnameEndpoint(MemoryReactorClock(), "a..b", self.port))
        self.clock.advance(PAUSE)
        self.assertRegex(self.reports[-1], "cannot reach .* invalid hostname: a..b")

    async def test_server_is_not_read_faster_than_the_board_listens(self):
        server, flood = await self.joined(), bytes(300_000) + b"win,"
        server.send(flood)
        await eventually(lambda: self.device.board.other.transport not in reactor.getReaders())
        self.assertEqual(await self.cable.until(b"win,"), flood)


class CommandTests(TestCase):
    async def test_board_plays_through_the_command_and_a_second_bridge_is_turned_away(self):
        games = [game for game in find_games() if game.record.kind == "einstein"]
        server = await LiveServer.start(self, games)
        cable = Cable(self).plug_in()
        command = ("bridge", cable.path, "--host", "127.0.0.1", "--port", server.ports["einstein"])
        bridge = Child(self, BIN / "boardsvc", *command, "--baud", 115200)
        self.assertEqual(await cable.until(b","), b"wait,")

        second = await run("boardsvc", *command)
        reason = f"cannot open {cable.path}: another program is using it"
        self.assertEqual(second.stderr, f"boardsvc bridge: {reason}\n")
        self.assertEqual(termios.tcgetattr(cable.host_fd)[4], termios.B115200)

        opponent = await server.connect("einstein")
        self.assertEqual(await cable.until(b"move,"), OPENING + b"move,")
        cable.unplug()
        self.assertEqual(await opponent.rest(), OPENING + b"abort,")
        await bridge.says("waiting for it")
        cable.plug_in()
        await cable.until(b"wait,")
        bridge.process.send_signal(signal.SIGINT)
        self.assertEqual(await bridge.status(), 130)
        self.assertNotIn("Traceback", bridge.output)

    async def test_a_refused_key_is_warned_of_and_the_board_hears_nothing_of_it(self):
        games = [game for game in find_games() if game.record.kind == "einstein"]
        server, cable = await LiveServer.start(self, games), Cable(self).plug_in()
        command = ("bridge", cable.path, "--host", "127.0.0.1", "--port", server.ports["einstein"])
        bridge = Child(self, BIN / "boardsvc", *command, "--key", "nobodys")
        await bridge.says("warning: the key was refused, so the board plays as a guest")
        await server.connect("einstein")
        self.assertEqual(await cable.until(b"move,"), b"wait," + OPENING + b"move,")

    async def test_what_is_not_a_serial_port_fails_in_one_line(self):
        (file := Path(self.mktemp())).touch()
        failed = await run("boardsvc", "bridge", file, "--port", *free_ports(1))
        reason = f"cannot open {file}: it is not a serial port that can do 9600 baud"
        self.assertEqual((failed.returncode, failed.stderr), (1, f"boardsvc bridge: {reason}\n"))


class DebugLineTests(SynchronousTestCase):
    def test_how_the_bytes_are_cut_makes_no_difference(self):
        data = b"#a\nmove,3,7,#b, c\r\n#d\nname,#1 team,name,Team #2,\n#e\nabort,"
        for size in range(1, len(data)):
            shown = []
            lines = DebugLines(shown.append)
            rest = b"".join(lines.strip(data[n : n + size]) for n in range(0, len(data), size))
            self.assertEqual(rest, b"move,3,7,name,#1 team,name,Team #2,\nabort,")
            self.assertEqual(shown, ["a", "b, c", "d", "e"])

    def test_only_the_start_of_a_long_line_is_kept(self):
        shown = []
        lines = DebugLines(shown.append)
        rest = [lines.strip(data) for data in (b"#", *[b"x" * 8000] * 100, b"\nabort,")]
        self.assertEqual((b"".join(rest), shown), (b"abort,", ["x" * MAX_SHOWN]))


class StoryTests(SynchronousTestCase):
    def test_a_loss_is_explained_from_the_wire(self):
        asked = OPENING + b"move,4,"
        for exchange, why in [
            (
                (asked, b"move,4,7,", b"update,24,1,2,5,7,10,0,18,19,22,23,-1,"),
                "the opponent's piece 6 reached cell 0",
            ),
            (
                (OPENING + b"move,7,", b"", b"update,1,-1,2,5,6,10" + b",-1" * 6 + b","),
                "all its pieces were captured",
            ),
            ((asked, b"", b""), "its time ran out, 600 s after `move,4,`"),
            ((asked, b"abort,", b""), "it sent `abort,`"),
            (
                (asked, b"move,4,5,", asked * 99),
                "99 of its answers to `move,4,`, with that piece on cell 6, were refused; "
                "the last was `move,4,5,`",
            ),
        ]:
            story = Story(clock := task.Clock())
            story.server_said(exchange[0])
            story.board_said(exchange[1])
            clock.advance(600)
            for byte in exchange[2] + b"lose,":
                story.server_said(bytes([byte]))
            self.assertEqual(story.outcome, f"the board lost: {why}")
