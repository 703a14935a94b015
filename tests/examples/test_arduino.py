"""The Arduino library and its sketch, compiled for an Uno and run on a simulated one."""

import re
import socket
import subprocess

from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from boardsvc.games.einstein import rules, wire
from tests.examples import avr
from tests.support.child import Child
from tests.support.live import LiveServer
from tests.support.process import BIN
from tests.support.serial import Cable

PLAY = avr.LIBRARY / "examples/Play/Play.ino"
OPENING = wire.update(rules.START)
OPENING_BOARD = "012..34...5...6...78..9ab"


def simulate(sketch, heard):
    command = [avr.simulator(), avr.firmware(sketch)]
    return subprocess.run(command, input=heard, capture_output=True, timeout=90, check=True)


class LibraryTests(TestCase):
    skip = avr.MISSING

    def events(self, heard):
        said = simulate(avr.HERE / "Probe.ino", heard).stdout.decode()
        self.assertEqual(said[:6], "start,")
        return said[6:].splitlines()

    def test_each_instruction_is_one_event(self):
        self.assertEqual(
            self.events(b"wait," + OPENING + b"move,3,win,abort,lose,"),
            ["waiting", OPENING_BOARD, "turn 3 11 6 10", "won", "aborted", "abort,"],
        )

    def test_steps_agree_with_the_rules_for_both_sides_on_every_cell(self):
        heard, expected = b"", []
        for piece in (0, 11):
            for cell in range(25):
                cells = tuple(cell if each == piece else rules.DEAD for each in range(12))
                heard += wire.update(cells) + wire.prompt(piece)
                expected.append(sorted(move.cell for move in rules.moves_of(cells, piece)))
        turns = [line.split()[2:] for line in self.events(heard) if line.startswith("turn")]
        self.assertEqual([sorted(map(int, turn)) for turn in turns], expected)

    def test_line_ends_and_a_modem_s_chatter_are_skipped(self):
        noise = b"\r\nSEND OK\r\n,,\0updated,winner,\xff\xfe," + b"9" * 300 + b","
        self.assertEqual(
            self.events(noise + OPENING.replace(b",", b",\r\n") + b"move,0,"),
            [OPENING_BOARD, "turn 0 6 1 5"],
        )

    def test_no_turn_is_raised_on_a_position_that_is_in_doubt(self):
        for damaged in (
            b"update,0,1,2,move,3,",
            OPENING.replace(b"14,", b"114,") + b"move,3,",
            OPENING[3:] + b"move,3,",
            b"move,12,",
            b"move,-1,",
        ):
            self.assertEqual(self.events(OPENING + damaged), [OPENING_BOARD], damaged)

    async def test_board_that_was_reset_in_a_game_asks_until_it_is_told_the_position(self):
        uno = Child(self, avr.simulator(), avr.firmware(PLAY), stdin=subprocess.PIPE, bufsize=0)
        uno.process.stdin.write(b"23,24,move,3,")
        await uno.says("start,start,")
        uno.process.stdin.write(OPENING + b"move,3,")
        await uno.says("move,3,11,")
        self.assertEqual(uno.output.count("move"), 1)

    def test_library_takes_under_200_bytes_of_ram_and_no_heap(self):
        played = simulate(PLAY, b"wait," + OPENING + b"move,3," + OPENING + b"move,4,win,")
        self.assertEqual(played.stdout, b"start,move,3,11,move,4,12,")
        self.assertIn(b"led 1", played.stderr)
        peak = int(re.search(rb"ram (\d+)", played.stderr)[1])
        bare = avr.static_ram(avr.firmware(avr.HERE / "Bare.ino", with_library=False))
        static = avr.static_ram(avr.firmware(PLAY))
        # The whole stack is put down to the library.
        self.assertTrue(bare < static < peak < bare + 200, (bare, static, peak))
        self.assertNotRegex(avr.call("avr-nm", "-C", avr.firmware(PLAY)), "malloc|String::")


class GameTests(TestCase):
    skip = avr.MISSING
    timeout = 240

    async def serve(self):
        games = [game for game in find_games() if game.record.kind == "einstein"]
        return await LiveServer.start(self, games, "--rough-network", "--bots-after", 0)

    async def assert_played_out(self, server, match_id):
        """The board must have won or lost by moves alone. Gives whether it won."""
        ending = (await server.get(f"/api/v1/matches/{match_id}/events"))["events"][-1]
        self.assertEqual(ending["type"], "won")
        self.assertIn(ending["by"], ("goal", "capture"))
        # A connection that opens in the middle of a `start,` hears an unknown word.
        refused = {code for _, code in server.service.host.inspector.refusals}
        self.assertEqual(refused - {"unknown-word"}, set())
        return ending["side"] == "red"

    async def test_sketch_finishes_a_game_against_the_bot_with_its_uart_joined_to_the_server(self):
        command = avr.simulator(), avr.firmware(PLAY)
        server = await self.serve()
        with socket.create_connection(("127.0.0.1", server.ports["einstein"])) as uart:
            uno = Child(self, *command, stdin=uart, stdout=uart)
        self.assertEqual(await uno.status(), 0)
        won = await self.assert_played_out(server, 1)
        self.assertEqual("led 1" in uno.output, won)

    async def test_sketch_plays_game_after_game_through_the_bridge(self):
        command = avr.simulator(), avr.firmware(PLAY)
        server, cable = await self.serve(), Cable(self).plug_in()
        Child(self, *command, stdin=cable.fd, stdout=cable.fd)
        where = ("--host", "127.0.0.1", "--port", server.ports["einstein"])
        bridge = Child(self, BIN / "boardsvc", "bridge", cable.path, *where)
        await bridge.says("the board ", times=2)
        won = [await self.assert_played_out(server, match_id) for match_id in (1, 2)]
        reported = re.findall("the board (won|lost)", bridge.output)[:2]
        self.assertEqual(reported, ["won" if each else "lost" for each in won])
