"""The crash tests' check of a board must fail for each thing that a server could lose."""

from twisted.trial.unittest import SynchronousTestCase

from tests.support.retrying_clients.einstein import unnamed_seats_needed


class CheckTests(SynchronousTestCase):
    """Each letter is a position, and S is the start."""

    def test_a_board_that_came_back_to_its_own_games_needs_no_unnamed_seat(self):
        self.assertEqual(unnamed_seats_needed(["Sab", "", "bc", "Sd"], "SabcSd", ["S"]), 0)

    def test_each_late_key_needs_one(self):
        self.assertEqual(unnamed_seats_needed(["SxSa", "S", "ab"], "Sab", ["S", "Sx"]), 2)

    def test_a_lost_start_fails(self):
        self.assertRaises(AssertionError, unnamed_seats_needed, ["Sa", "S"], "Sa", [])

    def test_a_lost_move_fails_though_an_unnamed_game_has_that_position(self):
        self.assertRaises(AssertionError, unnamed_seats_needed, ["Sa", "ax"], "Sa", ["Sx"])

    def test_moves_in_another_order_fail(self):
        self.assertRaises(AssertionError, unnamed_seats_needed, ["Sab"], "Sba", ["S"])
