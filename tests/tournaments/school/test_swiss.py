"""The Dutch system and its tie-breaks, as an arbiter would check them."""

from collections import Counter
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.tournaments import arbiter
from boardsvc.tournaments.events import Corrected, Created, Entered, Forfeited, Paired, Withdrew
from boardsvc.tournaments.standings import Format
from boardsvc.tournaments.tournament import Tournament
from tests.tournaments.school.case import SchoolCase
from tests.tournaments.served import points, shown


def simulate(random, size, rounds, games=1, mishaps=True):
    """A whole Swiss, with draws and, among its `mishaps`, forfeits, leavers and latecomers."""
    players = tuple(range(1, size + 1))
    swiss = Tournament(Created(1, "Cup", "chess", ("w", "b"), Format.SWISS, rounds, games, players))

    def apply(event):
        swiss.apply(event, swiss.version + 1)

    while swiss.round_due:
        drawn = arbiter.pair(swiss.score_sheet(), swiss.round + 1)
        apply(Paired(1, drawn.tables, drawn.byes, drawn.relaxed))
        for game in [each for each in swiss.games if each.scores is None]:
            if mishaps and random.random() < 0.07:
                apply(Forfeited(1, game.number, random.choice(game.players), tuple(swiss.active)))
            else:
                apply(Corrected(1, game.number, random.choice([(1, 0), (0, 1), (0.5, 0.5)])))
        if mishaps and random.random() < 0.2:
            apply(Withdrew(1, random.choice(swiss.active), tuple(swiss.active)))
        if mishaps and random.random() < 0.2 and swiss.round < rounds:
            apply(Entered(1, len(swiss.entrants) + 1, len(swiss.games)))
    return swiss


def colours(swiss, player):
    games = [game for game in swiss.entrants[player] if not game.absent]
    return "".join("wb"[game.players.index(player)] for game in games)


class RuleTests(SynchronousTestCase):
    def test_no_rematch_no_third_colour_and_no_second_free_point(self):
        random = Random(1)
        for size in (11, 12, 15, 18):
            swiss = simulate(random, size, 5)
            self.assertEqual(swiss.relaxed, [])
            met = Counter(frozenset(game.players) for game in swiss.games if not game.absent)
            self.assertEqual(set(met.values()), {1})
            for player, games in swiss.entrants.items():
                # In the last round, the rules spare the leaders this.
                before_last = colours(swiss, player)[
                    : -1 if games and games[-1].round == 5 else None
                ]
                self.assertNotRegex(before_last, "www|bbb")
                free = [game.round for game in games if game.absent - {player}]
                byes = [round for round, players in swiss.byes.items() if player in players]
                self.assertLessEqual(len(byes), 1)
                self.assertFalse([round for round in free if byes and round < byes[0]])

    def test_pairings_of_several_games_alternate_their_colours(self):
        for games in (2, 3):
            swiss = simulate(Random(games), 9, 4, games, mishaps=False)
            met = Counter(frozenset(game.players) for game in swiss.games)
            self.assertEqual(set(met.values()), {games})
            for player in swiss.entrants:
                self.assertNotRegex(colours(swiss, player), "www|bbb")

    def test_a_field_that_runs_out_of_pairings_is_still_paired_in_full(self):
        random, relaxed = Random(2), 0
        for size in (4, 5, 6, 7, 8) * 2:
            swiss = simulate(random, size, size - 1, mishaps=False)
            relaxed += len(swiss.relaxed)
            self.assertEqual(len(swiss.games), (size - 1) * (size // 2))
            byes = [player for players in swiss.byes.values() for player in players]
            self.assertEqual(len(set(byes)), (size - 1) * (size % 2))
        self.assertGreater(relaxed, 0)


class ServedTests(SchoolCase):
    def test_the_top_half_meets_the_bottom_half_and_the_last_has_the_bye(self):
        self.begin(5, format="swiss", rounds=2)
        self.assertEqual([*self.results()], [("Pupil 1", "Pupil 3"), ("Pupil 4", "Pupil 2")])
        self.assertEqual(shown(self.server)["byes"], [{"round": 1, "player": "Pupil 5"}])
        self.assertEqual(self.standings("name", "points", "wins", "byes")[0], ("Pupil 5", 1, 1, 1))
        [bye] = self.own_page("key 5").json()["games"]
        self.assertEqual((bye["how"], bye["score"], bye["round"]), ("bye", 1, 1))

    def test_a_bye_adds_to_buchholz_as_a_game_against_a_player_with_half_the_points(self):
        self.begin(3, format="swiss", rounds=2)
        self.decide_round()  # 1 beats 2, and 3 has the bye
        self.decide_round()  # 3 beats 1, and 2 has the bye
        self.assertEqual(
            self.standings("name", "points", "buchholz", "sonneborn_berger"),
            [("Pupil 3", 2, 2, 2), ("Pupil 1", 1, 3, 1), ("Pupil 2", 1, 2, 1)],
        )
        self.assertEqual(
            self.body("tournaments/1/report.trf").decode().split("\r\n")[3:6],
            [
                "142 2",
                "152 W",
                f"001    1      {'Pupil 1':66} 1.0    2     2 w 1     3 b 0",
            ],
        )

    def test_an_early_end_drops_the_bye_of_a_round_that_nobody_played(self):
        self.begin(3, format="swiss", rounds=3)
        self.decide_round()
        self.do("tournaments/1/finish")
        self.assertEqual(points(self.server), {"Pupil 1": 1, "Pupil 3": 1, "Pupil 2": 0})
        self.assertEqual(len(shown(self.server)["byes"]), 1)

    def test_it_says_when_it_has_to_allow_a_rematch(self):
        self.begin(4, format="swiss", rounds=3)
        self.do("tournaments/1/pause")
        self.decide_round()
        for name in ("Pupil 2", "Pupil 4"):
            self.do("tournaments/1/withdraw", player=name)
        self.do("tournaments/1/resume")
        self.assertEqual(shown(self.server)["relaxed"], [2])
        self.assertEqual(self.games()[-1]["players"], ["Pupil 3", "Pupil 1"])

    def test_a_round_is_paired_on_the_results_as_they_are_once_the_worker_has_answered(self):
        self.begin(4, format="swiss", rounds=2)
        workers = self.server.tournaments.desk._workers
        self.do("tournaments/1/games/1/result", scores=[1, 0])
        workers.hold()
        self.do("tournaments/1/games/2/result", scores=[1, 0])
        self.do("tournaments/1/games/2/result", scores=[0, 1])
        workers.release()
        self.server.advance(1)
        self.assertEqual(set(self.games()[2]["players"]), {"Pupil 1", "Pupil 2"})

    def test_a_worker_that_fails_only_delays_the_round(self):
        self.begin(4, format="swiss", rounds=2)
        workers = self.server.tournaments.desk._workers
        workers.broken = True
        for game in (1, 2):
            self.do(f"tournaments/1/games/{game}/result", scores=[1, 0])
        workers.broken = False
        self.server.advance(2)
        self.assertEqual(shown(self.server)["round"], 2)
