"""The deal and the turns, with no I/O."""

from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.events import Drew, Exhausted, Took
from boardsvc.games.okey.rules.rack import arrange
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table, apply
from boardsvc.games.okey.rules.tiles import ALL_TILES, FALSE_JOKER
from boardsvc.games.okey.rules.turns import Draw, Take, play, shuffle_and_deal, throwing
from tests.games.okey.hands import ONE_SHORT, WINNING, dealt, keeping, played, tile, tiles


class TurnTests(SynchronousTestCase):
    def refusal(self, table, seat, move):
        return self.assertRaises(Refusal, play, table, seat, move)

    def test_the_deal_is_14_each_a_numbered_indicator_and_a_stock_of_49(self):
        for seed in range(200):
            deal = shuffle_and_deal(Random(seed))
            self.assertEqual([len(hand) for hand in deal.hands], [14] * 4)
            self.assertEqual(len(deal.stock), 49)
            self.assertNotEqual(deal.indicator, FALSE_JOKER)

    def test_seat_1_starts_and_can_only_draw(self):
        self.assertEqual(play(dealt(), 1, Draw()), [Drew(1, tile("yellow2"))])
        self.assertEqual(self.refusal(dealt(), 1, Take()).code, "nothing-to-take")
        self.assertEqual(self.refusal(dealt(), 2, Draw()).code, "out-of-turn")

    def test_the_missing_tile_is_thrown_and_the_next_seat_may_take_it(self):
        table = played(dealt(), Draw(), keeping(ONE_SHORT.replace("red7", "yellow2")))
        self.assertEqual(play(table, 2, Take()), [Took(2, tile("red7"))])

    def test_a_turn_is_one_tile_in_and_then_one_out(self):
        self.assertEqual(self.refusal(dealt(), 1, keeping(ONE_SHORT)).code, "not-drawn")
        for move in (Draw(), Take()):
            self.assertEqual(self.refusal(played(dealt(), Draw()), 1, move).code, "already-drawn")

    def test_a_rack_of_the_wrong_size_is_refused_with_its_count(self):
        table = played(dealt(), Draw())
        for names, count in ((ONE_SHORT.removesuffix("red7"), 13), (f"{ONE_SHORT} yellow2", 15)):
            reason = self.refusal(table, 1, keeping(names)).reason
            self.assertEqual(reason, f"the rack has {count} tiles; it needs 14")

    def test_a_tile_that_is_not_held_is_refused_by_name(self):
        table = played(dealt(), Draw())
        for name, counts in (("blue1", "1 of blue1, and you hold 0"), ("red1", "2 of red1, and")):
            self.assertIn(
                counts, self.refusal(table, 1, keeping(ONE_SHORT.replace("red7", name))).reason
            )

    def test_a_throw_that_leaves_a_winning_hand_ends_the_game(self):
        table = played(dealt(top="yellow11"), Draw(), keeping(WINNING))
        self.assertEqual((table.phase, table.ending.seat), (Phase.FINISHED, 1))
        self.assertEqual(table.ending.points, 2)
        self.assertEqual(self.refusal(table, 2, Draw()).code, "game-over")

    def test_throwing_an_okey_to_win_doubles_the_points(self):
        table = played(dealt(WINNING, top="yellow13"), Draw(), keeping(WINNING))
        self.assertEqual(table.ending.points, 4)

    def test_the_last_throw_may_be_taken_but_a_draw_on_the_empty_stock_ends_the_game(self):
        table = dealt()
        for _ in range(49):
            table = played(table, Draw())
            table = played(table, throwing(table.deal, table.deal.pickup.tile))
        self.assertIsNone(played(table, Take()).ending)
        self.assertEqual(played(table, Draw()).ending, Exhausted())

    def test_nobody_plays_before_the_deal(self):
        self.assertEqual(self.refusal(Table(), 1, Draw()).code, "not-started")

    @given(st.integers(0, 2**32))
    def test_there_are_always_106_tiles(self, seed):
        rng = Random(seed)
        table = apply(Table(), shuffle_and_deal(rng))
        while table.ending is None:
            deal = table.deal
            if deal.pickup:
                table = played(table, throwing(deal, rng.choice(deal.hand(deal.turn))))
            else:
                table = played(table, Take() if deal.offered and rng.random() < 0.3 else Draw())
            deal = table.deal
            places = [[deal.indicator], deal.stock, *deal.piles, *map(deal.hand, SEATS)]
            self.assertEqual(Counter(one for place in places for one in place), Counter(ALL_TILES))


class RackTests(SynchronousTestCase):
    hand = tiles(ONE_SHORT)

    def test_14_in_a_row_fill_the_first_row_and_two_slots_of_the_second(self):
        self.assertEqual(arrange(self.hand), self.hand + (None,) * 10)

    def test_short_rows_are_filled_out(self):
        upper, lower = self.hand[:7], self.hand[7:]
        self.assertEqual(arrange(upper, lower), upper + (None,) * 5 + lower + (None,) * 5)

    def test_long_rows_are_kept_if_only_empty_slots_stick_out(self):
        upper, lower = self.hand[:7], self.hand[7:]
        self.assertEqual(arrange(upper + (None,) * 8, lower + (None,) * 8), arrange(upper, lower))

    def test_a_layout_that_cannot_fit_keeps_its_order(self):
        spread = [slot for one in self.hand for slot in (one, None)]
        self.assertEqual(arrange(spread), arrange(self.hand))
