"""TurnMatch and Rooms, played through the Nim example."""

import sys

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import StopReason
from tests.support.checkout import ROOT
from tests.support.memory import MemoryServer

sys.path.append(str(ROOT / "examples" / "nim"))
from boardsvc_nim.plugin import GAME

sys.path.pop()  # or the tests that follow would find Nim among the plugins


def say(client, line):
    client.send(f"{line}\n".encode())
    return client.read().decode()


class RoomCase(SynchronousTestCase):
    def open(self, *flags):
        self.server = MemoryServer(GAME, *flags)
        self.first = self.server.connect()
        _, self.room, _, _, _, self.token = say(self.first, "new").split()[:6]

    def start(self, *flags):
        self.open(*flags)
        self.second = self.server.connect()
        say(self.second, f"join {self.room}")
        self.first.read()

    def rejoin(self):
        client = self.server.connect()
        return client, say(client, f"join {self.room} {self.token}")

    def match(self):
        return self.server.get("/api/v1/matches/1")


class SeatTests(RoomCase):
    def test_second_client_starts_the_game(self):
        self.open()
        self.assertIn("not started", say(self.first, "take 1"))
        heard = say(self.server.connect(), f"join {self.room}")
        self.assertRegex(heard, r"^room \w+ seat 2 token \w+\n.*\n15 sticks left. Player 1 to move")
        self.assertEqual(self.first.read(), b"15 sticks left. Player 1 to move\n")

    def test_nobody_else_gets_a_seat_or_a_move(self):
        self.start()
        self.first.hang_up()
        stranger = self.server.connect()
        self.assertIn("room is full", say(stranger, f"join {self.room}"))
        self.assertIn("no seat in this room has that token", say(stranger, f"join {self.room} x"))
        self.assertIn("no seat yet", say(stranger, "take 1"))
        self.assertIn("Player 1 is to move", say(self.second, "take 1"))
        self.assertIn("a seat already", say(self.second, "new"))

    def test_token_replaces_a_stale_connection_even_on_a_full_disk(self):
        self.start()
        self.server.disk.fill()
        _, heard = self.rejoin()
        self.assertRegex(heard, "seat 1 .*\n15 sticks left. Player 1 to move\n$")
        self.assertIn(b"another connection took your seat", self.first.read())

    def test_token_rejoins_after_a_crash(self):
        self.start()
        say(self.first, "take 2")
        self.server = self.server.restart()
        self.assertIn("13 sticks left. Player 2 to move", self.rejoin()[1])

    def test_seat_that_was_left_before_the_start_goes_to_the_next(self):
        self.open()
        self.first.hang_up()
        self.assertEqual(self.match()["participants"], [])
        self.assertIn("seat 1", say(self.server.connect(), f"join {self.room}"))
        self.assertIn("no seat in this room has that token", self.rejoin()[1])

    def test_room_that_could_not_be_stored_leaves_no_trace(self):
        server = MemoryServer(GAME)
        server.disk.fill()
        self.assertIn("cannot save", say(server.connect(), "new"))
        self.assertEqual(list(server.registry), [])

    def test_spectators_get_no_room_token_or_address(self):
        self.start()
        shown = str(self.server.get("/api/v1/matches/1/events")) + str(self.match())
        for secret in (self.room, self.token, "127.0.0.1"):
            self.assertNotIn(secret, shown)


class ClockTests(RoomCase):
    def test_bot_plays_the_turn_of_a_slow_person(self):
        self.start()
        self.server.advance(59)
        say(self.first, "take 9")
        self.server.advance(1)
        self.assertEqual(self.second.read(), b"12 sticks left. Player 2 to move\n")

    def test_rejoining_buys_no_time(self):
        self.start()
        self.server.advance(59)
        self.rejoin()
        self.server.advance(1)
        self.assertEqual(self.match()["view"]["sticks"], 12)

    def test_no_clock_runs_while_nobody_is_connected(self):
        self.start()
        self.first.hang_up()
        self.second.hang_up()
        self.server.advance(500)
        self.rejoin()
        self.server.advance(59)
        self.assertEqual(self.match()["view"]["sticks"], 15)


class ResultTests(RoomCase):
    def test_bot_fills_the_room_wins_and_is_scored(self):
        self.open("--bots-after", "5")
        self.server.advance(5)
        self.assertEqual([each["score"] for each in self.match()["participants"]], [None, None])
        while not self.first.closed:
            heard = say(self.first, "take 1")
        self.assertTrue(heard.endswith("0 sticks left. Player 2 won\n"))
        self.assertEqual(
            self.match()["participants"],
            [
                {"seat": "1", "name": "Player 1", "bot": False, "score": 0},
                {"seat": "2", "name": "Bot", "bot": True, "score": 1},
            ],
        )

    def test_bot_falls_back_on_a_legal_move(self):
        self.open("--bots-after", "0")
        self.server.workers.broken = True
        self.assertIn("13 sticks left. Player 1 to move", say(self.first, "take 1"))

    def test_stopped_match_has_no_scores(self):
        self.start()
        self.server.registry.live(1).stop(StopReason.OPERATOR)
        match = self.match()
        self.assertEqual(match["headline"], "Stopped with no winner")
        self.assertEqual([each["score"] for each in match["participants"]], [None, None])
