"""What the bots decide, and what they are shown."""

from itertools import permutations

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.games.okey.bot.brain import choose, choose_throw, wants_offer
from boardsvc.games.okey.bot.greedy import melded
from boardsvc.games.okey.rules.events import Drew
from boardsvc.games.okey.rules.melds import judge
from boardsvc.games.okey.rules.scoring import ScoreSheet
from boardsvc.games.okey.rules.seat_view import DealView, SeatView
from boardsvc.games.okey.rules.turns import Draw, Take
from tests.games.okey.hands import ONE_SHORT, WINNING, tile, tiles

OKEY = tile("yellow13")
ELEVEN = "blue4 blue5 blue6 black7 black8 black9 black10 red9 blue9 black9 yellow9"
SIX_PAIRS = "red1 red1 red5 red5 blue2 blue2 blue9 blue9 black4 black4 yellow7 yellow7"


def seen(hand, offered=None, face_up="", **more):
    """Seat 1's view. Of 15 tiles, the last is the one just drawn."""
    held, offer = tiles(hand), tiles(offered or "")
    pickup = Drew(1, held[14]) if held[14:] else None
    piles = ((), (), tiles(face_up), offer)
    view = DealView(None, OKEY, held[:14], pickup, offered and tile(offered), piles, 40, turn=1)
    return view._replace(**more)


def in_a_match(hand, level=BotLevel.HARD, scores=(20,) * 4, **more):
    view = SeatView(1, seen(hand, **more), sheet=ScoreSheet(scores), declares=True)
    return choose(view, (), level, 0)


class BrainTests(SynchronousTestCase):
    def test_every_level_takes_a_tile_that_wins_and_throws_the_spare(self):
        for level in BotLevel:
            self.assertTrue(wants_offer(seen(ONE_SHORT, "yellow11"), level))
            self.assertEqual(choose_throw(seen(f"{ONE_SHORT} yellow11"), level), tile("red7"))
            self.assertTrue(wants_offer(seen(f"{SIX_PAIRS} red8 black12", "red8"), level))

    def test_every_level_draws_rather_than_take_a_useless_tile(self):
        for level in BotLevel:
            self.assertFalse(wants_offer(seen(ONE_SHORT, "yellow2"), level))
            self.assertFalse(wants_offer(seen(ONE_SHORT), level))

    def test_an_okey_is_always_taken_and_thrown_only_to_double_a_win(self):
        junk = "red1 red4 red7 red10 blue2 blue5 blue8 blue11 black3 black6 black9 black12 joker"
        for level in BotLevel:
            self.assertTrue(wants_offer(seen(f"{junk} yellow4", "yellow13"), level))
            self.assertNotEqual(choose_throw(seen(f"{junk} yellow13 yellow13"), level), OKEY)
            self.assertEqual(choose_throw(seen(f"{WINNING} yellow13"), level), OKEY)

    def test_the_greedy_measure_counts_the_tiles_in_finished_melds(self):
        counts = melded(tiles(f"{ELEVEN} red2 red3 yellow13 yellow6"), OKEY)
        self.assertEqual([counts[one] for one in tiles("yellow6 red2 red9")], [14, 12, 13])

    def test_normal_and_hard_keep_tiles_that_nearly_meld(self):
        for level in (BotLevel.NORMAL, BotLevel.HARD):
            thrown = choose_throw(seen(f"{ELEVEN} red2 red3 red5 yellow1"), level)
            self.assertEqual(thrown, tile("yellow1"))

    def test_hard_does_not_wait_for_tiles_that_are_gone(self):
        hand = f"{ELEVEN} red2 red3 yellow4 yellow5"
        for gone, hopeless in (
            ("red1 red4 ", "red2 red3"),
            ("yellow3 yellow6 ", "yellow4 yellow5"),
        ):
            thrown = choose_throw(seen(hand, face_up=gone * 2), BotLevel.HARD)
            self.assertIn(thrown, tiles(hopeless))

    def test_hard_plays_for_pairs_when_they_are_nearer(self):
        thrown = choose_throw(seen(f"{SIX_PAIRS} red2 red3 red4"), BotLevel.HARD)
        self.assertIn(thrown, tiles("red2 red3 red4"))

    def test_of_equal_throws_a_bot_picks_one_that_the_next_player_has_passed_over(self):
        alike = "red1 red2 red3 blue1 blue2 blue3 black1 black2 black3 black4 red6 blue6 black6"
        for level in (BotLevel.NORMAL, BotLevel.HARD):
            for safe, other in permutations(tiles("red10 blue10")):
                twins = f"{alike} red10 blue10"
                view = seen(twins, piles=((), (safe,), (other,), ()))
                self.assertEqual(choose_throw(view, level), safe)


class OkeyFinishTests(SynchronousTestCase):
    # Thirteen tiles in melds and an okey, which any of many tiles could stand in for.
    LOOSE_OKEY = (
        "red3 red4 red5 blue4 blue5 blue6 black7 black8 black9 black10 yellow3 yellow4 yellow5 "
        "yellow13 red11"
    )

    def test_early_in_a_deal_it_plays_on_with_a_hand_that_still_wins(self):
        move = in_a_match(self.LOOSE_OKEY, turns_played=8)
        self.assertFalse(move.finish)
        self.assertIsNotNone(judge(move.kept, OKEY))

    def test_it_declares_when_playing_on_does_not_pay(self):
        for circumstances in (
            {"turns_played": 40},
            {"stock": 3},
            {"scores": (20, 20, 2, 20)},
            {"level": BotLevel.EASY},
        ):
            self.assertTrue(in_a_match(self.LOOSE_OKEY, **circumstances).finish, circumstances)
        self.assertTrue(in_a_match(f"{ONE_SHORT} yellow11").finish)

    def test_it_takes_only_a_tile_that_frees_the_okey_and_then_throws_that(self):
        waiting = self.LOOSE_OKEY.removesuffix(" red11")
        self.assertEqual(in_a_match(waiting, offered="red12"), Draw())
        self.assertEqual(in_a_match(waiting, offered="red6"), Take())
        move = in_a_match(f"{waiting} red6")
        self.assertEqual((move.finish, OKEY in move.kept), (True, False))
