"""The rule of who, in each game: a secret proves, and an address proves nothing."""

import json

from twisted.internet.error import ConnectionLost
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from tests.core.test_turnmatch import GAME as NIM
from tests.core.test_turnmatch import say
from tests.games.einstein.boards import OPENING, serve
from tests.games.okey.room import RoomTestCase
from tests.support.memory import MemoryServer
from tests.tournaments.boards import Board, play_out
from tests.tournaments.served import begin, operate, points, shown

LAB = "10.0.0.1"
ADA = {"name": "Ada", "address": LAB}
BEN = {"name": "Ben", "address": "10.0.0.2"}
CEM = {"name": "Cem", "key": "cem"}


def lose_power(server, client):
    """As TCP reports it, once the client has acknowledged nothing or has come back with a reset."""
    client.closed = True
    client.protocol.connectionLost(Failure(ConnectionLost()))
    server.settle()


class BoardTests(SynchronousTestCase):
    def start(self, first=ADA, says=""):
        self.server = serve()
        begin(self.server, "einstein", [first, BEN, CEM])
        self.ada, self.ben = Board(self.server, LAB, says), Board(self.server, BEN["address"])
        self.server.advance(1)
        self.assertIn(OPENING, self.ada.read())

    def assert_ada_plays_on(self):
        self.server.advance(90)
        play_out(self.ada, self.ben)
        self.assertRegex(self.ada.heard, rb",(win|lose),$")
        self.assertRegex(self.server.get("/api/v1/matches/1")["headline"], "its goal|every piece")

    def test_another_board_at_the_address_never_displaces_the_first(self):
        for says in ("", "key,cem,", "key,wrong,"):
            self.start()
            other = Board(self.server, LAB)
            self.server.advance(1.3)
            other.client.send(says)
            self.assert_ada_plays_on()
            self.assertEqual(other.read(), b"wait,")

    def test_the_holder_is_sent_its_position_and_its_open_prompt(self):
        self.start()
        Board(self.server, LAB)
        self.server.advance(1)
        self.assertEqual(self.ada.read(), OPENING + b"move,3,")

    def test_a_board_that_has_rebooted_gets_its_seat_once_the_old_connection_fails(self):
        self.start()
        rebooted = Board(self.server, LAB)
        self.server.advance(2)
        lose_power(self.server, self.ada.client)
        self.server.advance(1)
        self.ada = rebooted
        self.assert_ada_plays_on()

    def test_an_address_never_gets_a_seat_that_was_taken_with_a_key(self):
        self.start({**ADA, "key": "ada"}, "key,ada,")
        self.ada.client.hang_up()
        for _ in ("before a restart", "after it"):
            other = Board(self.server, LAB)
            self.server.advance(1)
            self.assertEqual(other.read(), b"wait,")
            self.server = self.server.restart()
        self.assertIn(OPENING, Board(self.server, "10.0.0.9", "key,ada,").read())

    def test_a_late_key_or_a_wrong_one_costs_the_address_s_player_nothing(self):
        for key in ("cem", "wrong"):
            self.start()
            self.ada.client.send(f"key,{key},")
            self.server.advance(61)
            self.assertEqual(self.server.get("/api/v1/matches/1")["stopped"], "interrupted")
            self.assertEqual(set(points(self.server).values()), {0})

    def test_two_boards_at_a_registered_address_are_not_both_its_player(self):
        server = serve()
        operate(server, "players", {"players": [ADA]})
        Board(server, LAB), Board(server, LAB)
        names = [each["name"] for each in server.get("/api/v1/matches/1")["participants"]]
        self.assertEqual(names, ["Ada", "Blue"])


class AddedGameTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(NIM, "--nim-turn-timeout", 600)
        begin(self.server, "nim", [{**ADA, "key": "ada"}, BEN])
        self.ada = self.server.connect(LAB)
        say(self.ada, "new")

    def test_a_second_client_at_the_address_is_a_guest_and_never_sees_the_token(self):
        say(self.server.connect(BEN["address"]), "new")
        token = self.ada.read().split()[5]
        other = self.server.connect(LAB)
        other.send("new\n")
        self.server.advance(31)
        self.assertIn(b"1 of 2 seats taken", heard := other.read())
        self.assertNotIn(token, heard)
        self.assertFalse(self.ada.closed)

    def test_nor_does_it_end_the_first_one_s_wait(self):
        self.server.connect(LAB).send("new\n")
        self.server.advance(31)
        say(self.server.connect(BEN["address"]), "new")
        self.assertIn(b"Player 1 to move", self.ada.read())
        self.assertEqual(shown(self.server)["pairings"][0]["state"], "playing")

    def test_the_key_takes_the_seat_and_the_token_that_the_address_saw_is_void(self):
        say(self.server.connect(BEN["address"]), "new")
        _, room, _, _, _, token = self.ada.read().decode().split()[:6]
        owner = self.server.connect("10.0.0.9", self.server.host.plain_wires["nim"])
        owner.send('{"command":"open","key":"ada"}\n')
        self.assertEqual(json.loads(owner.read_writes()[0])["room"], room)
        self.assertIn("has that token", say(self.server.connect(LAB), f"join {room} {token}"))


class OkeyTests(RoomTestCase):
    def setUp(self):
        self.serve()
        bots = [{"name": f"Bot {number}", "bot": "easy"} for number in range(3)]
        begin(self.server, "okey", [{**ADA, "key": "ada"}, *bots])
        self.ada = self.player(LAB)
        self.ada.random()

    def test_a_second_client_at_the_address_gets_a_room_of_its_own(self):
        other = self.player(LAB)
        other.random()
        self.server.advance(31)
        other.hear()
        self.assertNotEqual(other.room["game_id"], self.ada.room["game_id"])
        self.assertEqual((other.rack, self.ada.client.closed), (None, False))

    def test_the_key_takes_the_seat_and_the_token_that_the_address_saw_is_void(self):
        owner = self.player("10.0.0.9")
        owner.ask("room", "random", player_key="ada")
        self.assertEqual(owner.room["game_id"], self.ada.room["game_id"])
        owner.client.hang_up()
        self.assertRefused(self.player(LAB).rejoin(self.ada), "wrong-token")
        self.assertRefused(self.player(LAB).join(self.ada), "token-needed")
        self.assertEqual(self.player().rejoin(owner)[0], owner.room)
