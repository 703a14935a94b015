"""A game from another package gets tournaments with no code of its own."""

from twisted.internet.defer import ensureDeferred
from twisted.trial.unittest import SynchronousTestCase

from tests.core.test_turnmatch import GAME, say
from tests.support.memory import MemoryServer
from tests.tournaments.served import begin, points, shown

PLAYERS = [{"name": "Ada", "address": "10.0.0.1"}, {"name": "Ben", "address": "10.0.0.2"}]


class NimTests(SynchronousTestCase):
    def begin(self, players=PLAYERS, **terms):
        self.server = MemoryServer(GAME)
        begin(self.server, "nim", players, **terms)

    def enter(self, number):
        client = self.server.connect(f"10.0.0.{number}")
        client.send("new\n")
        return client

    def test_whole_tournament_with_a_bot(self):
        self.begin([*PLAYERS, {"name": "House", "bot": "hard"}], games=2)
        clients = {number: self.enter(number) for number in (1, 2)}
        for _ in range(200):
            if shown(self.server)["state"] == "finished":
                break
            for number, client in clients.items():
                if client.closed:
                    clients[number] = self.enter(number)
                else:
                    client.send("take 1\n")
        self.assertEqual(points(self.server), {"House": 4, "Ada": 1, "Ben": 1})

    def test_key_proves_a_player(self):
        self.begin([PLAYERS[0], {"name": "Cem", "key": "secret"}])
        self.enter(1)
        cem = self.server.connect("10.0.0.9")
        self.successResultOf(ensureDeferred(cem.protocol.open_room(key="secret")))
        self.server.settle()
        self.assertIn(b"Player 1 to move", cem.read())

    def test_entrant_sits_with_nobody_else(self):
        self.begin()
        room = say(self.server.connect(), "new").split()[1]
        self.assertIn("in a tournament", say(self.server.connect("10.0.0.1"), f"join {room}"))

    def test_slow_player_forfeits_and_no_bot_plays_for_it(self):
        self.begin()
        self.enter(1), self.enter(2)
        first, second = shown(self.server)["pairings"][0]["players"]
        self.server.advance(60)
        self.assertEqual(points(self.server), {first: 0, second: 1})

    def test_after_a_crash_each_gets_its_seat_back_or_the_game_is_played_again(self):
        self.begin()
        self.enter(1), self.enter(2)
        second = 1 if shown(self.server)["pairings"][0]["players"][1] == "Ada" else 2
        self.server = self.server.restart()
        self.assertIn(b"seat 2", self.enter(second).read())
        self.server.advance(62)
        [game] = shown(self.server)["pairings"]
        self.assertEqual((game["state"], game["scores"]), ("waiting", None))
