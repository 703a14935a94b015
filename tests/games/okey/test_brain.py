"""What the bots decide, and what they are shown."""

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.games.okey.bot.brain import choose_throw, wants_offer
from boardsvc.games.okey.bot.greedy import melded
from boardsvc.games.okey.bot.sight import Sight, sight_of
from boardsvc.games.okey.rules.turns import Draw
from tests.games.okey.hands import ONE_SHORT, WINNING, dealt, keeping, played, tile, tiles

OKEY = tile("yellow13")
ELEVEN = "blue4 blue5 blue6 black7 black8 black9 black10 red9 blue9 black9 yellow9"
SIX_PAIRS = "red1 red1 red5 red5 blue2 blue2 blue9 blue9 black4 black4 yellow7 yellow7"


def sight(hand, offered=None, face_up=""):
    return Sight(OKEY, tiles(hand), offered and tile(offered), tiles(face_up))


class BrainTests(SynchronousTestCase):
    def test_every_level_takes_a_tile_that_wins_and_throws_the_spare(self):
        for level in BotLevel:
            self.assertTrue(wants_offer(sight(ONE_SHORT, "yellow11"), level))
            self.assertEqual(choose_throw(sight(f"{ONE_SHORT} yellow11"), level), tile("red7"))
            self.assertTrue(wants_offer(sight(f"{SIX_PAIRS} red8 black12", "red8"), level))

    def test_every_level_draws_rather_than_take_a_useless_tile(self):
        for level in BotLevel:
            self.assertFalse(wants_offer(sight(ONE_SHORT, "yellow2"), level))
            self.assertFalse(wants_offer(sight(ONE_SHORT), level))

    def test_an_okey_is_always_taken_and_thrown_only_to_double_a_win(self):
        junk = "red1 red4 red7 red10 blue2 blue5 blue8 blue11 black3 black6 black9 black12 joker"
        for level in BotLevel:
            self.assertTrue(wants_offer(sight(f"{junk} yellow4", "yellow13"), level))
            self.assertNotEqual(choose_throw(sight(f"{junk} yellow13 yellow13"), level), OKEY)
            self.assertEqual(choose_throw(sight(f"{WINNING} yellow13"), level), OKEY)

    def test_the_greedy_measure_counts_the_tiles_in_finished_melds(self):
        counts = melded(tiles(f"{ELEVEN} red2 red3 yellow13 yellow6"), OKEY)
        self.assertEqual([counts[one] for one in tiles("yellow6 red2 red9")], [14, 12, 13])

    def test_normal_and_hard_keep_tiles_that_nearly_meld(self):
        for level in (BotLevel.NORMAL, BotLevel.HARD):
            thrown = choose_throw(sight(f"{ELEVEN} red2 red3 red5 yellow1"), level)
            self.assertEqual(thrown, tile("yellow1"))

    def test_hard_does_not_wait_for_tiles_that_are_gone(self):
        hand = f"{ELEVEN} red2 red3 yellow4 yellow5"
        for gone, hopeless in (
            ("red1 red4 ", "red2 red3"),
            ("yellow3 yellow6 ", "yellow4 yellow5"),
        ):
            thrown = choose_throw(sight(hand, face_up=gone * 2), BotLevel.HARD)
            self.assertIn(thrown, tiles(hopeless))

    def test_hard_plays_for_pairs_when_they_are_nearer(self):
        thrown = choose_throw(sight(f"{SIX_PAIRS} red2 red3 red4"), BotLevel.HARD)
        self.assertIn(thrown, tiles("red2 red3 red4"))

    def test_a_bot_sees_neither_the_stock_nor_another_rack(self):
        deal = played(dealt(), Draw(), keeping(ONE_SHORT)).deal
        first, own, third, fourth = deal.racks
        shuffled = evolve(deal, stock=deal.stock[::-1], racks=(fourth, own, first, third))
        self.assertEqual(sight_of(shuffled), sight_of(deal))
        self.assertEqual(
            sight_of(deal), Sight(OKEY, deal.hand(2), tile("yellow2"), tiles("yellow12"))
        )
