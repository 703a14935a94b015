"""The rules, with no I/O."""

from functools import reduce
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.games.einstein import rules
from boardsvc.games.einstein.rules import (
    DEAD,
    START,
    Game,
    Layout,
    Move,
    Moved,
    Rolled,
    Side,
    Victory,
    Viewpoint,
    Won,
)
from tests.games.einstein.positions import board, random_game

RED, BLUE = Side
MIRRORED = Viewpoint(mirrored=True)


def decide(cells, roll, piece, cell, viewpoint=rules.UPRIGHT, side=None):
    game = Game(cells, started=True, roll=roll)
    return rules.decide_move(game, side or roll.side, Move(piece, cell), Random(1), viewpoint)


class StepTests(SynchronousTestCase):
    def test_red_steps_right_or_down_and_blue_left_or_up(self):
        self.assertEqual(rules.reachable(RED, 12), [13, 17, 18])
        self.assertEqual(rules.reachable(BLUE, 12), [11, 7, 6])

    def test_nothing_wraps_round_an_edge(self):
        for side, cell, only in ((RED, 4, 9), (RED, 20, 21), (BLUE, 4, 3), (BLUE, 20, 15)):
            self.assertEqual(rules.reachable(side, cell), [only])

    def test_piece_of_either_side_is_captured(self):
        cells = board({0: 6, 1: 7, 6: 12, 7: 24})
        self.assertEqual(rules.after_move(cells, 0, 7), board({0: 7, 6: 12, 7: 24}))
        self.assertEqual(rules.after_move(cells, 0, 12), board({0: 12, 1: 7, 7: 24}))


class DieTests(SynchronousTestCase):
    def test_roll_selects_that_sides_piece(self):
        for die in range(1, 7):
            self.assertEqual(rules.movable(START, Rolled(RED, die)), [die - 1])
            self.assertEqual(rules.movable(START, Rolled(BLUE, die)), [die + 5])

    def test_dead_piece_offers_its_living_neighbours_the_nearer_first(self):
        cells = board({0: 0, 1: 1, 4: 6, 5: 10, 6: 24})
        self.assertEqual(rules.movable(cells, Rolled(RED, 3)), [1, 4])
        self.assertEqual(rules.movable(cells, Rolled(RED, 4)), [4, 1])

    def test_lower_piece_comes_first_on_a_tie(self):
        self.assertEqual(rules.movable(board({0: 0, 7: 18, 11: 24}), Rolled(BLUE, 4)), [7, 11])

    def test_neighbours_are_never_the_other_sides(self):
        cells = board({2: 0, 9: 24})
        self.assertEqual(rules.movable(cells, Rolled(RED, 6)), [2])
        self.assertEqual(rules.movable(cells, Rolled(BLUE, 1)), [9])

    def test_either_neighbour_may_move(self):
        cells = board({1: 1, 5: 10, 6: 24})
        self.assertEqual(decide(cells, Rolled(RED, 3), 1, 7)[0], Moved(1, 7))
        self.assertEqual(decide(cells, Rolled(RED, 3), 5, 16)[0], Moved(5, 16))

    def test_red_starts_and_every_face_comes_up(self):
        rolls = {rules.decide_start(Layout.FIXED, Random(seed))[1] for seed in range(100)}
        self.assertEqual(rolls, {Rolled(RED, die) for die in range(1, 7)})


class VictoryTests(SynchronousTestCase):
    def test_reaching_the_goal_wins_even_onto_a_piece(self):
        cells = board({0: 18, 1: 0, 6: 6, 7: 24})
        self.assertEqual(decide(cells, Rolled(RED, 1), 0, 24)[1], Won(RED, Victory.GOAL))
        self.assertEqual(decide(cells, Rolled(BLUE, 1), 6, 0)[1], Won(BLUE, Victory.GOAL))

    def test_capturing_the_last_piece_wins(self):
        events = decide(board({0: 6, 6: 12}), Rolled(BLUE, 1), 6, 6)
        self.assertEqual(events, [Moved(6, 6), Won(BLUE, Victory.CAPTURE)])

    def test_any_other_move_rolls_for_the_opponent(self):
        _, roll = decide(board({0: 6, 6: 12, 7: 24}), Rolled(RED, 1), 0, 12)
        self.assertEqual((type(roll), roll.side), (Rolled, BLUE))

    def test_stopped_game_has_no_turn(self):
        events = [*rules.decide_start(Layout.FIXED, Random(1)), Stopped(StopReason.OPERATOR)]
        game = reduce(rules.apply, events, Game())
        self.assertEqual((game.phase, game.turn), (Phase.FINISHED, None))


class RefusalTests(SynchronousTestCase):
    def refusal(self, *arguments, **keywords):
        refusal = self.assertRaises(Refusal, decide, *arguments, **keywords)
        return f"{refusal.code}: {refusal.reason}"

    def test_move_out_of_turn(self):
        self.assertEqual(
            self.refusal(START, Rolled(RED, 1), 6, 8, side=BLUE),
            "out-of-turn: it is not your turn; wait for `move`",
        )

    def test_wrong_piece_names_the_right_ones(self):
        for piece in (2, 6, -1, 12):
            self.assertEqual(
                self.refusal(board({1: 1, 5: 10, 6: 24}), Rolled(RED, 3), piece, 7),
                f"wrong-piece: this roll moves piece 1 or 5, not {piece}",
            )

    def test_unreachable_cell_names_the_reachable_ones(self):
        for cell in (0, 5, 8, -1, 25):
            self.assertEqual(
                self.refusal(START, Rolled(RED, 2), 1, cell),
                f"unreachable-cell: piece 1 on cell 1 can reach 2, 6 or 7, not {cell}",
            )

    def test_mirrored_player_is_refused_in_its_own_numbers(self):
        self.assertEqual(
            self.refusal(START, Rolled(BLUE, 6), 0, 23, MIRRORED),
            "unreachable-cell: piece 0 on cell 0 can reach 1, 5 or 6, not 23",
        )


class MirrorTests(SynchronousTestCase):
    def test_board_is_turned_half_round_and_the_dead_stay_dead(self):
        self.assertEqual(MIRRORED.cells(START), START)
        self.assertEqual(MIRRORED.cells(board({0: 7, 8: 20})), board({11: 17, 3: 4}))

    def test_mirrored_move_is_recorded_upright(self):
        self.assertEqual(decide(START, Rolled(BLUE, 6), 0, 6, MIRRORED)[0], Moved(11, 18))


class WholeGameTests(SynchronousTestCase):
    @given(st.integers(0, 2**32))
    def test_turns_alternate_and_pieces_never_share_a_cell_until_someone_wins(self, seed):
        *turns, last = random_game(Random(seed))
        for number, game in enumerate(turns):
            living = [cell for cell in game.cells if cell != DEAD]
            self.assertEqual(len(living), len(set(living)))
            self.assertEqual((game.turn, game.move_count), ((RED, BLUE)[number % 2], number))
        self.assertIs(last.ending.side, turns[-1].turn)
