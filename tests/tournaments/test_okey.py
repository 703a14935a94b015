"""Whole Okey tournaments: reserved seats, proven players, and tables that rotate."""

from collections import Counter
from itertools import combinations

from tests.games.okey.hands import WINNING
from tests.games.okey.room import RoomTestCase, wired
from tests.tournaments.served import begin, operate, points, shown

KEY = "a long secret"
ENTRANTS = [
    {"name": "Ayşe", "key": KEY},
    {"name": "Burak", "address": "10.0.0.2"},
    {"name": "Can", "address": "10.0.0.3"},
    {"name": "House", "bot": "easy"},
]
CLASS = [{"name": f"Team {number}", "address": f"10.0.1.{number}"} for number in range(1, 9)]


def win(player):
    """With the stacked deal, seat 1 wins in its first turn."""
    player.move("draw")
    return player.move("throw", hand=wired(WINNING))[-1]


def first_seats(players):
    return [player for player in players if player.room["player_id"] == 1]


class OneTableTests(RoomTestCase):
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
        [first] = first_seats(players)
        win(first)
        self.server.advance(1)
        winner = ENTRANTS[players.index(first)]["name"]
        expected = {each["name"]: int(each["name"] == winner) for each in ENTRANTS}
        self.assertEqual(points(self.server), expected)
        self.assertEqual(first.ask("room", "rematch")[-1]["code"], "no-rematch")

    def test_spectators_see_whose_table_it_is_and_the_operator_cannot_seat_bots(self):
        view = self.server.get("/api/v1/matches/1")["view"]
        self.assertTrue(view["tournament"])
        self.assertEqual(view["names"], [entrant["name"] for entrant in ENTRANTS])
        self.assertIn("its own players", operate(self.server, "matches/1/bots").json()["error"])

    def test_random_takes_an_entrant_back_to_its_seat_after_leaving_or_a_restart(self):
        _, burak, _ = self.everyone()
        room, rack = burak.room, burak.rack
        burak.ask("room", "leave")
        self.assertEqual(burak.random()[0], room)
        self.server = self.server.restart()
        reply, start, *_ = self.player("10.0.0.2").random()
        self.assertEqual((reply["player_id"], start["hand"]), (room["player_id"], rack))

    def test_a_wrong_key_is_refused_and_no_key_reaches_the_inspector(self):
        self.assertRefused(self.player().ask("room", "random", player_key="wrong"), "unknown-key")
        notes = str(list(self.ayse.client.protocol.trace.notes))
        self.assertIn("player_key", notes)
        self.assertNotIn(KEY, notes)

    def test_a_key_is_read_as_a_text_field_of_unity_gives_it(self):
        typed = f" {KEY}\N{ZERO WIDTH SPACE}"
        self.assertEqual(self.player().ask("room", "random", player_key=typed)[0], self.ayse.room)

    def test_a_no_show_forfeits_and_a_bot_makes_up_the_table(self):
        operate(self.server, "tournaments/1/games/1/forfeit", {"player": "Can"})
        self.assertEqual(self.ayse.hear()[-1]["msg"], "Player 3 join the game")
        self.player("10.0.0.2").random()
        self.ayse.hear()
        win(self.ayse)
        self.assertEqual(points(self.server), {"Ayşe": 1, "Burak": 0, "Can": 0, "House": 0})
        self.assertEqual(shown(self.server)["state"], "finished")

    def test_a_table_that_was_cleared_while_nobody_came_is_laid_again(self):
        self.ayse.client.hang_up()
        self.server.advance(3600)
        self.ayse = self.player()
        self.ayse.ask("room", "random", player_key=KEY)
        self.assertEqual(win(*first_seats(self.everyone()))["winner"], 1)
        self.assertEqual(sum(points(self.server).values()), 1)


class ClassTests(RoomTestCase):
    """Eight clients of the original protocol, each known by its address."""

    def setUp(self):
        self.serve("--idle-timeout", 30)
        self.stack(top="yellow11")
        self.connect()

    def connect(self):
        self.players = [self.player(entrant["address"]) for entrant in CLASS]

    def sit_down(self):
        for player in self.players:
            player.random()
        self.hear()

    def hear(self):
        self.server.advance(1)
        heard = [message for player in self.players for message in player.hear()]
        self.assertEqual([message for message in heard if "error" in message], [])

    def test_a_round_robin_with_a_restart_in_every_round_counts_each_game_once(self):
        begin(self.server, "okey", CLASS, format="round-robin")
        wins, met = Counter(), set()
        for _ in range(shown(self.server)["rounds"]):
            self.sit_down()
            seats = [player.room for player in self.players]
            self.server = self.server.restart(after=30)
            self.connect()
            self.sit_down()
            self.assertEqual([player.room for player in self.players], seats)
            for one, other in combinations(range(len(CLASS)), 2):
                if seats[one]["game_id"] == seats[other]["game_id"]:
                    met.add((one, other))
            for first in first_seats(self.players):
                win(first)
                wins[CLASS[self.players.index(first)]["name"]] += 1
            self.hear()
        tournament = shown(self.server)
        self.assertEqual(tournament["state"], "finished")
        self.assertEqual(len(met), 28)
        self.assertEqual(Counter(points(self.server)), wins)
        self.assertEqual(wins.total(), len(tournament["pairings"]))
        self.assertEqual(len(self.server.get("/api/v1/matches")["matches"]), wins.total())

    def test_entrants_who_all_ask_at_once_each_get_their_own_seat(self):
        begin(self.server, "okey", CLASS)
        self.server.commits.hold()
        for player in self.players:
            player.random()
        self.server.commits.release()
        self.hear()
        self.assertEqual(len({(p.room["game_id"], p.room["player_id"]) for p in self.players}), 8)
        self.assertNotIn(None, [player.rack for player in self.players])

    def test_in_a_swiss_random_waits_in_silence_for_the_other_table_to_finish(self):
        begin(self.server, "okey", CLASS, format="swiss", rounds=2)
        self.sit_down()
        early, late = first_seats(self.players)
        win(early)
        self.assertEqual(early.random(), [])
        self.server.advance(45)
        self.assertEqual(early.hear(), [])
        win(late)
        self.server.advance(1)
        [room] = early.hear()
        self.assertEqual(late.random()[0]["game_id"], room["game_id"])

    def test_in_a_pause_a_new_client_is_told_why_it_waits_and_may_ask_for_something_else(self):
        begin(self.server, "okey", CLASS)
        operate(self.server, "tournaments/1/pause")
        named, other, *_ = self.players
        for player in named, other:
            player.ask("room", "random", name="Ayşe")
        self.server.advance(5)
        waiting = {"reply": 0, "msg": "Waiting for the tournament to give you a table"}
        self.assertEqual((named.hear(), other.hear()), ([waiting], [waiting]))
        other.ask("room", "list")
        self.server.advance(1)
        refusal, rooms = other.hear()
        self.assertEqual((refusal["code"], rooms["action"]), ("no-pairing", "list"))
        operate(self.server, "tournaments/1/resume")
        self.server.advance(1)
        self.assertIn("Team 1", [each["name"] for each in named.hear()[0]["players"]])

    def test_one_who_waits_as_the_tournament_ends_gets_an_ordinary_room(self):
        begin(self.server, "okey", CLASS)
        operate(self.server, "tournaments/1/pause")
        waiting, gone, *_ = self.players
        for player in waiting, gone:
            player.random()
        gone.client.hang_up()
        operate(self.server, "tournaments/1/finish")
        self.server.advance(1)
        self.assertEqual([message["player_id"] for message in waiting.hear()], [1])
        self.assertEqual(self.player().random()[0]["player_id"], 2)
