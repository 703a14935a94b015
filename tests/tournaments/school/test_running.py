"""What the operator does while a tournament is on."""

import pickle
from collections import Counter
from itertools import combinations

from attrs import evolve

from boardsvc.games.okey.plugin import GAME as OKEY
from boardsvc.tournaments import arbiter
from boardsvc.tournaments.api import BETWEEN_LARGE_ANSWERS
from tests.support.memory import MemoryServer
from tests.tournaments.school.case import SchoolCase, pupil
from tests.tournaments.served import operate, points, shown


class WithdrawalTests(SchoolCase):
    def withdraw(self, *numbers):
        for number in numbers:
            self.do("tournaments/1/withdraw", player=f"Pupil {number}")

    def test_two_no_shows_who_are_withdrawn_in_turn_score_nothing(self):
        for terms in ({}, {"format": "swiss", "rounds": 1}):
            self.setUp()
            self.begin(2, **terms)
            self.withdraw(1, 2)
            self.assertEqual([*self.results().values()], [[0, 0]])
            self.server = self.server.restart()
            self.assertEqual([*self.results().values()], [[0, 0]])

    def test_so_do_they_if_their_game_was_to_be_played_again_meanwhile(self):
        self.begin(3)
        game = next(
            each["game"]
            for each in self.server.get("/api/v1/tournaments/1")["pairings"]
            if "Pupil 3" not in each["players"]
        )
        self.do(f"tournaments/1/games/{game}/result", scores=[1, 0])
        self.withdraw(1)
        self.do(f"tournaments/1/games/{game}/replay")
        self.withdraw(2)
        pairings = self.server.get("/api/v1/tournaments/1")["pairings"]
        self.assertEqual(pairings[game - 1]["scores"], [0, 0])

    def test_so_do_they_if_one_was_reinstated_meanwhile(self):
        self.begin(4)
        self.withdraw(1, 2)
        self.do("tournaments/1/reinstate", player="Pupil 2")
        self.withdraw(2)
        pairings = self.server.get("/api/v1/tournaments/1")["pairings"]
        [theirs] = [each for each in pairings if {*each["players"]} == {"Pupil 1", "Pupil 2"}]
        self.assertEqual(theirs["scores"], [0, 0])

    def test_reinstated_player_does_not_wait_for_one_who_has_withdrawn_since(self):
        self.begin(4)
        waiting = self.board(2)
        self.withdraw(1)
        waiting.client.hang_up()
        self.withdraw(2)
        self.do("tournaments/1/reinstate", player="Pupil 1")
        pairings = self.server.get("/api/v1/tournaments/1")["pairings"]
        [theirs] = [each for each in pairings if {*each["players"]} == {"Pupil 1", "Pupil 2"}]
        self.assertEqual((theirs["state"], theirs["absent"]), ("forfeit", ["Pupil 2"]))
        self.do("tournaments/1/reinstate", player="Pupil 2")
        pairings = self.server.get("/api/v1/tournaments/1")["pairings"]
        self.assertEqual(pairings[theirs["game"] - 1]["state"], "waiting")

    def test_so_do_two_who_forfeit_in_turn(self):
        self.begin(2)
        for number in (1, 2):
            self.do("tournaments/1/games/1/forfeit", player=f"Pupil {number}")
        self.assertEqual([*self.results().values()], [[0, 0]])

    def test_whoever_was_there_or_has_played_since_keeps_a_win_by_forfeit(self):
        self.begin(4)
        waiting = self.board(2)
        self.withdraw(1)
        waiting.client.hang_up()
        self.play(3, 4)
        self.withdraw(2, 3)
        beaten = {
            game for game, scores in self.results().items() if "Pupil 1" in game and any(scores)
        }
        self.assertEqual(len(beaten), 3)

    def test_a_withdrawn_player_never_wins(self):
        self.begin(3)
        for game in self.games():
            if "Pupil 1" in game["players"]:
                scores = [int(name == "Pupil 1") for name in game["players"]]
                self.do(f"tournaments/1/games/{game['game']}/result", scores=scores)
        self.withdraw(1)
        self.assertEqual(self.standings("name", "rank", "points")[-1], ("Pupil 1", 3, 2))

    def test_a_withdrawal_is_undone_even_after_it_ended_the_tournament(self):
        self.begin(2)
        self.withdraw(1, 2)
        self.do("tournaments/1/reinstate", player="Pupil 2")
        self.assertEqual(points(self.server), {"Pupil 2": 1, "Pupil 1": 0})
        self.do("tournaments/1/reinstate", player="pupil 1")
        self.assertEqual(shown(self.server)["awaited"], ["Pupil 1", "Pupil 2"])
        self.play(1, 2)
        self.assertEqual([game["state"] for game in self.games()], ["played"])

    def test_in_a_swiss_it_opens_only_the_present_round(self):
        self.begin(4, format="swiss", rounds=3)
        self.withdraw(1)
        self.decide_round()
        self.do("tournaments/1/reinstate", player="Pupil 1")
        self.assertEqual(self.games()[0]["state"], "forfeit")
        self.decide_round()
        self.assertIn("Pupil 1", [name for game in self.games()[-2:] for name in game["players"]])


class LatecomerTests(SchoolCase):
    def meetings(self):
        return Counter(
            it for game in self.games() for it in combinations(sorted(game["players"]), 2)
        )

    def test_in_a_round_robin_it_meets_everyone(self):
        self.begin(3, games=2)
        self.play(1, 2)
        self.do("tournaments/1/withdraw", player="Pupil 3")
        self.do("tournaments/1/enter", **pupil(4))
        self.server = self.server.restart()
        self.assertEqual((len(self.meetings()), set(self.meetings().values())), (6, {2}))
        self.play(1, 4)
        self.assertEqual(self.standings("name", "played").count(("Pupil 4", 3)), 1)
        self.assertIn("has entered already", self.refused("tournaments/1/enter", name="Pupil 4"))
        self.assertIn("no registered player", self.refused("tournaments/1/enter", name="Pupil 5"))

    def test_in_a_swiss_it_is_paired_from_the_next_round(self):
        self.begin(3, format="swiss", rounds=2)
        self.do("tournaments/1/enter", **pupil(4))
        self.decide_round()
        self.assertEqual(len(self.games()), 3)
        self.assertIn("last round", self.refused("tournaments/1/enter", **pupil(5)))

    def test_at_tables_of_four_the_rounds_that_have_not_begun_are_drawn_again(self):
        self.server = MemoryServer(OKEY)
        self.begin(8, "okey")
        self.do("tournaments/1/enter", **pupil(9))
        self.assertEqual((len(self.meetings()), set(self.meetings().values())), (36, {3}))
        self.do("tournaments/1/games/1/result", scores=[1, 0, 0, 0])
        first_round = self.games()[:2]
        self.do("tournaments/1/enter", **pupil(10))
        self.assertEqual((self.games()[:2], len(self.meetings())), (first_round, 45))


class SizeTests(SchoolCase):
    def size(self, query):
        return operate(self.server, f"tournaments/size?kind=einstein&{query}", method="GET").json()

    def test_a_long_round_robin_comes_with_a_swiss_to_take_its_place(self):
        swiss = {"games": 150, "games_each": 10, "rounds": 5}
        self.assertEqual(
            self.size("entrants=30&games=2"), {"games": 870, "games_each": 58, "swiss": swiss}
        )
        self.assertEqual(self.size("entrants=5"), {"games": 10, "games_each": 4, "swiss": None})
        self.assertIn("needs 2 to 128", self.size("entrants=1")["error"])


class SpectatorTests(SchoolCase):
    def test_one_who_follows_is_sent_only_the_games_that_have_changed(self):
        self.begin(6)
        before = shown(self.server)
        path = f"/api/v1/tournaments/1?changes=true&since={before['version']}"
        self.assertNotIn("pairings", self.server.get(path))
        self.do("tournaments/1/games/7/result", scores=[1, 0])
        changes = self.server.get(path)
        self.assertEqual((changes["pairings"], changes["kept"]), (self.games()[6:7], 15))
        self.do("players/1/rename", name="Ada")
        self.assertEqual(self.server.get(path)["pairings"], self.games())
        self.assertIn("Ada", points(self.server))

    def test_changes_add_up_to_the_games_that_a_new_server_shows(self):
        self.server = MemoryServer(OKEY)
        self.begin(8, "okey")
        seen = shown(self.server)
        games = seen["pairings"]
        for path, fields in (
            ("games/1/result", {"scores": [1, 0, 0, 0]}),
            ("withdraw", {"player": "Pupil 2"}),
            ("enter", pupil(9)),
            ("reinstate", {"player": "Pupil 2"}),
            ("games/1/replay", {}),
        ):
            self.do(f"tournaments/1/{path}", **fields)
            seen = self.server.get(f"/api/v1/tournaments/1?changes=true&since={seen['version']}")
            known = {each["game"]: each for each in (*games, *seen["pairings"])}
            games = [known[number] for number in range(1, seen["kept"] + 1)]
            self.assertEqual(games, self.games(), path)
        self.server = self.server.restart()
        self.assertEqual(games, self.games())

    def test_all_games_of_a_large_one_go_to_one_spectator_at_a_time(self):
        self.begin(64)
        asking = [self.server.request("GET", "/api/v1/tournaments/1") for _ in range(3)]
        asking.pop(1).client.hang_up()
        self.server.advance(1.5 * BETWEEN_LARGE_ANSWERS)
        self.assertEqual([each.status for each in asking], [200, None])
        first = asking[0].json()
        self.assertEqual([each["game"] for each in first["pairings"]], [*range(1, 2017)])

        self.do("tournaments/1/games/7/result", scores=[1, 0])
        changes = self.server.get(f"/api/v1/tournaments/1?changes=true&since={first['version']}")
        self.assertEqual([each["game"] for each in changes["pairings"]], [7])

        self.do("players/1/rename", name="Ada")
        self.server.advance(BETWEEN_LARGE_ANSWERS)
        self.assertIn(b'"Ada"', asking[1].body)
        self.assertNotIn(b'"Pupil 1"', asking[1].body)

    def test_a_worker_gets_the_whole_score_sheet(self):
        self.begin(7, format="swiss", rounds=3)
        self.do("tournaments/1/withdraw", player="Pupil 2")
        self.do("tournaments/1/pause")
        self.decide_round()
        sheet = self.server.tournaments.state.tournaments[1].score_sheet()
        sent = pickle.loads(pickle.dumps(sheet))
        self.assertEqual(sent, evolve(sheet, byes={1: [7]}, withdrawn=[2]))
        self.assertEqual(arbiter.rank(sent), arbiter.rank(sheet))
        self.assertEqual(arbiter.pair(sent, 2), arbiter.pair(sheet, 2))

    def test_standings_are_worked_out_once_for_all_who_ask_meanwhile(self):
        self.begin(4)
        workers = self.server.tournaments.desk._workers
        workers.hold()
        asking = [self.server.request("GET", "/api/v1/tournaments/1") for _ in range(200)]
        asking.pop(0).client.hang_up()
        workers.release_one()
        self.server.advance(1)
        self.assertEqual({each.status for each in asking}, {200})
