"""Okey's side of a tournament: reserved seats, and players who are proven."""

from tests.games.okey.hands import WINNING
from tests.games.okey.room import RoomTestCase, wired
from tests.tournaments.served import begin, points

KEY = "a long secret"
ENTRANTS = [
    {"name": "Ayşe", "key": KEY},
    {"name": "Burak", "address": "10.0.0.2"},
    {"name": "Can", "address": "10.0.0.3"},
    {"name": "House", "bot": "easy"},
]


class TournamentTests(RoomTestCase):
    def setUp(self):
        self.serve("--bots-after", 1)
        self.stack(top="yellow11")
        begin(self.server, "okey", ENTRANTS, format="round-robin", games=1)
        self.ayse = self.player()
        self.ayse.ask("room", "random", player_key=KEY)

    def everyone(self):
        others = [self.player("10.0.0.2"), self.player("10.0.0.3")]
        for player in others:
            player.random()
        for player in (self.ayse, *others):
            player.hear()
        return [self.ayse, *others]

    def test_a_table_deals_once_its_own_people_have_come_and_its_result_counts(self):
        stranger = self.player()
        self.assertRefused(stranger.join(self.ayse), "room-full")
        self.assertNotEqual(stranger.random()[0]["game_id"], self.ayse.room["game_id"])
        self.server.advance(60)
        self.assertEqual(self.ayse.hear(), [])
        players = self.everyone()
        self.assertEqual(len({player.room["game_id"] for player in players}), 1)
        [first] = [player for player in players if player.room["player_id"] == 1]
        first.move("draw")
        first.move("throw", hand=wired(WINNING))
        self.server.advance(1)
        winner = ENTRANTS[players.index(first)]["name"]
        expected = {each["name"]: int(each["name"] == winner) for each in ENTRANTS}
        self.assertEqual(points(self.server), expected)
        self.assertEqual(first.ask("room", "rematch")[-1]["code"], "no-rematch")

    def test_random_takes_an_entrant_back_to_its_seat_after_leaving_or_a_restart(self):
        _, burak, _ = self.everyone()
        room, rack = burak.room, burak.rack
        burak.ask("room", "leave")
        self.assertEqual(burak.random()[0], room)
        self.server = self.server.restart()
        reply, start, *_ = self.player("10.0.0.2").random()
        self.assertEqual((reply["player_id"], start["hand"]), (room["player_id"], rack))

    def test_a_wrong_key_is_refused_and_no_key_reaches_the_inspector(self):
        [refusal] = self.player().ask("room", "random", player_key="wrong")
        self.assertIn("error", refusal)
        notes = str(list(self.ayse.client.protocol.trace.notes))
        self.assertIn("player_key", notes)
        self.assertNotIn(KEY, notes)
