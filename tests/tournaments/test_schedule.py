"""Who meets whom, and how they are ranked."""

from collections import Counter
from itertools import combinations

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.tournaments.schedule import History, late_pairings, round_robin
from boardsvc.tournaments.standings import Format, standings


def games_of(rounds):
    return [game for games in rounds for game in games]


def spread(counts):
    return max(counts) - min(counts)


class RoundRobinTests(SynchronousTestCase):
    def test_each_pair_meets_equally_often_and_sides_are_balanced(self):
        for count in range(2, 34):
            for each in (1, 2, 3):
                history = History(games_of(round_robin(range(count), 2, each)))
                pairs = map(frozenset, combinations(range(count), 2))
                self.assertEqual(history.pairs, dict.fromkeys(pairs, each))
                for player in range(count):
                    sides = [history.seats[seat, player] for seat in (0, 1)]
                    self.assertLessEqual(spread(sides), each % 2, (count, each, player))

    def test_nobody_has_two_opponents_in_one_round(self):
        for games in round_robin(range(9)):
            self.assertEqual(len({player for game in games for player in game}), 8)

    def test_tables_of_four_rotate_until_all_have_met_and_played_equally(self):
        for count in (*range(4, 12), 16):
            games = games_of(round_robin(range(count), 4, 4))
            history = History(games)
            self.assertEqual(len(history.pairs), count * (count - 1) // 2)
            self.assertEqual(spread(Counter(p for game in games for p in game).values()), 0)
            self.assertEqual(spread(history.seats.values()), 0)

    def test_tables_of_four_are_as_even_as_can_be_for_these_classes(self):
        for count in range(4, 33):
            games = games_of(round_robin(range(count), 4))
            met = History(games).pairs
            self.assertEqual(len(met), count * (count - 1) // 2)
            self.assertLessEqual(spread(met.values()), 1, count)
            self.assertEqual(spread(Counter(p for game in games for p in game).values()), 0)

    def test_thirty_at_tables_of_four_need_fifteen_rounds(self):
        rounds = round_robin(range(30), 4)
        self.assertEqual([len({p for game in one for p in game}) for one in rounds], [28] * 15)

    def test_a_latecomer_takes_the_free_place_of_each_round(self):
        taken = [(n, game) for n, games in enumerate(round_robin(range(5)), 1) for game in games]
        late = late_pairings(5, range(5), taken, 1)
        self.assertEqual([round for round, _ in late], [1, 2, 3, 4, 5])
        self.assertEqual(len({(n, player) for n, game in taken + late for player in game}), 30)


class StandingsTests(SynchronousTestCase):
    def ranks(self, results, *arguments):
        return [(row.player, row.rank) for row in standings("abcd", results, *arguments)]

    def test_head_to_head_breaks_a_tie_in_a_round_robin(self):
        results = [{"b": 1, "a": 0}, {"a": 1, "c": 0}, {"d": 0, "c": 0}]
        self.assertEqual(self.ranks(results), [("b", 1), ("a", 2), ("c", 3), ("d", 3)])

    def test_stronger_opponents_break_a_tie_in_a_swiss(self):
        results = [{"a": 1, "c": 0}, {"b": 1, "d": 0}]
        self.assertEqual(self.ranks(results, Format.SWISS, [("d", 0.5)])[:2], [("b", 1), ("a", 2)])
