"""Every page and export tells the same result."""

import json
from random import Random

from openskill.models import PlackettLuce
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.tournaments.events import Played
from boardsvc.tournaments.ratings import Ratings
from boardsvc.tournaments.state import State
from tests.tournaments.boards import play_out
from tests.tournaments.school.case import SchoolCase


class CorrectionTests(SchoolCase):
    def setUp(self):
        super().setUp()
        self.begin(2)
        self.play(1, 2)
        [self.game] = self.games()
        self.turned = self.game["scores"][::-1]

    def stored_scores(self):
        return [each["score"] for each in self.server.get("/api/v1/matches/1")["participants"]]

    def test_it_reaches_the_match_its_export_the_players_pages_and_the_ratings(self):
        self.do("tournaments/1/games/1/result", scores=self.turned)
        winner = self.game["players"][self.turned.index(1)]
        seat = ["red", "blue"][self.turned.index(1)]
        [match] = self.server.get("/api/v1/matches")["matches"]
        self.assertEqual((match["winner"], self.stored_scores()), (seat, self.turned))
        self.assertEqual(match["headline"], f"{seat.title()} won, by the operator's ruling")
        self.assertEqual(
            json.loads(self.body("matches/1/export").splitlines()[-1])["scores"][seat], 1
        )
        page = self.server.get(f"/api/v1/players/{winner[-1]}")
        self.assertEqual([(it["score"], it["how"]) for it in page["games"]], [(1, "corrected")])
        self.assertGreater(page["ratings"][0]["rating"], 25)
        self.assertEqual(self.table("games")[0][f"{seat} score"], "1")

    def test_a_match_that_is_played_again_has_no_result(self):
        self.do("tournaments/1/games/1/replay")
        self.assertEqual(self.stored_scores(), [None, None])
        page = self.server.get("/api/v1/players/1")
        self.assertEqual((page["games"], page["ratings"]), ([], []))

    def test_a_crash_between_the_ruling_and_the_match_only_delays_it(self):
        self.server.commits.hold()
        self.server.request(
            "POST",
            "/api/v1/operator/tournaments/1/games/1/result",
            {"scores": self.turned},
            {"Authorization": "Bearer the-operator"},
        )
        self.server.commits.release_one()
        self.server = self.server.restart()
        self.assertEqual(self.games()[0]["scores"], self.turned)
        self.assertEqual(self.stored_scores(), self.game["scores"])
        self.server.advance(11)
        self.assertEqual(self.stored_scores(), self.turned)


class OwnPageTests(SchoolCase):
    def test_it_has_the_next_game_and_every_result(self):
        self.begin(4)
        self.play(1, 2)
        self.board(1), self.board(3)
        self.do("tournaments/1/withdraw", player="Pupil 3")
        self.do("tournaments/1/pause")
        page = self.own_page("key 1").json()
        results = [(each["opponents"], each["how"]) for each in page["games"]]
        self.assertEqual(results, [(["Pupil 3"], "forfeit"), (["Pupil 2"], "played")])
        self.assertEqual(page["games"][0]["score"], 1)
        [held] = page["tournaments"]
        self.assertEqual((held["opponents"], held["paused"]), (["Pupil 4"], True))

    def test_it_needs_the_key_and_has_only_its_own_clients_refusals(self):
        self.begin(2)
        one, _ = self.board(1), self.board(2)
        one.client.send("jump,")
        own, other = (self.own_page(f"key {n}").json()["refusals"] for n in (1, 2))
        self.assertEqual(
            ([each["reason"] for each in own], other), ([one.client.refusals[0][1]], [])
        )
        self.assertEqual([self.own_page(key).status for key in ("", "key 3")], [403, 403])

    def test_the_games_csv_has_the_ending_the_illegal_moves_and_the_time_a_move(self):
        self.begin(2)
        boards = {f"Pupil {number}": self.board(number) for number in (1, 2)}
        red, blue = (boards[name] for name in self.games()[0]["players"])
        red.client.send("move,1,25,")
        for _ in range(100):
            for board, seconds in ((red, 3), (blue, 1)):
                self.server.advance(seconds)
                board.move()
        play_out(red, blue)
        [row] = self.table("games")
        self.assertEqual((row["red illegal moves"], row["blue illegal moves"]), ("1", "0"))
        self.assertEqual((row["red seconds a move"], row["blue seconds a move"]), ("3", "1"))
        self.assertIn(row["ending"], ("goal", "capture"))


class RatingTests(SynchronousTestCase):
    def test_they_are_those_of_openskill(self):
        random, state, model = Random(1), State(), PlackettLuce()
        expected = {player: model.rating() for player in range(1, 7)}
        for match in range(300):
            players = random.sample(sorted(expected), random.choice([2, 4]))
            scores = [random.choice([0, 0.5, 1]) for _ in players]
            state.apply(
                Played(match, "game", tuple(players), (None,) * len(players), tuple(scores))
            )
            state.apply(Played(match + 1000, "game", (1, 2), (None, None), (1, 0), rated=False))
            places = [int(3 - 2 * score) for score in scores]
            after = model.rate([[expected[each]] for each in players], ranks=places)
            expected |= {player: rating for player, [rating] in zip(players, after, strict=True)}
        ratings = Ratings(state)
        while ratings.step():
            pass
        for player, (mean, variance, _) in ratings.of["game"].items():
            self.assertAlmostEqual(mean, expected[player].mu)
            self.assertAlmostEqual(variance, expected[player].sigma ** 2)
        self.assertEqual(len(ratings.of["game"]), 6)
